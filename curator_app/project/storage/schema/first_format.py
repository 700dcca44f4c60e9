"""The tables of the first format, which is released and therefore never edited."""

TABLES = """
CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE ontologies (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, version TEXT NOT NULL,
    checksum TEXT NOT NULL, location TEXT NOT NULL, root TEXT, types TEXT NOT NULL,
    ranks TEXT NOT NULL
);

CREATE TABLE concepts (
    id TEXT PRIMARY KEY, label TEXT NOT NULL, ontology TEXT NOT NULL, version TEXT NOT NULL,
    fate TEXT NOT NULL DEFAULT 'live', successors TEXT NOT NULL DEFAULT '[]'
);

CREATE TABLE documents (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, source TEXT NOT NULL,
    extras TEXT NOT NULL, text TEXT NOT NULL
);

CREATE TABLE mentions (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
    document TEXT NOT NULL REFERENCES documents (id),
    spans TEXT NOT NULL, text TEXT NOT NULL, type TEXT NOT NULL,
    meaning TEXT NOT NULL, meaning_text TEXT NOT NULL, doubtful INTEGER NOT NULL,
    given TEXT NOT NULL, present INTEGER NOT NULL,
    status TEXT NOT NULL, concepts TEXT NOT NULL, how TEXT NOT NULL, curator TEXT NOT NULL,
    time TEXT NOT NULL, event TEXT NOT NULL, rejected TEXT NOT NULL, flagged INTEGER NOT NULL,
    comment TEXT NOT NULL, audit TEXT NOT NULL, audited TEXT NOT NULL, dispute TEXT NOT NULL,
    reference TEXT, extras TEXT NOT NULL
);

CREATE INDEX mentions_by_document ON mentions (document);

CREATE TABLE rankings (
    mention TEXT NOT NULL REFERENCES mentions (id), method TEXT NOT NULL, version TEXT NOT NULL,
    made TEXT NOT NULL, after_verdict INTEGER NOT NULL, confidence REAL, predicted TEXT NOT NULL,
    proposals TEXT NOT NULL, PRIMARY KEY (mention, method)
);

CREATE INDEX predictions ON rankings (method, mention, confidence, predicted);

CREATE TABLE frozen_rankings (
    mention TEXT PRIMARY KEY REFERENCES mentions (id), frozen TEXT NOT NULL, method TEXT,
    version TEXT, made TEXT, confidence REAL, predicted TEXT, proposals TEXT
);

CREATE TABLE events (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, time TEXT NOT NULL,
    curator_id TEXT NOT NULL, curator TEXT NOT NULL, action TEXT NOT NULL, summary TEXT NOT NULL,
    decided INTEGER NOT NULL, merged INTEGER NOT NULL, details TEXT NOT NULL
);

CREATE INDEX events_by_action ON events (action);

CREATE TABLE changes (
    event INTEGER NOT NULL REFERENCES events (number),
    mention TEXT NOT NULL REFERENCES mentions (id), before TEXT NOT NULL, after TEXT NOT NULL,
    PRIMARY KEY (event, mention)
) WITHOUT ROWID;

CREATE INDEX changes_by_mention ON changes (mention);

CREATE TABLE steps (event INTEGER PRIMARY KEY REFERENCES events (number), undone INTEGER NOT NULL);

CREATE INDEX steps_by_undone ON steps (undone);

CREATE TRIGGER events_are_not_changed BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER events_are_not_deleted BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER changes_are_not_changed BEFORE UPDATE ON changes
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TRIGGER changes_are_not_deleted BEFORE DELETE ON changes
BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END
"""
