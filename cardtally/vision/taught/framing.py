"""Find the one card in a teaching picture: lying on a table, or cropped to its edges."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cardtally.arrays import Points
from cardtally.errors import InputError
from cardtally.models.network import Network
from cardtally.notes import note
from cardtally.vision.geometry import UNIT, area, as_complex, edge_lengths, overlap, turned
from cardtally.vision.imaging import View
from cardtally.vision.join import join
from cardtally.vision.locate.corners import survey

_SIDES = (128, 192, 288, 448)
_SAME_SHAPE = 0.06
_CARD_SHAPED, _BORDER_SHAPED = (0.55, 0.82), (0.6, 0.74)
_CAMERA_SHAPES = (3 / 4, 9 / 16)
# An outline's firmness: at which it is surely a card, likely one on a table, and worth taking.
_SURELY, _FIRM, _ON_A_TABLE, _LIKELY, _POSSIBLY = 0.76, 0.7, 0.6, 0.4, 0.3
_OFF_CENTRE, _CENTRED = 0.22, 0.04
_LEAST_AREA, _LEAST_AREA_ASIDE, _MOST_AREA, _MOST_AREA_OF_A_BORDER = 0.015, 0.07, 0.75, 0.58
_SAME_TIP, _APART = 0.2, 0.15
_LARGER_THAN_USUAL = 1.25


class _Shape(NamedTuple):
    quad: Points
    """In fractions of the picture's width and height."""
    firmness: float

    @property
    def merit(self) -> float:
        return float(self.firmness * area(self.quad) ** 0.15)


def _plausible(quad: Points, aspect: float) -> bool:
    """In a cropped card, a small box off to one side is the badge around a numeral, and a large
    one in the middle is the printed border."""
    off_centre = np.abs(quad.mean(axis=0) - 0.5).max()
    border = off_centre < _CENTRED and _BORDER_SHAPED[0] < aspect < _BORDER_SHAPED[1]
    least = _LEAST_AREA if off_centre < _OFF_CENTRE else _LEAST_AREA_ASIDE
    return least < area(quad) < (_MOST_AREA_OF_A_BORDER if border else _MOST_AREA)


def _halves_joined(shapes: Sequence[_Shape], extent: Points) -> Iterator[_Shape]:
    """Each two outlines that share an edge, as one."""
    for first, second in itertools.combinations(shapes, 2):
        gaps = np.linalg.norm(first.quad[:, None] - second.quad, axis=2) / area(first.quad) ** 0.5
        ends = (first.quad[gaps.min(axis=1) > _SAME_TIP], second.quad[gaps.min(axis=0) > _SAME_TIP])
        if len(outer := np.vstack(ends)) == 4 and overlap(first.quad, second.quad) < _APART:
            quad = outer[np.argsort(np.angle(as_complex(outer - outer.mean(axis=0))))]
            yield _Shape(
                standing(quad * extent) / extent, 0.9 * min(first.firmness, second.firmness)
            )


@dataclass(frozen=True)
class Framing:
    extent: Points
    shapes: list[_Shape]
    """The likeliest first. A card is listed once for each scale at which it was found."""

    @classmethod
    def of(cls, locator: Network, view: View) -> "Framing":
        view.photo.picture(1000)
        shapes = []
        for side in _SIDES:
            corners = survey(locator, view, side).corners
            leads = np.array([corner.leads for corner in corners])
            shapes += [
                _Shape(outline.quad / view.extent, sum(c.heat for _, c in outline.found) / 4)
                for outline in join(corners, leads, np.zeros((len(corners),) * 2))
                if len(outline.found) >= 3
            ]
        shapes = [shape for shape in shapes if _plausible(shape.quad, view.extent.min())]
        return cls(view.extent, sorted(shapes, key=lambda shape: -shape.merit))

    @property
    def frame(self) -> Points:
        """The whole picture as a card, upright."""
        return standing(UNIT * self.extent)

    @property
    def from_a_camera(self) -> bool:
        return any(abs(self.extent.min() - shape) < 0.004 for shape in _CAMERA_SHAPES)

    def _likeliest(self, alike: Sequence["Framing"]) -> _Shape:
        """A line across the art may halve a card, so the size in like pictures has a say."""
        usual = np.median([area(each.shapes[0].quad) for each in alike if each.shapes])
        most = _LARGER_THAN_USUAL * usual
        mended = (
            each for each in _halves_joined(self.shapes, self.extent) if area(each.quad) < most
        )
        return max(
            (*self.shapes, *mended),
            key=lambda each: (
                each.merit * min(1, _LARGER_THAN_USUAL * area(each.quad) / usual) ** 0.5
            ),
        )

    def _among_others(self, own: _Shape) -> bool:
        return own.firmness > _FIRM and any(
            other.firmness > _FIRM
            and overlap(other.quad, own.quad) < _APART
            and area(other.quad) > area(own.quad) / 2
            for other in self.shapes
        )

    def card(self, others: Sequence["Framing"] = ()) -> Points:
        """A box in a cropped card's art may pass for a card, so like pictures have a say."""
        alike = [
            self,
            *(
                o
                for o in others
                if np.abs(o.extent - self.extent).max() < _SAME_SHAPE and o is not self
            ),
        ]
        firmness = np.median([each.shapes[0].firmness if each.shapes else 0 for each in alike])
        cropped = firmness < _ON_A_TABLE or not (self.from_a_camera or len(alike) > 1)
        card_shaped = _CARD_SHAPED[0] < self.extent.min() < _CARD_SHAPED[1]
        needed = (_SURELY if cropped else _LIKELY) if card_shaped else _POSSIBLY
        if self.shapes and (shape := self._likeliest(alike)).firmness > needed:
            if self.extent[0] > _BORDER_SHAPED[1] * self.extent[1] and self._among_others(shape):
                raise InputError(note("several_cards"))
            return upright(shape.quad * self.extent)
        if not (card_shaped and cropped):
            raise InputError(note("no_whole_card"))
        return self.frame


def upright(quad: Points) -> Points:
    """Cards are laid out upright for teaching, which says more than a guess at unknown art."""
    return turned(quad, 2 * int(quad[:2, 1].sum() > quad[2:, 1].sum()))


def standing(quad: Points) -> Points:
    """With a short edge on top."""
    top, side = edge_lengths(quad)[:2]
    return turned(quad, int(top > side))
