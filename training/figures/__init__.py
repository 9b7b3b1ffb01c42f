"""The examples and the fits for questions about tables."""
