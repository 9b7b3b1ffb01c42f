"""The user's private terms, and where a text holds one."""
