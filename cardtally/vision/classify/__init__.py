"""Classify: read the index or the face of each card."""
