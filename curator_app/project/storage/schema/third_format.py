"""What the third format changes in the second's tables."""

TABLES = """
DROP INDEX changes_by_mention;

ALTER TABLE changes RENAME TO mention_changes;

CREATE TABLE changes (
    event INTEGER NOT NULL REFERENCES events (number), kind TEXT NOT NULL,
    subject INTEGER NOT NULL, edit INTEGER NOT NULL REFERENCES edits (number),
    applied INTEGER NOT NULL, PRIMARY KEY (event, kind, subject)
) WITHOUT ROWID;

INSERT INTO changes
SELECT event, 'mention', mention, edit, NOT merged
FROM mention_changes JOIN events ON number = event
UNION ALL SELECT event, 'document', document, edit, NOT merged
FROM document_changes JOIN events ON number = event;

DROP TABLE mention_changes;

DROP TABLE document_changes;

CREATE INDEX changes_by_subject ON changes (kind, subject);

ALTER TABLE mentions ADD quoted INTEGER NOT NULL DEFAULT 0;

ALTER TABLE documents ADD screening TEXT NOT NULL DEFAULT 'unscreened';

ALTER TABLE documents ADD reason TEXT NOT NULL DEFAULT '';

ALTER TABLE documents ADD curator TEXT NOT NULL DEFAULT '';

ALTER TABLE documents ADD time TEXT NOT NULL DEFAULT '';

ALTER TABLE documents ADD event TEXT NOT NULL DEFAULT '';

ALTER TABLE documents ADD corrections TEXT NOT NULL DEFAULT '[]';

ALTER TABLE documents ADD disputes TEXT NOT NULL DEFAULT '[]';

ALTER TABLE documents ADD organism INTEGER NOT NULL DEFAULT 0;

ALTER TABLE ontologies ADD several_species INTEGER NOT NULL DEFAULT 0;

CREATE INDEX screened_documents ON documents (screening, id, reason)
WHERE screening != 'unscreened';

ALTER TABLE concepts ADD replaced_by TEXT NOT NULL DEFAULT '';

CREATE TABLE statements (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    document TEXT NOT NULL REFERENCES documents (id) ON UPDATE CASCADE, relation TEXT NOT NULL,
    subject_type TEXT NOT NULL, subject TEXT NOT NULL,
    object_type TEXT NOT NULL, object TEXT NOT NULL,
    present INTEGER NOT NULL, origin TEXT NOT NULL, seems_negated INTEGER NOT NULL,
    score REAL, rank INTEGER, predicted INTEGER NOT NULL, evidence TEXT NOT NULL,
    subject_mentions TEXT NOT NULL, object_mentions TEXT NOT NULL,
    status TEXT NOT NULL, negated INTEGER NOT NULL, how TEXT NOT NULL, curator TEXT NOT NULL,
    time TEXT NOT NULL, event TEXT NOT NULL, flagged INTEGER NOT NULL, comment TEXT NOT NULL,
    disputes TEXT NOT NULL
);

CREATE INDEX statements_by_document ON statements (document);

CREATE TABLE candidates (
    document INTEGER PRIMARY KEY REFERENCES documents (number), listed TEXT NOT NULL
)
"""

GUARDS = ";\n\n".join(
    [
        *(
            f"CREATE TRIGGER {table}_are_not_{done} BEFORE {verb} ON {table}\n"
            "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
            for table in ("events", "edits", "changes")
            for verb, done in (("UPDATE", "changed"), ("DELETE", "deleted"))
        ),
        *(
            f"CREATE TRIGGER logged_{kind}s_are_kept BEFORE DELETE ON {kind}s\n"
            f"WHEN EXISTS (SELECT 1 FROM changes WHERE kind = '{kind}' AND subject = old.number)\n"
            "BEGIN SELECT RAISE(ABORT, 'the log refers to this row'); END"
            for kind in ("mention", "document", "statement")
        ),
    ]
)
"""Made last, so that the migration itself can rewrite the log."""
