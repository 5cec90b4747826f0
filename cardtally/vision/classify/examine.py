"""From corners to evidence of cards: join, read, and join the rest again knowing their labels."""

from collections.abc import Sequence
from itertools import compress
from statistics import fmean

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.deck import CABO, DECKS, STANDARD, Deck
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.vision.classify.crops import corner_window, face_window
from cardtally.vision.classify.evidence import Evidence, log_odds
from cardtally.vision.classify.reader import Prediction, pooled, predict
from cardtally.vision.geometry import UNIT, on_card
from cardtally.vision.join import Outline, join
from cardtally.vision.locate.corners import FIRM_HEAT, Corner, Survey, distances
from cardtally.vision.locate.gaps import corners_in_gaps

_INDEX_CARD_PIXELS, _FACE_CARD_PIXELS = 100, 56
"""Decode enough that a card is this wide, in a deck that is read by its index or by its face."""
_CLEAR_SCORE, _MIN_SECOND_SCORE, _MAX_DISSENT = 0.97, 0.8, 0.2
"""A whole card is settled by one clear prediction, a second that agrees, and no dissent."""
_MIN_REREAD_WEIGHT = 0.15
_MAGNIFIED = (UNIT * 0.8 + (0.04, 0.03), UNIT * 0.8 + (0.16, 0.03))
"""Of the crop of a top left and of a top right index."""
_WIDENED = UNIT * (1.17, 1.16) - (0.05, 0.04)
_MIN_INDEX_WEIGHT, _MIN_GAP_CLARITY = 0.6, 0.45
_UPRIGHT_REAL, _REFUTED_REAL = 0.93, 0.2
_UNDECIDED_LEADS = 1.0
"""Below these log odds, the locator does not know which way a corner's card lies."""
_MAX_LEADS, _MAX_AGREEMENT = 2.0, 3.5
"""Log odds that the locator's word on a corner, and two equal labels, may count for."""
_MISREAD_RATE = 0.005
_DISAGREEMENT = 5
"""Two labels that differ count this many times. They must outweigh a pose that fits, which counts
once for each of the card's other corners."""
_CROWDED = 0.45
"""In card widths. With another this close, a corner may be the next card's, and must be read."""
_CARDS_TO_GUESS_FROM, _MAX_CARDS_TO_GUESS_FROM = 8, 32
_Side = tuple[Corner, int]
"""A corner taken as a top left (0) or a top right one (1)."""


def _sides(outline: Outline) -> frozenset[_Side]:
    return frozenset((corner, slot % 2) for slot, corner in outline.found)


def _index_window(outline: Outline, slot: int, corner: Corner) -> Points:
    """A partly hidden card's corners may be wrongly joined, so each goes by its own pose."""
    whole = len(outline.found) == 4
    return corner_window((outline if whole else Outline.lone(corner, slot)).quad, slot)


def _orientation_score(read: Prediction) -> float:
    return log_odds(read.real, 4) + 2 * read.clarity


class CropReader:
    """Reads each crop of one view once. A `quick` one takes the first answer that it gets."""

    def __init__(self, reader: Network, survey: Survey, deck: Deck, quick: bool = False) -> None:
        self._reader, self._view, self._deck, self.quick = reader, survey.view, deck, quick
        pixels = _INDEX_CARD_PIXELS if deck.suited else _FACE_CARD_PIXELS
        self._longest = pixels / (survey.card_width or 1)
        close = distances(survey.corners, survey.corners) < _CROWDED
        self._crowded = set(compress(survey.corners, close.sum(axis=1) > 1))
        self._corners: dict[_Side, Prediction] = {}
        self._faces: dict[frozenset[_Side], tuple[Outline, Prediction]] = {}
        self._pooled: dict[object, Evidence] = {}

    def _predict(self, windows: Sequence[Points], closer: Sequence[Points]) -> list[Prediction]:
        """A hard crop is read again at two scales, from where the reader would have it.

        `closer` is the part of each crop that the closer of the two takes.
        """
        reads = predict(self._reader, self._view, windows, self._deck, self._longest)
        if self.quick or not self._deck.art:
            return reads
        hard = [
            place
            for place, read in enumerate(reads)
            if read.weight > _MIN_REREAD_WEIGHT and read.clarity < _CLEAR_SCORE
        ]
        again = [on_card(reads[at].better_window, p) for at in hard for p in (closer[at], _WIDENED)]
        more = predict(self._reader, self._view, again, self._deck, self._longest)
        for place, *others in zip(hard, more[::2], more[1::2], strict=True):
            reads[place] = pooled(reads[place], others)
        return reads

    def _read_corners(self, wanted: Sequence[tuple[Outline, int, Corner]]) -> None:
        windows = {
            (corner, slot % 2): _index_window(outline, slot, corner)
            for outline, slot, corner in wanted
            if (corner, slot % 2) not in self._corners
        }
        closer = [_MAGNIFIED[side] if self._deck.suited else UNIT for _, side in windows]
        self._corners.update(zip(windows, self._predict([*windows.values()], closer), strict=True))

    def read(self, outlines: Sequence[Outline]) -> None:
        """Each face and its likeliest index, and then the other indices where those disagree."""
        # In a fan, the place of a card with two corners showing is mostly its neighbour's face.
        least = 3 if self._deck.suited else 1
        new = [o for o in outlines if len(o.found) >= least and _sides(o) not in self._faces]
        faces = self._predict([face_window(outline.quad) for outline in new], [UNIT] * len(new))
        self._faces.update((_sides(o), (o, face)) for o, face in zip(new, faces, strict=True))
        if self.quick and not self._deck.suited:
            plain = {o for o, face in self._faces.values() if face.clarity > _CLEAR_SCORE}
            outlines = [o for o in outlines if o not in plain or len(o.found) < 3]
        self._read_corners(
            [(o, *max(o.found, key=lambda found: found[1].heat - found[0] % 2)) for o in outlines]
        )
        for sides in () if self.quick else ((0,), (0, 1)):
            outlines = [outline for outline in outlines if not self.settled(outline)]
            self._read_corners([(o, s, c) for o in outlines for s, c in o.found if s % 2 in sides])

    def evidence(self, outline: Outline) -> Evidence:
        sightings = tuple((c, self._corners.get((c, slot % 2))) for slot, c in outline.found)
        # A face keeps the outline that it was read with, and so its way up.
        first, face = self._faces.get(_sides(outline), (outline, None))
        if first != outline:
            return self.evidence(first)
        if (key := (outline, sightings, face)) not in self._pooled:
            self._pooled[key] = Evidence(outline, sightings, face, self._deck)
        return self._pooled[key]

    def settled(self, outline: Outline) -> bool:
        if len(outline.found) < 4 or (card := self.evidence(outline)).face is None:
            return False
        if any(c in self._crowded and read is None for c, read in card.sightings[::2]):
            return False
        *_, second, first = sorted(r.weight * r.labels[card.best] for r in card.predictions)
        return bool(
            first > _CLEAR_SCORE and second > _MIN_SECOND_SCORE and card.dissent < _MAX_DISSENT
        )

    def shows_an_index(self, corner: Corner) -> bool:
        read = self._corners.get((corner, 0))
        return read is not None and read.weight > _MIN_INDEX_WEIGHT

    def best(self, corner: Corner) -> Prediction | None:
        sides = (self._corners.get((corner, side)) for side in (0, 1))
        return max(filter(None, sides), key=_orientation_score, default=None)

    def leads(self, corner: Corner) -> float:
        """As `Corner.leads`, knowing how the corner reads either way."""
        first, second = (self._corners.get((corner, side)) for side in (0, 1))
        if first is None or second is None:
            return corner.leads
        leads = min(max(corner.leads, -_MAX_LEADS), _MAX_LEADS)
        return leads + _orientation_score(first) - _orientation_score(second)


def _agreement(reads: Sequence[Prediction | None]) -> Floats:
    """For each two corners, the log odds from their labels that they are one card's."""
    agreement = np.zeros((len(reads), len(reads)))
    if known := {place: read for place, read in enumerate(reads) if read}:
        labels = np.array([each.labels for each in known.values()])
        weights = np.array([each.weight for each in known.values()])
        both = np.outer(weights, weights) * (1 - _MISREAD_RATE)
        odds = both * (labels @ labels.T) * labels.shape[1] + 1 - both
        links = np.log(odds) * np.where(odds < 1, _DISAGREEMENT, 1)
        agreement[np.ix_(list(known), list(known))] = np.minimum(links, _MAX_AGREEMENT)
    return agreement


def _join_and_read(crops: CropReader, corners: Sequence[Corner]) -> list[Outline]:
    leads = np.array([crops.leads(corner) for corner in corners])
    outlines = join(corners, leads, _agreement([crops.best(corner) for corner in corners]))
    crops.read(outlines)
    return outlines


def _oriented(crops: CropReader, outlines: Sequence[Outline]) -> list[Outline]:
    """At a steep angle the locator may take a card's long edges for its short ones."""

    def score(outline: Outline) -> float:
        return fmean(map(_orientation_score, crops.evidence(outline).corners))

    others = {
        outline: outline.sideways()
        for outline in outlines
        if fmean(read.real for read in crops.evidence(outline).corners) < _UPRIGHT_REAL
        and any(c.heat > FIRM_HEAT or abs(c.leads) < _UNDECIDED_LEADS for _, c in outline.found)
    }
    crops.read(list(others.values()))
    return [others[o] if o in others and score(others[o]) > score(o) + 1 else o for o in outlines]


def _in_gaps(crops: CropReader, outlines: Sequence[Outline]) -> list[Outline]:
    """Cards that the locator passed over, and whose index the reader can make out."""
    indices = [
        corner
        for outline in outlines
        for slot, corner in outline.found
        if slot % 2 == 0 and (crops.settled(outline) or crops.shows_an_index(corner))
    ]
    lone = [Outline.lone(corner, 0) for corner in corners_in_gaps(indices)]
    crops.read(lone)
    return [outline for outline in lone if crops.evidence(outline).index.clarity > _MIN_GAP_CLARITY]


def examine(crops: CropReader, corners: Sequence[Corner]) -> list[Evidence]:
    def refuted(corner: Corner) -> bool:
        read = crops.best(corner)
        return read is not None and read.real < _REFUTED_REAL and corner.heat < FIRM_HEAT

    outlines = _join_and_read(crops, corners)
    if crops.quick:
        return [crops.evidence(outline) for outline in outlines]
    settled = [outline for outline in outlines if crops.settled(outline)]
    rest = _oriented(crops, [outline for outline in outlines if not crops.settled(outline)])
    left = [corner for outline in rest for _, corner in outline.found if not refuted(corner)]
    rejoined = _oriented(crops, _join_and_read(crops, left))
    outlines = [*settled, *rejoined]
    return [crops.evidence(outline) for outline in (*outlines, *_in_gaps(crops, outlines))]


def guess_deck(reader: Network, survey: Survey) -> Deck:
    """The built-in deck whose art the plainest cards show. Unknown art is read for its numerals."""
    corners = survey.corners
    outlines = join(corners, np.array([c.leads for c in corners]), np.zeros((len(corners),) * 2))
    votes = np.zeros(len(spec.Kind))
    for start in range(0, min(len(outlines), _MAX_CARDS_TO_GUESS_FROM), _CARDS_TO_GUESS_FROM):
        plainest = outlines[start : start + _CARDS_TO_GUESS_FROM]
        windows = [corner_window(o.quad, o.found[0][0]) for o in plainest]
        windows += [face_window(o.quad) for o in plainest if len(o.found) == 4]
        reads = predict(reader, survey.view, windows, STANDARD, 1)
        votes += sum(read.kinds * read.legible for read in reads)
        if votes[spec.Kind.BACK + 1 :].sum() > 0.5:  # else all of those lie face down
            break
    best = max(DECKS.values(), key=lambda deck: votes[spec.kind_of(deck)])
    return CABO if votes[spec.Kind.OTHER] > 3 * votes[spec.kind_of(best)] else best
