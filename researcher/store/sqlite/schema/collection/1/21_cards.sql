-- What a question may call a document by, as terms joined by spaces. The rowid is the document's id.
CREATE VIRTUAL TABLE cards USING fts5 (title, opening, names, tokenize = "ascii tokenchars '.+#'");

CREATE TRIGGER cards_follow_documents AFTER DELETE ON documents BEGIN
    DELETE FROM cards WHERE rowid = old.id;
END;
