-- What a document says of itself. `relation` is "amends", "replaces", "decides" or empty.
CREATE TABLE editions (
    document_id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    made TEXT,
    effective TEXT,
    draft INTEGER NOT NULL,
    relation TEXT NOT NULL,
    target TEXT NOT NULL
);

-- The next two are worked out from all the documents, after each change to them.
CREATE TABLE lineage (
    later INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    relation TEXT NOT NULL,
    earlier INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    effective TEXT,
    PRIMARY KEY (later, earlier)
) WITHOUT ROWID;
CREATE INDEX lineage_by_earlier ON lineage (earlier);

-- The sentences that state one thing at different times share a `clause`. `place` counts their versions
-- from 0, and is null when their order is unknown.
CREATE TABLE versions (
    clause INTEGER NOT NULL,
    place INTEGER,
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    text TEXT NOT NULL,
    effective TEXT
);
CREATE INDEX versions_by_passage ON versions (passage_id);
CREATE INDEX versions_by_clause ON versions (clause);

-- The log of indexing runs. Rows are only added, until `remove` purges a file's.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    episode TEXT NOT NULL,  -- when the run began
    path TEXT NOT NULL,
    file TEXT NOT NULL,
    action TEXT NOT NULL,
    facts TEXT NOT NULL
);
