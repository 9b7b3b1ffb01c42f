"""What is learned from documents at indexing, with no language model."""
