"""Rows of cells as people lay them out, for every format but PDF."""
