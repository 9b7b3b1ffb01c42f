-- Every column holds `language.words.terms`, joined by spaces. The rowid is the passage's id.
CREATE VIRTUAL TABLE keywords USING fts5 (title, headings, text, tokenize = "ascii tokenchars '.+#'");

CREATE TRIGGER keywords_follow_passages AFTER DELETE ON passages BEGIN
    DELETE FROM keywords WHERE rowid = old.id;
END;
