"""Find the one card in a teaching picture: lying on a table, or cropped to its edges."""

from collections.abc import Sequence

import numpy as np

from cardtally.arrays import Points
from cardtally.errors import InputError
from cardtally.notes import note
from cardtally.vision.geometry import UNIT, area, overlap, turned
from cardtally.vision.taught.rectangles import standing

_CARD_ASPECTS = (0.45, 0.82)
_CAMERA_ASPECTS = (3 / 4, 9 / 16, 9 / 20)
_SAME_ASPECT = 0.06
_MAX_CARD_AREA, _MAX_CARD_AREA_IF_CROPPED = 0.8, 0.5
"""Shares of the picture. In a cropped card, an outline that is larger is its printed border."""
_MIN_RIVAL_AREA, _MAX_RIVAL_OVERLAP, _MIN_PART_OVERLAP = 0.5, 0.15, 0.8


def from_a_camera(extent: Points) -> bool:
    return any(abs(extent.min() - aspect) < 0.004 for aspect in _CAMERA_ASPECTS)


def card_shaped(extent: Points) -> bool:
    return bool(_CARD_ASPECTS[0] < extent.min() < _CARD_ASPECTS[1])


def as_one(outlines: list[Points], rectangles: Sequence[Points]) -> list[Points]:
    """A line or a box on a card makes it look like several, which share its corners.

    Two cards side by side would not stand upright, and a card on a mat shares no corner with it.
    """
    for whole in sorted(rectangles, key=area, reverse=True):
        across, down = np.abs(whole[3] - whole[0])
        gaps = [np.linalg.norm(quad[:, None] - whole, axis=2).min() for quad in outlines]
        parts = all(overlap(quad, whole) > _MIN_PART_OVERLAP for quad in outlines)
        if down > across and len(outlines) < 3 and parts and min(gaps, default=0) < down / 10:
            return [whole]
    return outlines


def single_card(extent: Points, outlines: Sequence[Points], on_a_table: bool) -> Points:
    """`outlines` are those of the whole cards that were found in the picture."""
    if not on_a_table and card_shaped(extent):
        return standing(UNIT * extent)
    if not outlines:
        raise InputError(note("no_whole_card"))
    card, *others = sorted(outlines, key=area, reverse=True)
    if any(
        area(other) > _MIN_RIVAL_AREA * area(card) and overlap(other, card) < _MAX_RIVAL_OVERLAP
        for other in others
    ):
        raise InputError(note("several_cards"))
    return upright(standing(card))


def shows_a_table(extent: Points, outlines: Sequence[Points]) -> bool:
    """A box in a cropped card's art may pass for a card, so the picture's shape has a say."""
    share = max(map(area, outlines), default=0) / extent.prod()
    if from_a_camera(extent) or not card_shaped(extent):
        return bool(0 < share < _MAX_CARD_AREA)
    return bool(0 < share < _MAX_CARD_AREA_IF_CROPPED and extent[0] > extent[1])


def mostly_tables(extent: Points, pictures: Sequence[tuple[Points, Sequence[Points]]]) -> bool:
    """Of a folder's pictures of this shape, each given by its extent and its outlines."""
    alike = [each for each in pictures if abs(each[0] - extent).max() < _SAME_ASPECT]
    tables = sum(shows_a_table(*each) for each in alike)
    # A card that lies in every picture of a set is no accident of its art.
    framed = sum(
        0 < max(map(area, quads), default=0) / size.prod() < _MAX_CARD_AREA_IF_CROPPED
        for size, quads in alike
    )
    return 2 * tables > len(alike) or framed == len(alike) > 2


def upright(quad: Points) -> Points:
    """Cards are laid out upright for teaching, which says more than a guess at unknown art."""
    return turned(quad, 2 * int(quad[:2, 1].sum() > quad[2:, 1].sum()))
