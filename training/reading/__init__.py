"""Tuning the skimmer, the reader and the checker, and fitting the decisions that use them."""
