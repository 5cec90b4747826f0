"""Decks that a user has taught, kept as pictures so that they outlive any model."""
