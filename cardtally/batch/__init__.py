"""Score folders of stored photos."""
