"""Where a standard deck prints its ranks and suits, and shapes for them that fonts lack."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from cardtally.arrays import Pixels
from cardtally.datasets.chance import Chance

_MIN_SIGN_HEIGHT, _MAX_SIGN_HEIGHT = 0.035, 0.24
"""Of the card's height."""


class Area(NamedTuple):
    """A part of a card's top left index, in fractions of the card."""

    x: float
    y: float
    """The middle."""
    width: float = 0.07
    height: float = 0.06


def _ink(face: Pixels) -> Pixels:
    """How much darker than the paper the corner with the index is, from 0 to 255."""
    corner = face[: len(face) * 42 // 100, : face.shape[1] * 3 // 10, 1].astype(np.float32)
    darkest, paper = np.percentile(corner, (1, 80))
    return np.asarray((paper - corner) / max(paper - darkest, 30) * 255).clip(0, 255).astype("u1")


def _signs(face: Pixels) -> list[Area]:
    """The blots of ink down the left edge, from the top."""
    rows, columns = face.shape[:2]
    ink = cv2.dilate((_ink(face) > 110).astype(np.uint8), np.ones((1, 3), np.uint8))
    boxes = cv2.connectedComponentsWithStats(ink)[2][1:, :4] / (columns, rows, columns, rows)
    found = (Area(x + wide / 2, y + tall / 2, wide, tall) for x, y, wide, tall in boxes.tolist())
    signs = (
        sign
        for sign in found
        if _MIN_SIGN_HEIGHT < sign.height < _MAX_SIGN_HEIGHT and sign.width > 0.03 and sign.x < 0.2
    )
    return sorted(signs, key=lambda sign: sign.y)


def measured_index(faces: Sequence[Pixels]) -> tuple[Area, Area] | None:
    """The rank and the suit, from cards that have nothing else in the corner, such as twos."""
    pairs = [signs[:2] for signs in map(_signs, faces) if len(signs) >= 2]
    if not pairs:
        return None
    rank, suit = np.median(pairs, axis=0).tolist()
    return Area(*rank), Area(*suit)


def printed_rank(face: Pixels, rank: Area) -> Pixels:
    """The mask of a face's rank, cropped to its ink."""
    rows, columns = face.shape[:2]
    ink = _ink(face)
    _, blots, _, middles = cv2.connectedComponentsWithStats((ink > 110).astype(np.uint8))
    near = np.abs(middles / (columns, rows) - rank[:2]) < (rank.width * 0.7, rank.height * 0.4)
    own = np.isin(blots, np.flatnonzero(near.all(axis=1))) & (blots > 0)
    region = cv2.dilate(own.astype(np.uint8), np.ones((3, 3), np.uint8))
    x, y, width, height = cv2.boundingRect(region)
    if not width:
        return np.zeros((0, 0), np.uint8)
    mask = cv2.resize((ink * region)[y : y + height, x : x + width], None, fx=3, fy=3)
    return np.asarray((mask - 70.0) * 3).clip(0, 255).astype(np.uint8)


def drawn_queen(chance: Chance) -> Pixels:
    """Card makers give the Q a narrow bowl, and a tail that crosses it or hangs below."""
    mask, stroke = np.zeros((150, 120), np.uint8), chance.randint(6, 15)
    half, top, bottom = chance.randint(19, 32), 15, 105
    bend = chance.choice((half, half, 45, half * 2 // 3))
    upper = cv2.ellipse2Poly((60, top + bend), (half, bend), 0, 180, 360, 10)
    lower = cv2.ellipse2Poly((60, bottom - bend), (half, bend), 0, 0, 180, 10)
    cv2.polylines(mask, [np.vstack([upper, lower])], True, 255, stroke, cv2.LINE_AA)
    start, end = {
        "across": ((-1.4, -24), (1.45, 4)),
        "from within": ((-0.1, -chance.randint(18, 36)), (1.2, chance.randint(2, 14))),
        "below": ((-0.2, 2), (chance.uniform(0.6, 1.3), chance.randint(14, 28))),
        "underline": ((-0.9, 6), (1.3, 8)),
    }[chance.among({"across": 4, "from within": 3, "below": 2, "underline": 1})]
    along = np.linspace(0, 1, 16)
    across = 60 + half * (start[0] + along * (end[0] - start[0]))
    wave = np.sin(along * 2 * np.pi) * chance.uniform(0, 8)
    down = bottom + start[1] + along * (end[1] - start[1]) - wave
    tail = np.stack([across, down], 1).astype(np.int32)
    cv2.polylines(mask, [tail], False, 255, round(stroke * chance.uniform(0.6, 1)), cv2.LINE_AA)
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width]
