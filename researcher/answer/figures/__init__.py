"""Answers from tables: a cell, a sum on cells, or a query of records."""
