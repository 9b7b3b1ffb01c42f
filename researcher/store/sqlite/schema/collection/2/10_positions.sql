-- A passage's place: `runs` ties it to the document's text, and `layout` to a PDF's pages. Both stay
-- empty in a passage of format 1 until its file is read again.
ALTER TABLE passages ADD COLUMN runs TEXT NOT NULL DEFAULT '[]';
ALTER TABLE passages ADD COLUMN layout BLOB NOT NULL DEFAULT x'';
ALTER TABLE passages ADD COLUMN table_position INTEGER;

-- `content` is a `PlacedTable` as JSON: the cells, with their header, caption, page and offsets.
CREATE TABLE tables (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (document_id, position)
);
