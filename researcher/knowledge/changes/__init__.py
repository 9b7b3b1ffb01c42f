"""Which sentences of an amendment or a decision change something, and what each takes the place of."""
