"""Cells, and arithmetic on them."""
