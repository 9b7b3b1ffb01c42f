"""The one door to the outside: what may leave, deadlines, retries and the log."""
