"""`research serve`: the page and the HTTP API."""
