-- What its reader dropped or doubted, as a list of `ReadWarning`. Empty until the file is read again.
ALTER TABLE documents ADD COLUMN warnings TEXT NOT NULL DEFAULT '[]';

-- What the last `index` to look there left out, and why.
CREATE TABLE skipped (path TEXT PRIMARY KEY, file TEXT NOT NULL, reason TEXT NOT NULL) WITHOUT ROWID;
