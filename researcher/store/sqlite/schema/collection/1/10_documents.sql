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

-- What was given to `index`: a folder or one file, with the globs that it leaves out.
CREATE TABLE roots (path TEXT PRIMARY KEY, exclude TEXT NOT NULL) WITHOUT ROWID;

-- Each file as it was when last tried. `digest` is of the bytes that its document came from, and
-- `problem` says why the last try failed. A file with both keeps its last good text.
CREATE TABLE files (
    path TEXT PRIMARY KEY,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    digest TEXT,
    reading TEXT NOT NULL,
    problem TEXT
) WITHOUT ROWID;

-- A passage's vector is found by the hash of the text to embed, so that text which is repeated, moved or
-- left alone in a changed file is embedded once.
CREATE TABLE embeddings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key BLOB NOT NULL UNIQUE,
    vector BLOB NOT NULL
);

CREATE TABLE passage_keys (
    passage_id INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    key BLOB NOT NULL
);
CREATE INDEX passage_keys_by_key ON passage_keys (key);
