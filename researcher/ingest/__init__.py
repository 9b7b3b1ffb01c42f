"""From files to passages in a collection."""
