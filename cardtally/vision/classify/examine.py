"""From corners to evidence of cards: join, read, and join again with what was read."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.labels import DECKS, JOKER
from cardtally.models.network import Network
from cardtally.models.spec import Kind
from cardtally.vision.classify.crops import corner_window, face_window
from cardtally.vision.classify.evidence import Evidence, log_odds
from cardtally.vision.classify.reader import Prediction, predict
from cardtally.vision.geometry import UNIT, on_card
from cardtally.vision.join import Outline, join
from cardtally.vision.locate.corners import FIRM, Corner, Survey

READ_WIDTH = {"standard": 100, "skyjo": 50, "cabo": 56}
"""Decode enough that a card is this many pixels wide."""
_CLEAR, _SECONDED, _DISSENT = 0.97, 0.8, 0.2
"""A whole card is settled by one clear prediction, a second that agrees, and no dissent."""
_HOPELESS, _EASY = 0.15, 0.9
"""A crop is hard if it is more real and legible than the one, and less clear than the other."""
_MISPLACED = 0.025
"""The shift from which a hard crop is cut again."""
_LEGIBLE, _WORTH_MAGNIFYING = 0.5, 0.4
_MAGNIFIED = (UNIT * 0.78 + (0.04, 0.03), UNIT * 0.78 + (0.18, 0.03))
_POOLING = 0.6
"""The weight of each of two predictions for one index."""
_REAL, _UNREAL = 0.93, 0.2
_SIDEWAYS_LEAD = 1.0
_IN_A_FAN = 0.4
"""Card widths between neighbouring corners."""
_MOST_LEADS, _MOST_AGREEMENT = 2.0, 3.5
"""Log odds that the locator's word on a corner, and two equal labels, may count for."""
_MISREAD = 0.005
_Side = tuple[Corner, int]


def _hard(read: Prediction) -> bool:
    return min(read.real, read.legible) > _HOPELESS and read.clarity < _EASY


def _upright(read: Prediction) -> float:
    """A score for a crop's having been cut the right way round."""
    return log_odds(read.real, 4) + 2 * read.clarity


def _sides(outline: Outline) -> frozenset[_Side]:
    return frozenset((corner, slot % 2) for slot, corner in outline.found)


class Examination:
    """Reads each crop of one view once, and only those that can change the answer."""

    def __init__(self, reader: Network, seen: Survey, deck: str) -> None:
        self._reader, self._view, self._deck = reader, seen.view, deck
        self._longest = READ_WIDTH[deck] / (seen.card_width or 1)
        self._corners: dict[_Side, Prediction] = {}
        self._faces: dict[frozenset[_Side], tuple[Outline, Prediction]] = {}
        self._pooled: dict[object, Evidence] = {}

    def evidence(self, corners: Sequence[Corner]) -> list[Evidence]:
        outlines = self._join(corners)
        self._read(outlines)
        settled = [outline for outline in outlines if self._settled(outline)]
        rest = [outline for outline in outlines if not self._settled(outline)]
        self._try_sideways(rest)
        rest = self._rejoined(self._in_line(rest))
        return [self._evidence(each) for each in (*settled, *self._right_way_round(rest))]

    def _predict(self, windows: Sequence[Points]) -> list[Prediction]:
        return predict(self._reader, self._view, windows, self._deck, self._longest)

    def _recut(self, firsts: list[Prediction]) -> list[Prediction]:
        """A crop that was hard to read is cut again where the reader says it belongs."""
        hard = [read for read in firsts if _hard(read) and read.shift > _MISPLACED]
        again = dict(zip(hard, self._predict([read.better_window for read in hard]), strict=True))
        return [again.get(read, read) for read in firsts]

    def _magnify(self, sides: Sequence[_Side]) -> None:
        """Small print is read once more, larger, and the two answers are pooled."""
        hard = [side for side in sides if self._corners[side].clarity < _CLEAR]
        hard = [side for side in hard if self._corners[side].weight > _WORTH_MAGNIFYING]
        windows = [on_card(self._corners[side].better_window, _MAGNIFIED[side[1]]) for side in hard]
        for side, larger in zip(hard, self._predict(windows), strict=True):
            first = self._corners[side]
            labels = ((first.labels + 1e-5) * (larger.labels + 1e-5) ** larger.weight) ** _POOLING
            self._corners[side] = replace(first, labels=labels / labels.sum())

    def _read_corners(self, wanted: Sequence[tuple[Outline, int, Corner]]) -> None:
        windows = {
            (corner, slot % 2): corner_window(outline.quad, slot)
            for outline, slot, corner in wanted
            if (corner, slot % 2) not in self._corners
        }
        read = self._recut(self._predict(list(windows.values())))
        self._corners.update(zip(windows, read, strict=True))
        if self._deck == "standard":
            self._magnify(list(windows))

    def _read_faces(self, outlines: Sequence[Outline]) -> None:
        # In a fan, the place of a card with two corners showing is mostly its neighbour's face.
        least = 3 if self._deck == "standard" else 1
        wanted = [o for o in outlines if len(o.found) >= least and _sides(o) not in self._faces]
        read = self._recut(self._predict([face_window(outline.quad) for outline in wanted]))
        self._faces.update((_sides(o), (o, face)) for o, face in zip(wanted, read, strict=True))

    def _read(self, outlines: Sequence[Outline], faces: bool = True) -> None:
        """The likeliest index of each, then its other leading ones, then all."""
        self._read_faces(outlines if faces else ())
        self._read_corners(
            [(o, *max(o.found, key=lambda found: found[1].heat - found[0] % 2)) for o in outlines]
        )
        for everything in (False, True):
            outlines = [outline for outline in outlines if not self._settled(outline)]
            self._read_corners(
                [
                    (o, slot, corner)
                    for o in outlines
                    for slot, corner in o.found
                    if everything or slot % 2 == 0 or len(o.found) < 4
                ]
            )

    def _settled(self, outline: Outline) -> bool:
        if len(outline.found) < 4 or (card := self._evidence(outline)).face is None:
            return False
        *_, second, first = sorted(
            read.weight * read.labels[card.best] for read in card.predictions
        )
        return bool(first > _CLEAR and second > _SECONDED and card.dissent < _DISSENT)

    def _reads(self, outline: Outline) -> bool:
        """A blank corner passes for a joker's, so a joker is no proof."""
        card = self._evidence(outline)
        real = fmean(read.real for read in card.corners) > _REAL
        labelled = real and DECKS[self._deck][card.best] != JOKER
        return labelled or card.kind is Kind.BACK or self._settled(outline)

    def _try_sideways(self, outlines: Sequence[Outline]) -> None:
        """At a steep angle the locator may take a card's long edges for its short ones."""
        firm = (o for o in outlines if max(corner.heat for _, corner in o.found) > FIRM)
        self._read([outline.sideways() for outline in firm if not self._reads(outline)], False)

    def _in_line(self, outlines: Sequence[Outline]) -> list[Outline]:
        """In a fan the locator may give a corner the edges of another card. If it cannot be read,
        it is tried as its neighbour lies."""
        found = [(outline, corner) for outline in outlines for _, corner in outline.found]
        leading = (corner for o in outlines for slot, corner in o.found if slot % 2 == 0)
        clear = [corner for corner in leading if self._clarity(corner) > _EASY]
        tries = {}
        for outline, corner in found:
            lost = (
                len(outline.found) == 1 and corner.heat > FIRM and self._clarity(corner) < _LEGIBLE
            )
            near = min(clear if lost else (), key=lambda c: abs(c.tip - corner.tip), default=None)
            if near and abs(near.tip - corner.tip) < _IN_A_FAN * near.short:
                tries[outline] = Outline.lone(replace(near, tip=corner.tip, heat=corner.heat), 0)
        self._read(list(tries.values()), faces=False)
        better = {o: new for o, new in tries.items() if self._clarity(new.found[0][1]) > _SECONDED}
        return [better.get(outline, outline) for outline in outlines]

    def _clarity(self, corner: Corner) -> float:
        return read.clarity if (read := self._best(corner)) else 0

    def _right_way_round(self, outlines: Sequence[Outline]) -> list[Outline]:
        """Where the corners of a card plainly read better sideways, they outvote its lengths."""

        def score(outline: Outline) -> float:
            return fmean(map(_upright, self._evidence(outline).corners))

        others = {o: o.sideways() for o in outlines if len(o.found) > 1 and not self._reads(o)}
        self._read(list(others.values()))
        return [
            others[o] if o in others and score(others[o]) > score(o) + _SIDEWAYS_LEAD else o
            for o in outlines
        ]

    def _rejoined(self, outlines: Sequence[Outline]) -> list[Outline]:
        """Without the faint corners that the reader refutes, and knowing the labels."""

        def refuted(corner: Corner) -> bool:
            read = self._best(corner)
            return read is not None and read.real < _UNREAL and corner.heat < FIRM

        joined = self._join([c for outline in outlines for _, c in outline.found if not refuted(c)])
        self._read(joined)
        return joined

    def _best(self, corner: Corner) -> Prediction | None:
        sides = (self._corners.get((corner, side)) for side in (0, 1))
        return max(filter(None, sides), key=_upright, default=None)

    def _leads(self, corner: Corner) -> float:
        first, second = (self._corners.get((corner, side)) for side in (0, 1))
        if first is None or second is None:
            return corner.leads
        leads = min(max(corner.leads, -_MOST_LEADS), _MOST_LEADS)
        return leads + _upright(first) - _upright(second)

    def _agreement(self, corners: Sequence[Corner]) -> Floats:
        """For each two corners, the log odds from their labels that they are one card's."""
        agreement = np.zeros((len(corners), len(corners)))
        read = {place: best for place, c in enumerate(corners) if (best := self._best(c))}
        if read:
            labels = np.array([each.labels for each in read.values()])
            weights = np.array([each.weight for each in read.values()])
            both = np.outer(weights, weights) * (1 - _MISREAD)
            odds = both * (labels @ labels.T) * labels.shape[1] + 1 - both
            agreement[np.ix_(list(read), list(read))] = np.minimum(np.log(odds), _MOST_AGREEMENT)
        return agreement

    def _join(self, corners: Sequence[Corner]) -> list[Outline]:
        leads = np.array([self._leads(corner) for corner in corners])
        outlines = join(corners, leads, self._agreement(corners))
        # A face that was read keeps the outline it was read with, and so its way up.
        return [self._faces.get(_sides(outline), (outline,))[0] for outline in outlines]

    def _evidence(self, outline: Outline) -> Evidence:
        sightings = tuple((c, self._corners.get((c, slot % 2))) for slot, c in outline.found)
        _, face = self._faces.get(_sides(outline), (outline, None))
        key = (outline, sightings, face)
        if key not in self._pooled:
            self._pooled[key] = Evidence(outline, sightings, face, self._deck)
        return self._pooled[key]
