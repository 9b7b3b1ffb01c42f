CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    remark TEXT NOT NULL,
    terms TEXT NOT NULL,  -- of all its text, to search by
    answer TEXT,  -- an `Answer` as JSON, or else
    passage TEXT  -- an `Evidence`
);

-- The collections that `research serve` keeps up to date.
CREATE TABLE watched (collection TEXT PRIMARY KEY) WITHOUT ROWID;
