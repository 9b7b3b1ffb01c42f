"""What HTML says by other means than its text."""
