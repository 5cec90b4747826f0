"""From a photo to its cards. `pipeline.py` shows the stages in order."""
