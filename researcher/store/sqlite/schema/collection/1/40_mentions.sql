-- A mention has one row for each key that finds it: each word of a name, the value of an amount.
CREATE TABLE mention_keys (
    key TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    uses INTEGER NOT NULL,
    PRIMARY KEY (key, kind, text, document_id)
) WITHOUT ROWID;
CREATE INDEX mention_keys_by_document ON mention_keys (document_id);
