"""The tables of the second format, but for `settings`, which the first made.

docs/reference/project-file.md describes them. Rows name a mention by its number, not its id, so
that the rows of a group lie together and deciding the group rewrites few pages of the file.
"""

_APPEND_ONLY = ";\n\n".join(
    f"CREATE TRIGGER {table}_are_not_{done} BEFORE {verb} ON {table}\n"
    "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
    for table in ("events", "edits", "changes", "document_changes")
    for verb, done in (("UPDATE", "changed"), ("DELETE", "deleted"))
)

TABLES = f"""
CREATE TABLE ontologies (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, name TEXT NOT NULL,
    version TEXT NOT NULL, checksum TEXT NOT NULL, location TEXT NOT NULL, root TEXT,
    own_terms INTEGER NOT NULL, ranks TEXT NOT NULL, places TEXT NOT NULL
);

CREATE TABLE concepts (
    ontology TEXT NOT NULL, id TEXT NOT NULL, label TEXT NOT NULL, ontology_name TEXT NOT NULL,
    version TEXT NOT NULL, fate TEXT NOT NULL, successors TEXT NOT NULL,
    PRIMARY KEY (id, ontology)
);

CREATE TABLE sheets (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, tables TEXT NOT NULL, content BLOB NOT NULL
);

CREATE TABLE headers (number INTEGER PRIMARY KEY, columns TEXT NOT NULL UNIQUE);

CREATE TABLE documents (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, present INTEGER NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0, assigned TEXT NOT NULL DEFAULT '[]',
    title TEXT NOT NULL DEFAULT '', year INTEGER, journal TEXT NOT NULL DEFAULT '',
    pmid TEXT NOT NULL DEFAULT '', pmcid TEXT NOT NULL DEFAULT '', doi TEXT NOT NULL DEFAULT '',
    source TEXT NOT NULL, header INTEGER REFERENCES headers (number),
    sections TEXT NOT NULL DEFAULT '[]',
    pages TEXT NOT NULL DEFAULT '[]', extras TEXT NOT NULL, text TEXT NOT NULL
);

CREATE INDEX documents_in_order ON documents (present, number, id);

CREATE TABLE mentions (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    document TEXT NOT NULL REFERENCES documents (id) ON UPDATE CASCADE,
    spans TEXT NOT NULL, text TEXT NOT NULL, type TEXT NOT NULL,
    meaning TEXT NOT NULL, meaning_text TEXT NOT NULL, doubtful INTEGER NOT NULL,
    given TEXT NOT NULL, present INTEGER NOT NULL, origin TEXT NOT NULL, score REAL,
    status TEXT NOT NULL, links TEXT NOT NULL, how TEXT NOT NULL, curator TEXT NOT NULL,
    time TEXT NOT NULL, event TEXT NOT NULL, rejected TEXT NOT NULL, flagged INTEGER NOT NULL,
    comment TEXT NOT NULL, audit TEXT NOT NULL, audited TEXT NOT NULL, disputes TEXT NOT NULL,
    reference TEXT, extras TEXT NOT NULL
);

CREATE INDEX mentions_by_document ON mentions (document);

CREATE TABLE rankings (
    number INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, confidence REAL, calibration TEXT,
    predicted TEXT NOT NULL, proposals BLOB NOT NULL
);

CREATE TABLE latest_rankings (
    mention INTEGER NOT NULL REFERENCES mentions (number) ON DELETE CASCADE,
    method TEXT NOT NULL, version TEXT NOT NULL, made TEXT NOT NULL,
    after_verdict INTEGER NOT NULL, ranking INTEGER NOT NULL REFERENCES rankings (number),
    PRIMARY KEY (mention, method)
) WITHOUT ROWID;

CREATE INDEX latest_by_ranking ON latest_rankings (ranking);

CREATE TABLE frozen_rankings (
    mention INTEGER PRIMARY KEY REFERENCES mentions (number), frozen TEXT NOT NULL, method TEXT,
    version TEXT, made TEXT, ranking INTEGER REFERENCES rankings (number)
);

CREATE INDEX frozen_by_ranking ON frozen_rankings (ranking);

CREATE TRIGGER replaced_rankings_are_dropped AFTER UPDATE OF ranking ON latest_rankings
BEGIN DELETE FROM rankings WHERE number = old.ranking
    AND NOT EXISTS (SELECT 1 FROM latest_rankings WHERE ranking = old.ranking)
    AND NOT EXISTS (SELECT 1 FROM frozen_rankings WHERE ranking = old.ranking); END;

CREATE TRIGGER unused_rankings_are_dropped AFTER DELETE ON latest_rankings
BEGIN DELETE FROM rankings WHERE number = old.ranking
    AND NOT EXISTS (SELECT 1 FROM latest_rankings WHERE ranking = old.ranking)
    AND NOT EXISTS (SELECT 1 FROM frozen_rankings WHERE ranking = old.ranking); END;

CREATE TABLE events (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, time TEXT NOT NULL,
    curator_id TEXT NOT NULL, curator TEXT NOT NULL, action TEXT NOT NULL, summary TEXT NOT NULL,
    decided INTEGER NOT NULL, merged INTEGER NOT NULL, undoable INTEGER NOT NULL,
    details TEXT NOT NULL
);

CREATE INDEX events_by_action ON events (action);

CREATE TABLE edits (number INTEGER PRIMARY KEY, before TEXT NOT NULL, after TEXT NOT NULL);

CREATE TABLE changes (
    event INTEGER NOT NULL REFERENCES events (number),
    mention INTEGER NOT NULL REFERENCES mentions (number),
    edit INTEGER NOT NULL REFERENCES edits (number), PRIMARY KEY (event, mention)
) WITHOUT ROWID;

CREATE INDEX changes_by_mention ON changes (mention);

CREATE TABLE document_changes (
    event INTEGER NOT NULL REFERENCES events (number),
    document INTEGER NOT NULL REFERENCES documents (number),
    edit INTEGER NOT NULL REFERENCES edits (number), PRIMARY KEY (event, document)
) WITHOUT ROWID;

CREATE INDEX changes_by_document ON document_changes (document);

CREATE TABLE steps (event INTEGER PRIMARY KEY REFERENCES events (number), undone INTEGER NOT NULL);

CREATE INDEX steps_by_undone ON steps (undone);

{_APPEND_ONLY}
"""
