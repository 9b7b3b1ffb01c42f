-- A file's pages that are pictures, as a list of `Picture`.
ALTER TABLE files ADD COLUMN pictures TEXT NOT NULL DEFAULT '[]';

-- The vision model whose words a passage holds.
ALTER TABLE passages ADD COLUMN read_by TEXT;

-- A reading is found by the hash of the page's image, so that a page is read once wherever it turns up.
CREATE TABLE readings (
    id INTEGER PRIMARY KEY,
    image TEXT NOT NULL,
    model TEXT NOT NULL,
    text TEXT NOT NULL,
    whole INTEGER NOT NULL,
    UNIQUE (image, model)
);
