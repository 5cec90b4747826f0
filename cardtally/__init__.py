"""Read photographed hands of cards and keep the score."""

import os

from cardtally.errors import InputError, PhotoError
from cardtally.notes import Note
from cardtally.public import Taught, annotate, read_photo, scan, score_game, score_hand, teach_deck
from cardtally.schemas.files import GameDict, HandDict, RoundDict
from cardtally.scoring.games import GameScore, RoundScore
from cardtally.scoring.presets import presets
from cardtally.scoring.rounds import HandScore
from cardtally.vision.reading import Card, Place, Reading, TableHand

__version__ = "0.3.0"
__all__ = [
    "Card",
    "GameDict",
    "GameScore",
    "HandDict",
    "HandScore",
    "InputError",
    "Note",
    "PhotoError",
    "Place",
    "Reading",
    "RoundDict",
    "RoundScore",
    "TableHand",
    "Taught",
    "__version__",
    "annotate",
    "presets",
    "read_photo",
    "scan",
    "score_game",
    "score_hand",
    "teach_deck",
]

# onnxruntime starts its telemetry as it is imported. Every process of ours comes by here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
