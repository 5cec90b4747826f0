"""Recognise cards by the pictures that a user taught."""
