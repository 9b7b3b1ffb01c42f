"""Searching the web, with queries cleared of private terms."""
