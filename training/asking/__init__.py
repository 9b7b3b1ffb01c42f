"""Tuning the tagger, and fitting the choices that rest on it."""
