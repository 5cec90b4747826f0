"""What the networks take and give. Training and reading share these definitions."""

from enum import IntEnum

from cardtally import labels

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
LOCATOR_CHANNELS = 11

CROP_WIDTH, CROP_HEIGHT = 48, 64


class Kind(IntEnum):
    """What a crop shows."""

    NOTHING = 0  # no card, or a card in another pose than the crop assumed
    BACK = 1
    STANDARD = 2
    SKYJO = 3
    CABO = 4
    OTHER = 5  # a face from a deck that the reader does not know


DECK_KINDS = {"standard": Kind.STANDARD, "skyjo": Kind.SKYJO, "cabo": Kind.CABO}
RANKS = (*labels.RANKS, labels.JOKER)
SUITS = labels.SUITS
NUMBERS = tuple(str(number) for number in range(-2, 14))

# The reader's output columns.
KIND = slice(0, 6)
RANK = slice(6, 20)
SUIT = slice(20, 24)
NUMBER = slice(24, 40)
LEGIBLE = 40  # a corner shows its index; a face is mostly uncovered
TURNED = 41  # the face is upside down
SHIFT = slice(42, 50)  # from the crop's corners to where they belong, in SHIFT_UNIT crops
SHIFT_UNIT = 0.1
MIRRORED = 50  # the print is a mirror image, as a front camera saves it
READER_COLUMNS = 51

# The judge's input has a row for each outline: its own features, how many rows further on each of
# its nearest neighbours is, and for each of those the features of the pair. A pair's first feature
# is 0 if there is no such neighbour.
OWN_FEATURES, NEIGHBOURS, PAIR_FEATURES = 52, 14, 25

# The judge's output columns.
COUNTS = 0  # the outline is a card, and the best outline of that card
RIGHT = 1  # if it counts, its label is right
NEXT_TO_MISSED = 2  # a card lies here that no outline can read
JUDGE_COLUMNS = 3
