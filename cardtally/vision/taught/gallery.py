"""A taught deck's examples as vectors, and the nearest of them to a card."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.deck import Deck
from cardtally.labels import BACK
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.notes import Note, note
from cardtally.vision.classify.crops import corner_window, face_window, reader_input
from cardtally.vision.classify.reader import predict
from cardtally.vision.filters import sigmoid
from cardtally.vision.geometry import turned
from cardtally.vision.imaging import Photo, View

CLEAR_NUMERAL = 0.88
MIN_ODDS, CLEAR_ODDS = 0.0, 2.5
"""Log odds of the same print: of a match at all, and of one that needs no review."""
_CLEAR_ODDS_IF_INCOMPLETE = (3.5, 9.6)
_MARGIN, _MIN_LEAD, _MANY = 2.5, 4.5, 15
_USUAL = 0.95
"""The share of untaught cards that a margin is counted from."""
_KIN_MARGIN, _SAME_PRINT_ODDS = 5.0, 10.5
_MAX_TWIN_ODDS = 9.0
"""A closer match is seldom a card with the same art and another numeral."""
_MAX_ODDS_BEHIND = 2.0
"""An example that trails the best one by more than this has no vote."""
_ODD_WEIGHT = 0.4
"""So little that only a clear numeral makes an odd picture's label sure."""
_ROWS, _COLUMNS = spec.EMBEDDER_GRID
CELLS = ((np.indices((_COLUMNS, _ROWS)).T + 0.5) / (_COLUMNS, _ROWS)).reshape(-1, 2)
"""The middle of each of the embedder's cells, in fractions of the card."""
_INDEX_CELLS = (CELLS[:, 0] < 0.34) & (CELLS[:, 1] < 0.38)
_BATCH, _SAMPLES = 8, 120


class Embeddings(NamedTuple):
    vectors: Floats
    """Faces x cells x length, each of length 1."""
    weights: Floats
    """Faces x cells."""


def embed(embedder: Network, view: View, quads: Sequence[Points], longest: float) -> Embeddings:
    batches = (quads[start : start + _BATCH] for start in range(0, len(quads), _BATCH))
    maps = [embedder(reader_input(view.cut(b, spec.EMBEDDER_CROP, longest))) for b in batches]
    cells = np.concatenate(maps).reshape(len(quads), spec.EMBEDDER_CHANNELS, -1).transpose(0, 2, 1)
    vectors = cells[..., 1:] / (np.linalg.norm(cells[..., 1:], axis=2, keepdims=True) + 1e-6)
    return Embeddings(vectors, sigmoid(cells[..., 0]))


@dataclass(eq=False)
class Picture:
    """One example. It is decoded once, and only its vectors stay in memory."""

    id: str
    label: str
    corrected: bool
    whole: bool
    open: Callable[[], Photo]
    _embedded: Embeddings | None = field(default=None, repr=False)

    def embedded(self, embedder: Network) -> Embeddings:
        """Upright and upside down."""
        if self._embedded is None:
            view = View(self.open())
            vectors, weights = embed(embedder, view, [view.frame, turned(view.frame, 2)], 1000)
            shown = np.array([_INDEX_CELLS, _INDEX_CELLS[::-1]]) | self.whole
            self._embedded = Embeddings(vectors, weights * shown)
        return self._embedded


class Vote(NamedTuple):
    label: str
    corrected: bool
    weight: float
    """A correction may be a slip of the finger, and an odd picture may be labelled wrongly."""


@dataclass(frozen=True, eq=False)
class Match:
    examples: list[Vote]
    """Corrections first, the newest leading; then the others, the nearest leading."""
    odds: float
    runners_up: list[str]
    quad: Points
    """From the top left of the nearest example."""
    clear: bool
    """No card that was left untaught would match so well."""
    anew: bool = False
    """The reader saw another outline of the card, so its numeral means nothing."""
    untaught: frozenset[str] = frozenset()
    """The labels with no example that it might have instead."""


class Gallery:
    def __init__(self, pictures: Sequence[Picture], deck: Deck, embedder: Network) -> None:
        self.pictures, self._deck, self._embedder = pictures, deck, embedder
        self._labels = np.array([each.label for each in pictures])
        self._untaught_labels = frozenset(deck.labels) - {each.label for each in pictures}

    def __len__(self) -> int:
        return len(self.pictures)

    @cached_property
    def _known(self) -> tuple[Floats, Floats]:
        """Vectors as cells x length x faces, and weights as faces x cells."""
        vectors, weights = zip(*(each.embedded(self._embedder) for each in self.pictures))  # noqa: B905
        return np.concatenate(vectors).transpose(1, 2, 0).copy(), np.concatenate(weights)

    def _odds(self, vectors: Floats, weights: Floats) -> Floats:
        """For one face: of each example, upright and upside down."""
        known, known_weights = self._known
        cosines = (vectors[:, None] @ known)[:, 0].T
        return np.asarray(spec.match_odds(cosines, known_weights * weights)).reshape(-1, 2)

    def _example_odds(self, picture: Picture) -> Floats:
        """For one example: of each example, whichever way up matches better."""
        vectors, weights = picture.embedded(self._embedder)
        return np.asarray(self._odds(vectors[0], weights[0]).max(axis=1))

    def _alike(self, picture: Picture, least: float) -> list[Picture]:
        odds = self._example_odds(picture)
        alike = (each for each, own in zip(self.pictures, odds, strict=True) if own > least)
        return list(dict.fromkeys((picture, *alike)))

    @cached_property
    def _complete(self) -> bool:
        taught = {each.label for each in self.pictures if not each.corrected}
        return bool(self._deck.art) and set(self._deck.labels) <= taught

    def _left_out(self, picture: Picture) -> Floats:
        """Its odds with each example of another label: how it would match if it were untaught."""
        return np.where(self._labels == picture.label, -np.inf, self._example_odds(picture))

    @cached_property
    def _untaught(self) -> Floats:
        """For each example that is left out: the best odds, and their lead."""
        each = map(self._left_out, self.pictures[:_SAMPLES])
        return np.array([(MIN_ODDS, 0), *((max(o.max(), MIN_ODDS), self._lead(o)) for o in each)])

    def _lead(self, odds: Floats) -> float:
        """Of the best label over the next. No match at all counts as the least odds."""
        rivals = odds[self._labels != self._labels[odds.argmax()]]
        return float(max(odds.max(), MIN_ODDS) - rivals.max(initial=MIN_ODDS))

    @cached_property
    def _clear_odds(self) -> float:
        """Where different cards look alike, one that was left untaught may match as well."""
        usual = np.quantile(self._untaught[:, 0], _USUAL)
        return float(np.clip(usual + _MARGIN, *_CLEAR_ODDS_IF_INCOMPLETE))

    def _clear(self, odds: Floats) -> bool:
        """An example with look-alikes may have an untaught one, which blur brings closer still.

        Among many that look alike, such a card would match several about equally.
        """
        if self._complete:
            return bool(odds.max() >= CLEAR_ODDS)
        kin = self._left_out(self.pictures[int(odds.argmax())]).max()
        if odds.max() >= max(self._clear_odds, min(kin + _KIN_MARGIN, _SAME_PRINT_ODDS)):
            return True
        least_lead = max(np.quantile(self._untaught[:, 1], _USUAL) + _MARGIN, _MIN_LEAD)
        return bool(kin > CLEAR_ODDS and len(self) >= _MANY and self._lead(odds) >= least_lead)

    @cached_property
    def _odd_ones(self) -> set[Picture]:
        """Pictures that share their label with another print, where few do and a value may lack."""
        taught = [each for each in self.pictures if not each.corrected and each.label != BACK]
        counts = Counter(each.label for each in taught)
        if self._complete:
            return set()
        odd = {
            each
            for each in taught
            if counts[each.label] > 1
            and [e.label for e in self._alike(each, self._clear_odds)].count(each.label) < 2
        }
        return odd if len({each.label for each in odd}) <= max(1, len(counts) // 4) else set()

    def _vote(self, picture: Picture) -> Vote:
        weight = _ODD_WEIGHT if picture in self._odd_ones else 1
        return Vote(picture.label, picture.corrected, 0.5 if picture.corrected else weight)

    def nearest(self, vectors: Floats, weights: Floats, quad: Points) -> Match | None:
        """None if it is none of these."""
        both_ways = self._odds(vectors, weights)
        odds = both_ways.max(axis=1)
        order = np.argsort(-odds, kind="stable").tolist()
        if (best := float(odds[order[0]])) <= MIN_ODDS:
            return None
        near = [at for at in order if odds[at] > best - _MAX_ODDS_BEHIND]
        # A correction holds wherever it plainly matches, even if a wrong picture matches better.
        corrected = [at for at in order if self.pictures[at].corrected]
        newest = sorted(
            (at for at in corrected if at in near or odds[at] > self._clear_odds), reverse=True
        )
        voters = (self.pictures[at] for at in dict.fromkeys((*newest, *near)))
        return Match(
            [self._vote(each) for each in voters],
            best,
            list(dict.fromkeys(self.pictures[at].label for at in order[:20])),
            turned(quad, 2 * int(both_ways[order[0]].argmax())),
            self._clear(odds),
            untaught=self._untaught_labels if best < _MAX_TWIN_ODDS else frozenset(),
        )

    def contradictions(self, reader: Network) -> dict[str, Note]:
        """By the id of each taught picture that may be labelled wrongly, the reason."""
        found, readable = {}, spec.readable(self._deck)
        for picture in (
            each for each in self.pictures if not each.corrected and each.label != BACK
        ):
            view = View(picture.open())
            windows = [corner_window(view.frame, corner) for corner in range(1 + picture.whole)]
            windows += [face_window(view.frame)] * picture.whole
            reads = predict(reader, view, windows, self._deck, 1000)
            numerals = {readable[r.labels.argmax()] for r in reads if r.clarity > CLEAR_NUMERAL}
            rivals = [e.label for e in self._alike(picture, CLEAR_ODDS) if e.label != picture.label]
            if picture.label in numerals:
                continue
            if rivals:
                found[picture.id] = note("same_picture", card=rivals[0])
            elif numerals and picture.label in readable:
                found[picture.id] = note("reads_as", card=min(numerals))
            elif picture in self._odd_ones:
                found[picture.id] = note("two_pictures", card=picture.label)
        return found
