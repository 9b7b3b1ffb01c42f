"""The default store: a SQLite file for each collection, with a FAISS index as a cache of its vectors."""
