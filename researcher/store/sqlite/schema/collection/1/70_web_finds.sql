-- Which query found each cached page. Only the web collection has rows here.
CREATE TABLE web_finds (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    query TEXT NOT NULL,
    PRIMARY KEY (document_id, query)
) WITHOUT ROWID;
