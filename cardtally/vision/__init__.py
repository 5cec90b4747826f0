"""Photo bytes to located, read and grouped cards."""
