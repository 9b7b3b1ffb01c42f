"""The use cases that only the page has."""
