CREATE TABLE reviews (id INTEGER PRIMARY KEY AUTOINCREMENT, plan TEXT NOT NULL);  -- a `ReviewPlan`, as JSON

CREATE TABLE review_rows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    review INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    collection TEXT NOT NULL,
    document_id INTEGER NOT NULL,
    path TEXT NOT NULL,
    file TEXT NOT NULL
);
CREATE INDEX review_rows_by_review ON review_rows (review);

-- A cell that is filled again gets a new `id`, so the page asks only for those after the last that it has.
CREATE TABLE review_cells (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    row INTEGER NOT NULL REFERENCES review_rows ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    confidence REAL,
    is_stated INTEGER NOT NULL,
    unit TEXT,
    size REAL,
    basis TEXT NOT NULL,
    digest TEXT NOT NULL,
    answer TEXT NOT NULL,  -- an `Answer`, as JSON
    UNIQUE (row, name)
);

CREATE TABLE marks (
    row INTEGER NOT NULL REFERENCES review_rows ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT,
    remark TEXT NOT NULL,
    at TEXT NOT NULL,
    digest TEXT NOT NULL,
    basis TEXT NOT NULL,
    PRIMARY KEY (row, name)
);
