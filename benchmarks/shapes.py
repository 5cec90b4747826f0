"""A drawn deck of 81 cards that differ only in the number, colour, filling and kind of a shape."""

import itertools

import cv2
import numpy as np

from cardtally.arrays import Pixels
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import HEIGHT, WIDTH, Printing
from cardtally.models.spec import Kind

_INKS = {"RED": (205, 40, 50), "GREEN": (25, 140, 75), "BLUE": (75, 50, 150)}
_FILLINGS = ("EMPTY", "RULED", "FULL")
_CORNERS = {"KITE": 4, "HEXAGON": 6, "OVAL": 40}
_PAPER = (248, 247, 242)


def shape_deck(seed: int) -> Printing:
    chance = Chance(seed)
    radii = np.array([chance.randint(62, 84), chance.randint(27, 36)])
    line, ruling = chance.randint(3, 5), chance.randint(4, 7)

    def paint(label: str) -> Pixels:
        count, ink, filling, shape = label.split("-")
        angles = np.linspace(0, 2 * np.pi, _CORNERS[shape], endpoint=False)
        ring = np.column_stack([np.cos(angles), np.sin(angles)]) * radii
        rows = HEIGHT / 2 + (np.arange(int(count)) - (int(count) - 1) / 2) * 88
        shapes = [(ring + np.array([WIDTH / 2, row])).astype(np.int32) for row in rows]
        face = np.full((HEIGHT, WIDTH, 3), _PAPER, np.uint8)
        if filling != "EMPTY":
            cv2.fillPoly(face, shapes, _INKS[ink], cv2.LINE_AA)
        if filling == "RULED":
            face[:, np.arange(WIDTH) % ruling > 0] = _PAPER
        cv2.polylines(face, shapes, True, _INKS[ink], line, cv2.LINE_AA)
        return face

    labels = map("-".join, itertools.product("123", _INKS, _FILLINGS, _CORNERS))
    return Printing(Kind.OTHER, tuple(labels), paint, aspect=0.65, indexed=())
