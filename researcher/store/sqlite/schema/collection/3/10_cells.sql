-- What `each` found for one question in one document. `state` stands for all else that it depends on.
CREATE TABLE cells (
    id INTEGER PRIMARY KEY,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    question TEXT NOT NULL,
    state TEXT NOT NULL,
    content TEXT NOT NULL,  -- a `Draft`, as JSON
    UNIQUE (document_id, question)
);

-- A cell may quote an amendment, and goes when any passage that it drew on does.
CREATE TABLE cell_sources (
    cell_id INTEGER NOT NULL REFERENCES cells ON DELETE CASCADE,
    passage_id INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    PRIMARY KEY (cell_id, passage_id)
) WITHOUT ROWID;
CREATE INDEX cell_sources_by_passage ON cell_sources (passage_id);

CREATE TRIGGER cells_follow_sources AFTER DELETE ON cell_sources BEGIN
    DELETE FROM cells WHERE id = old.cell_id;
END;

-- Which document changes which is worked out again, under stricter rules, by the next `index`.
DELETE FROM meta WHERE key = 'settled';
