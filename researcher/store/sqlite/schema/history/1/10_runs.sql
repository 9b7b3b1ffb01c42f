-- LangGraph's checkpointer keeps its own two tables, `checkpoints` and `writes`, in this file too.
CREATE TABLE runs (
    id TEXT NOT NULL UNIQUE,
    at TEXT NOT NULL,
    thread TEXT,
    terms TEXT NOT NULL,  -- of the question and the answer, to search by
    record TEXT NOT NULL  -- a `StoredRun`, as JSON
);

CREATE TABLE threads (name TEXT PRIMARY KEY, at TEXT NOT NULL, turns INTEGER NOT NULL, question TEXT NOT NULL);
