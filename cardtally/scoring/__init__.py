"""Cards, rule sets, rounds and games. Pure Python: no images, files or web."""
