"""Answers from a whole contract, for a question about a known kind of clause."""
