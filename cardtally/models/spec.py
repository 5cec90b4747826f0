"""What the networks take and give. Training and reading share these definitions."""

from enum import IntEnum
from typing import Any

from cardtally import labels
from cardtally.deck import DECKS, UNO, Deck

STRIDE = 4
"""Pixels of the locator's input per cell of its output."""
INSET = 0.09
"""A corner's heat peaks this many card widths inside it, which keeps touching cards apart."""
OFFSET_UNIT = 8.0
LENGTH_UNIT = 64.0

# The locator's output channels.
HEAT = 0
COVER = 1  # any card covers this cell
LEADS = 2  # the corner is a top left or bottom right one: clockwise, a short edge follows
OFFSET = slice(3, 5)  # from the cell to the corner, in OFFSET_UNIT pixels
AHEAD = slice(5, 7)  # direction of the edge that leaves the corner clockwise
BEHIND = slice(7, 9)  # direction of the other edge
LENGTHS = slice(9, 11)  # log of the short and the long edge, in LENGTH_UNIT pixels
HIDDEN = 11  # a hand or a thing lies over a card here
LOCATOR_CHANNELS = 12

CROP_WIDTH, CROP_HEIGHT = 48, 64


class Kind(IntEnum):
    """What a crop shows."""

    NOTHING = 0  # no card, or a card in another pose than the crop assumed
    BACK = 1
    STANDARD = 2
    SKYJO = 3
    CABO = 4
    OTHER = 5  # a face from a deck that the reader does not know
    UNO = 6


def kind_of(deck: Deck) -> Kind:
    return Kind[(deck.read_as or deck.art).upper()] if deck.art else Kind.OTHER


RANKS = (*labels.RANKS, labels.JOKER)
SUITS = labels.SUITS
NUMBERS = tuple(str(number) for number in range(-2, 14))
SYMBOLS = (*NUMBERS, *UNO.labels[10:])
"""What the cards of a deck without suits may show."""
KIND_LABELS = {kind_of(deck): deck.labels for deck in DECKS.values() if not deck.read_as}


def readable(deck: Deck) -> tuple[str, ...]:
    """The labels that the reader chooses among. On unknown art it looks for numerals."""
    return KIND_LABELS.get(kind_of(deck), NUMBERS)


# The reader's output columns.
KIND = slice(0, 7)
RANK = slice(7, 21)
SUIT = slice(21, 25)
SYMBOL = slice(25, 46)
LEGIBLE = 46  # a corner shows its index; a face is mostly uncovered
TURNED = 47  # the face is upside down
SHIFT = slice(48, 56)  # from the crop's corners to where they belong, in SHIFT_UNIT crops
SHIFT_UNIT = 0.1
MIRRORED = 56  # the print is a mirror image, as a front camera saves it
READER_COLUMNS = 57

EMBEDDER_CROP, EMBEDDER_GRID = (96, 128), (8, 6)
"""Width and height of a whole face; rows and columns of the cells that the embedder describes."""
EMBEDDER_CHANNELS = 25
"""For each cell: the log odds that it can be relied on, then its vector."""


def match_odds(cosines: Any, weights: Any) -> Any:
    """The log odds that two faces are one print, from their cells, which are on the last axis.

    One cell that differs sharply, such as another numeral on the same art, is enough to part them.
    Takes numpy arrays or torch tensors.
    """
    return 16 * (weights.mean(-1) + 1e-6) ** 0.5 - 12 * (weights * (1 - cosines) ** 2).sum(-1) - 3


# The judge's input has a row for each outline: its own features, how many rows further on each of
# its nearest neighbours is, and for each of those the features of the pair. A pair's first feature
# is 0 if there is no such neighbour.
OWN_FEATURES, NEIGHBOURS, PAIR_FEATURES = 73, 14, 32
JUDGE_FEATURES = OWN_FEATURES + NEIGHBOURS * (1 + PAIR_FEATURES)

# The judge's output columns.
COUNTS = 0  # the outline is a card, and the best outline of that card
RIGHT = 1  # if it counts, its label is right
NEXT_TO_MISSED = 2  # a card lies here that no outline can read
FACE_DOWN = 3  # added to the log odds that the reader gives a back
JUDGE_COLUMNS = 4
