"""Search queries, made from the public half of a question."""
