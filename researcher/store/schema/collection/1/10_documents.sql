CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path TEXT NOT NULL UNIQUE,
    file TEXT NOT NULL,
    title TEXT NOT NULL,
    notes TEXT NOT NULL DEFAULT '[]',
    url TEXT,
    retrieved_at TEXT
);

CREATE TABLE sections (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    label TEXT NOT NULL,
    title TEXT NOT NULL,
    heading TEXT NOT NULL,
    level INTEGER NOT NULL,
    page INTEGER,
    PRIMARY KEY (document_id, position)
) WITHOUT ROWID;

-- Ids are never reused, so an id that a cache still holds can't point at other text.
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    section INTEGER NOT NULL,
    headings TEXT NOT NULL,
    page INTEGER,
    kind TEXT NOT NULL,
    ocr INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX passages_by_document ON passages (document_id, position);
