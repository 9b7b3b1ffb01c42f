"""What is stored: the interface, a call's view of it, and the stores behind it."""
