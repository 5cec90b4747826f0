"""The reader's inputs. Training cuts its own with the same functions."""

import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.models.spec import CROP_HEIGHT, CROP_WIDTH
from cardtally.vision.geometry import UNIT, box, on_card, turned

CROP = (CROP_WIDTH, CROP_HEIGHT)
# In fractions of the card's width and height.
_FACE = box(-0.07, -0.05, 1.07, 1.05)
_TOP_LEFT = box(-0.05, -0.04, 0.33, 0.37)
_TOP_RIGHT = box(0.67, -0.04, 1.05, 0.37)


def corner_window(quad: Points, corner: int) -> Points:
    """The part of the photo that shows the index at one of a card's corners, upright."""
    return on_card(
        turned(quad, 2) if corner >= 2 else quad, _TOP_RIGHT if corner % 2 else _TOP_LEFT
    )


def face_window(quad: Points) -> Points:
    """The part of the photo that shows a whole card and a little of its surroundings."""
    return on_card(quad, _FACE)


def card_in(window: Points) -> Points:
    """The card whose face a window shows."""
    return on_card(window, (UNIT - _FACE[0]) / (_FACE[2] - _FACE[0]))


def reader_input(crops: Pixels) -> Floats:
    """A stack of crops as the reader takes it, with brightness and contrast evened out."""
    values = crops.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    rows = values.reshape(len(values), -1)
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows) / rows.shape[1])[:, None] + 4
    return values
