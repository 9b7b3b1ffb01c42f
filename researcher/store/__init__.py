"""SQLite is the truth and FAISS a cache of it. All SQL lives here."""
