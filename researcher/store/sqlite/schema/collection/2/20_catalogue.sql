-- So that the catalogue is read without going through the passages. A document's have consecutive ids.
ALTER TABLE documents ADD COLUMN first_passage INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN passage_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN has_sections INTEGER NOT NULL DEFAULT 0;
UPDATE documents SET (first_passage, passage_count, has_sections) = (
    SELECT ifnull(min(id), 0), count(*), ifnull(min(section) < max(section), 0)
    FROM passages WHERE document_id = documents.id
);
CREATE INDEX entity_titles ON entity_mentions (key) WHERE kind = 'document';
CREATE INDEX entity_links_by_relation ON entity_links (relation);

-- Raised by each write that the catalogue could show.
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);
