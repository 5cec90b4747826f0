"""Find what the locator takes for card, and yet lies in no outline."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.vision.filters import box_sums
from cardtally.vision.geometry import as_complex, depths
from cardtally.vision.locate.corners import Survey

_MIN_COVER = 0.15
_PATCH_SIDE = 0.3
"""In card widths, of the smallest patch of cover that may be a card that was missed."""
_REACH = 1.2
"""In card widths: this far from a card's middle, a patch lies beside it."""
_MIN_CARD_AREA = 0.5
"""In square card widths. The solid part of a whole card has about 0.8."""


@dataclass(frozen=True)
class Unexplained:
    """The cells of a survey's cover that lie in no outline."""

    cells: Floats
    """The middle of each, as a complex number."""
    cover: Floats
    solid: Floats
    """Whether each lies well within a patch, and not in a sliver."""

    @classmethod
    def of(cls, survey: Survey, quads: Floats, width: float) -> "Unexplained":
        """`quads` has a row of four complex corners for each outline."""
        rows, columns = np.nonzero(survey.cover > _MIN_COVER)
        cells = (columns + 0.5 + (rows + 0.5) * 1j) * survey.cell
        for quad in quads:
            outside = depths(cells, quad) < -survey.cell / 2
            rows, columns, cells = rows[outside], columns[outside], cells[outside]
        cover, rest = survey.cover[rows, columns], np.zeros(survey.cover.shape, bool)
        rest[rows, columns] = cover > 0.5
        side = max(2, round(width / survey.cell * _PATCH_SIDE))
        return cls(cells, cover, box_sums(rest, side)[rows, columns] == side * side)


def card_sized_patches(
    survey: Survey, outlines: Sequence[Points], cards: Sequence[Points]
) -> list[Points]:
    """The middle of the largest patch beside one of the `cards`, if it is as large as a card.

    The locator marks one corner at a place, so a card in the midst of a tight block can lose all
    four to its neighbours. That is too rare for the judge to learn.
    """
    if not cards or (width := survey.card_width) is None:
        return []
    rest = Unexplained.of(survey, as_complex(np.array(outlines)), width)
    cells, middles = rest.cells[rest.solid], as_complex(np.array(cards)).mean(axis=1)
    beside = np.abs(cells - middles[:, None]) < _REACH * width
    patch = cells[beside[beside.sum(axis=1).argmax()]]
    if len(patch) * (survey.cell / width) ** 2 < _MIN_CARD_AREA:
        return []
    return [np.array([patch.real.mean(), patch.imag.mean()])]
