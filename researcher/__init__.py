"""Cited answers from your own documents, the web or both."""
