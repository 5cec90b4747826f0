"""Read photographed hands of cards and keep the score."""

from cardtally.errors import InputError, PhotoError
from cardtally.facade import read_photo, score_game
from cardtally.notes import Note
from cardtally.scoring.games import GameScore, RoundScore
from cardtally.vision.reading import Card, Reading

__all__ = [
    "Card",
    "GameScore",
    "InputError",
    "Note",
    "PhotoError",
    "Reading",
    "RoundScore",
    "read_photo",
    "score_game",
]
