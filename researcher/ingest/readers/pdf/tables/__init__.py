"""Tables, from ruling lines and from cells that stand in columns."""
