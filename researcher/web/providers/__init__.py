"""The search providers, one to a file. Each has a `search` that returns hits or raises a `Fault`."""
