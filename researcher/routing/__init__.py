"""Where a question should go."""
