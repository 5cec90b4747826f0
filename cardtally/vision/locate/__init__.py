"""Locate: find the corners of cards."""
