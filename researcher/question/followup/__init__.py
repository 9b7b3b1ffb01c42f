"""Follow-ups: the ways to read one, and the choice between them."""
