"""Chat models behind a server, and the encoders that run in process."""
