"""Finding the tables and the cells that a question needs."""
