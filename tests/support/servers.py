"""Fixtures for the loopback servers."""
