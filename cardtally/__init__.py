"""Read photographed hands of cards and keep the score."""

import os

from cardtally.errors import InputError, PhotoError
from cardtally.notes import Note
from cardtally.public import annotate, read_photo, scan, score_game, score_hand
from cardtally.scoring.games import GameScore, RoundScore
from cardtally.scoring.presets import presets
from cardtally.scoring.rounds import HandScore
from cardtally.vision.reading import Card, Place, Reading, TableHand

__version__ = "0.3.0"
__all__ = [
    "Card",
    "GameScore",
    "HandScore",
    "InputError",
    "Note",
    "PhotoError",
    "Place",
    "Reading",
    "RoundScore",
    "TableHand",
    "__version__",
    "annotate",
    "presets",
    "read_photo",
    "scan",
    "score_game",
    "score_hand",
]

# onnxruntime starts its telemetry as it is imported. Every process of ours comes by here first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
