"""The names and values that documents mention."""
