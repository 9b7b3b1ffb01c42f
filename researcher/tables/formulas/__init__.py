"""Formulas: read from a question or from the known measures, and worked out from cells."""
