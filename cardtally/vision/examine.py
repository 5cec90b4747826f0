"""From corners to cards: join, read, and join again with what was read."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.models.loader import Network
from cardtally.models.spec import Kind
from cardtally.vision.corners import FIRM, Corner, Survey
from cardtally.vision.crops import UNIT, corner_window, face_window, on_card
from cardtally.vision.evidence import Evidence, log_odds
from cardtally.vision.glances import Glance, glance_at
from cardtally.vision.outlines import Outline, join
from cardtally.vision.overhead import Overhead
from cardtally.vision.photos import Photo

_READ_WIDTH = {"standard": 100, "skyjo": 56, "cabo": 64}
"""Decode enough that a card is this many pixels wide."""
_CLEAR = 0.97
_MAGNIFIED = (UNIT * 0.78 + (0.04, 0.03), UNIT * 0.78 + (0.18, 0.03))
_Members = frozenset[tuple[Corner, int]]


def _clear(glance: Glance) -> float:
    return glance.weight * float(glance.labels.max())


def _hard(glance: Glance) -> bool:
    return glance.real > 0.15 and glance.legible > 0.15 and _clear(glance) < 0.9


def _upright(glance: Glance) -> float:
    """A score for a crop's having been cut the right way round."""
    return log_odds(glance.real, 4) + 2 * _clear(glance)


class Examination:
    """Reads each crop once, and only those that can change the answer."""

    def __init__(
        self,
        reader: Network,
        image: Pixels,
        deck: str,
        known: Callable[[Outline], bool] | None = None,
    ) -> None:
        """`known` tells of a whole card whether a taught deck leaves no doubt about it."""
        self._reader, self._image, self._deck, self._known = reader, image, deck, known
        self._corners: dict[tuple[Corner, int], Glance] = {}
        self._faces: dict[_Members, tuple[Outline, Glance]] = {}

    def cards(self, corners: Sequence[Corner]) -> list[Evidence]:
        outlines = self._join(corners)
        self._read(outlines)
        settled = [outline for outline in outlines if self._settled(outline)]
        rest = [outline for outline in outlines if outline not in settled]
        self._try_sideways(rest)
        rest = self._join([c for o in rest for _, c in o.found if not self._refuted(c)])
        self._read(rest)
        return [
            self._evidence(outline) for outline in (*settled, *map(self._right_way_round, rest))
        ]

    def card_at(self, quad: Points) -> Evidence:
        """Read a card that was found by other means than its corners."""
        outline = Outline.around(quad)
        self._read([outline])
        return self._evidence(outline)

    def _glance(self, windows: Sequence[Points]) -> list[Glance]:
        """A crop that was hard to read is cut again where the reader says it belongs."""
        glances = glance_at(self._reader, self._image, windows, self._deck)
        again = [
            place for place, glance in enumerate(glances) if _hard(glance) and glance.shift > 0.025
        ]
        seconds = glance_at(
            self._reader, self._image, [glances[place].window for place in again], self._deck
        )
        for place, second in zip(again, seconds, strict=True):
            glances[place] = second
        return glances

    def _read_corners(self, wanted: Sequence[tuple[Outline, int, Corner]]) -> None:
        wanted = [item for item in wanted if (item[2], item[1] % 2) not in self._corners]
        keys = [(corner, slot % 2) for _, slot, corner in wanted]
        glances = self._glance([corner_window(outline.quad, slot) for outline, slot, _ in wanted])
        self._corners.update(zip(keys, glances, strict=True))
        if self._deck == "standard":
            self._magnify(
                [
                    key
                    for key in keys
                    if _hard(self._corners[key]) and self._corners[key].weight > 0.5
                ]
            )

    def _magnify(self, keys: Sequence[tuple[Corner, int]]) -> None:
        """Small print is read once more, larger, and the two answers are pooled."""
        windows = [on_card(self._corners[key].window, _MAGNIFIED[key[1]]) for key in keys]
        for key, larger in zip(
            keys, glance_at(self._reader, self._image, windows, self._deck), strict=True
        ):
            labels = (self._corners[key].labels + 1e-5) ** 0.6 * (larger.labels + 1e-5) ** (
                0.6 * larger.weight
            )
            self._corners[key] = replace(self._corners[key], labels=labels / labels.sum())

    def _shows_face(self, outline: Outline) -> bool:
        # In a fan, the place of a card with two corners showing is mostly its neighbour's face.
        return len(outline.found) >= (3 if self._deck == "standard" else 1)

    def _read(self, outlines: Sequence[Outline], faces: bool = True) -> None:
        wanted = [
            o for o in outlines if faces and self._shows_face(o) and _members(o) not in self._faces
        ]
        for outline, glance in zip(
            wanted, self._glance([face_window(o.quad) for o in wanted]), strict=True
        ):
            self._faces[_members(outline)] = outline, glance
        firsts = [
            (o, *max(o.found, key=lambda found: found[1].heat - found[0] % 2)) for o in outlines
        ]
        self._read_corners(firsts)
        unsettled = [outline for outline in outlines if not self._settled(outline)]
        self._read_corners(
            [
                (o, slot, corner)
                for o in unsettled
                for slot, corner in o.found
                if slot % 2 == 0 or len(o.found) < 4
            ]
        )
        unsettled = [outline for outline in unsettled if not self._settled(outline)]
        self._read_corners([(o, slot, corner) for o in unsettled for slot, corner in o.found])

    def _settled(self, outline: Outline) -> bool:
        """A whole card of which two clear glances agree, and none disagrees."""
        if len(outline.found) < 4 or (card := self._evidence(outline)).face is None:
            return False
        best = card.labels.argmax()
        votes = sorted(glance.weight * glance.labels[best] for glance in (*card.corners, card.face))
        agree = len(votes) > 1 and votes[-1] > _CLEAR and votes[-2] > 0.8 and card.dissent < 0.2
        return bool(agree or (self._known and self._known(outline)))

    def _try_sideways(self, outlines: Sequence[Outline]) -> None:
        """At a steep angle the locator may take a card's long edges for its short ones."""
        poor = [
            outline
            for outline in outlines
            if max(corner.heat for _, corner in outline.found) > FIRM and not self._reads(outline)
        ]
        self._read([outline.sideways() for outline in poor], faces=False)

    def _reads(self, outline: Outline) -> bool:
        card = self._evidence(outline)
        if card.kind is Kind.BACK or self._settled(outline):
            return True
        real = np.mean([glance.real for glance in card.corners])
        return bool(
            real > 0.93
            and not (self._deck == "standard" and card.labels.argmax() == len(card.labels) - 1)
        )

    def _right_way_round(self, outline: Outline) -> Outline:
        """Where the corners of a card plainly read better sideways, they outvote its lengths."""
        if len(outline.found) < 2 or self._reads(outline):
            return outline
        turned = outline.sideways()
        self._read([turned])
        own, other = (
            np.mean([_upright(g) for g in self._evidence(o).corners]) for o in (outline, turned)
        )
        return turned if other > own + 1 else outline

    def _best(self, corner: Corner) -> Glance | None:
        glances = (self._corners.get((corner, side)) for side in (0, 1))
        return max(filter(None, glances), key=_upright, default=None)

    def _refuted(self, corner: Corner) -> bool:
        glance = self._best(corner)
        return glance is not None and glance.real < 0.2 and corner.heat < FIRM

    def _leads(self, corner: Corner) -> float:
        first, second = (self._corners.get((corner, side)) for side in (0, 1))
        if first is None or second is None:
            return corner.leads
        return min(max(corner.leads, -2), 2) + _upright(first) - _upright(second)

    def _agreement(self, corners: Sequence[Corner]) -> Floats:
        """For each two corners, the log odds from their labels that they are one card's."""
        agreement = np.zeros((len(corners), len(corners)))
        read = [
            (place, glance)
            for place, corner in enumerate(corners)
            if (glance := self._best(corner))
        ]
        if read:
            places = [place for place, _ in read]
            labels = np.array([glance.labels for _, glance in read])
            weights = np.array([glance.weight for _, glance in read])
            both = np.outer(weights, weights) * 0.995
            agreement[np.ix_(places, places)] = np.minimum(
                np.log(both * (labels @ labels.T) * labels.shape[1] + 1 - both), 3.5
            )
        return agreement

    def _join(self, corners: Sequence[Corner]) -> list[Outline]:
        outlines = join(
            corners, np.array([self._leads(corner) for corner in corners]), self._agreement(corners)
        )
        # A face that was read keeps the outline it was read with, and so its way up.
        return [self._faces.get(_members(outline), (outline,))[0] for outline in outlines]

    def _evidence(self, outline: Outline) -> Evidence:
        sightings = tuple((c, self._corners.get((c, slot % 2))) for slot, c in outline.found)
        face = self._faces.get(_members(outline))
        return Evidence(outline, sightings, face[1] if face else None, self._deck)


def _members(outline: Outline) -> _Members:
    return frozenset((corner, slot % 2) for slot, corner in outline.found)


def image_to_read(photo: Photo | Overhead, seen: Survey, deck: str) -> Pixels:
    return photo.image(int(_READ_WIDTH[deck] / (seen.card_width or 1)))
