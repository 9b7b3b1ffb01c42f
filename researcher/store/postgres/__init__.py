"""Shared collections, each in a schema of its own, in Postgres with pgvector."""
