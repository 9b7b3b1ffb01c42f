"""Where a question goes."""
