"""Keeping games, whatever carries the requests. `keeper.py` is the way in."""
