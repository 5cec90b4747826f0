"""One merge for links, game files and backups. `receiving.py` and `backups.py` are the ways in."""
