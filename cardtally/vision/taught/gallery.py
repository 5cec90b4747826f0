"""A taught deck's examples, and which of them a card shows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.deck import Deck
from cardtally.labels import BACK
from cardtally.models import spec
from cardtally.notes import Note
from cardtally.vision.geometry import card_width, turned
from cardtally.vision.imaging import View
from cardtally.vision.taught.alignment import aligned
from cardtally.vision.taught.choice import Choice, Picture, choose, nearest
from cardtally.vision.taught.description import CELLS, Description, describe
from cardtally.vision.taught.fit import Fit

MIN_ODDS, CLEAR_ODDS = 0.0, 2.5
"""Log odds that a card is of this deck: for a match at all, and for one that needs no review."""
_MAX_ODDS_BEHIND = 5.0
"""An example that trails the likest by more, and does not match at all, is not compared."""
_COMPARED, _COMPARED_OF_A_LABEL = 16, 4
_LINED_UP, _MIN_PLAIN_LEAD = 4, 0.8
"""A card is lined up with its two nearest labels, and with others that trail by less than this."""
_MIN_GAIN, _GOOD_ODDS = 1.0, 7.0
_INDEX_CELLS = (CELLS[:, 0] < 0.34) & (CELLS[:, 1] < 0.38)


@dataclass(frozen=True, eq=False)
class Sighting:
    """How much an outline looks like each example."""

    quad: Points
    """From the top left of the likest example."""
    shown: Floats
    """For each cell, whether it is uncovered."""
    each_way: Floats
    """For each example, the log odds of the same art: as `quad` stands, and upside down."""
    features: Floats | None
    """None if the card was looked at upside down."""

    @property
    def odds(self) -> float:
        return float(self.each_way.max())


@dataclass(frozen=True, eq=False)
class Match:
    choice: Choice
    odds: float
    """The log odds that the card is of this deck."""
    quad: Points
    suspect: bool = False
    """The nearest example may be labelled wrongly."""
    lacks: Note | None = None
    """Says which cards the deck lacks, unless it is whole."""
    anew: bool = False
    """The reader saw another outline of the card, so what it read means nothing."""


class Gallery:
    def __init__(
        self,
        pictures: Sequence[Picture],
        deck: Deck,
        lacks: Note | None,
        fit: Fit,
        keep: Callable[[Fit], None] | None = None,
    ) -> None:
        """`pictures` are the oldest first. `keep` is called when `fit` has been completed."""
        self.pictures, self.lacks, self.fit, self._keep = pictures, lacks, fit, keep
        self._taught_labels = {each.label for each in pictures if not each.corrected}
        self._complete = bool(deck.art) and self._taught_labels >= set(deck.labels)

    def __len__(self) -> int:
        return len(self.pictures)

    def prepare(self, most: int | None = None) -> float:
        """Fit up to `most` more examples, and give the share that is done."""
        opened = {each.key: each.open for each in self.pictures}
        keys = list(opened)
        if not self.fit.covers(keys):
            self.fit.advance(opened, most)
            if self._keep and self.fit.covers(keys):
                self._keep(self.fit)
        return 1 - len(self.fit.pending(keys)) / len(keys)

    @cached_property
    def _known(self) -> tuple[Floats, Floats, Floats]:
        """Vectors as cells x length x faces, weights as faces x cells, and each example's mean."""
        self.prepare()
        fitted = [self.fit.examples[each.key] for each in self.pictures]
        vectors = np.concatenate([each.vectors for each in fitted]).transpose(1, 2, 0)
        weights = np.array([each.weights for each in fitted], np.float32)
        weights[[not each.whole for each in self.pictures]] *= [_INDEX_CELLS, _INDEX_CELLS[::-1]]
        means = np.array([each.mean for each in fitted])
        return vectors.astype(np.float32, order="C"), weights.reshape(-1, len(CELLS)), means

    def _odds(self, vectors: Floats, weights: Floats) -> Floats:
        """For one face: of each example, upright and upside down."""
        known, known_weights, _ = self._known
        cosines = (vectors[:, None] @ known)[:, 0].T
        return np.asarray(spec.match_odds(cosines, known_weights * weights)).reshape(-1, 2)

    def odds_of(self, picture: Picture) -> Floats:
        """Of the same art as each example, whichever way up matches better."""
        vectors, weights, _ = self._known
        face = 2 * self.pictures.index(picture)
        return np.asarray(self._odds(vectors[..., face], weights[face]).max(axis=1))

    def _unlike(self, first: int, second: int) -> bool:
        """They do not match, or the first is clearly more like a picture of another label."""
        odds, label = self.odds_of(self.pictures[first]), self.pictures[first].label
        others = odds[[each.label != label for each in self.pictures]]
        return bool(odds[second] < max(CLEAR_ODDS, others.max(initial=0) - _MIN_GAIN))

    @cached_property
    def suspects(self) -> set[Picture]:
        """Unlike pictures with one label, in a deck where that is the exception."""
        by_label = defaultdict(list)
        for place, picture in enumerate(self.pictures):
            if not picture.corrected and picture.label != BACK:
                by_label[picture.label].append(place)
        pairs = [places for places in by_label.values() if len(places) == 2]
        if self._complete or sum(len(p) > 1 for p in by_label.values()) > len(by_label) / 4:
            return set()
        unlike = [(a, b) for a, b in pairs if self._unlike(a, b) or self._unlike(b, a)]
        found = (self.pictures[place] for pair in unlike for place in pair)
        return {each for each in found if not each.checked}

    def _describe(self, view: View, quads: Sequence[Points]) -> Description:
        longest = 0.7 * spec.EMBEDDER_CROP[0] / card_width(quads)
        return describe(self.fit.embedder, view.cut(quads, spec.EMBEDDER_CROP, longest))

    def look(self, view: View, quads: Sequence[Points], shown: Sequence[Floats]) -> list[Sighting]:
        if not quads:
            return []
        seen = []
        faces = zip(quads, shown, *self._describe(view, quads), strict=True)
        for quad, cells, vectors, weights, features in faces:
            odds = self._odds(vectors, weights * cells)
            if odds[:, 0].max() >= odds[:, 1].max():
                seen.append(Sighting(quad, cells, odds, features))
            else:
                seen.append(Sighting(turned(quad, 2), cells[::-1], odds[:, ::-1], None))
        return seen

    def likest(self, seen: Sighting) -> Picture:
        return self.pictures[int(seen.each_way[:, 0].argmax())]

    def unmistakable(self, seen: Sighting) -> bool:
        """It matches well, and no other label at all."""
        matching = np.flatnonzero(seen.each_way.max(axis=1) > MIN_ODDS).tolist()
        return seen.odds > _GOOD_ODDS and len({self.pictures[at].label for at in matching}) == 1

    def _shortlist(self, odds: Floats) -> list[int]:
        """Oldest first. Many examples of one card must not crowd out its look-alike."""
        counts, places = Counter[tuple[str, bool]](), []
        for place in np.argsort(-odds, kind="stable").tolist():
            kind = (self.pictures[place].label, self.pictures[place].corrected)
            counts[kind] += 1
            if counts[kind] <= _COMPARED_OF_A_LABEL:
                places.append(place)
            if len(places) == _COMPARED:
                break
        least = min(MIN_ODDS, odds.max() - _MAX_ODDS_BEHIND)
        places = sorted(place for place in places if odds[place] > least)
        if any(self.pictures[at].corrected and odds[at] >= CLEAR_ODDS for at in places):
            return [place for place in places if self.pictures[place] not in self.suspects]
        return places

    def _differences(
        self, view: View, seen: Sighting, places: list[int], lined_up: bool = False
    ) -> Floats:
        """Of the card from these examples, each the way up that fits it."""
        upright, upside_down = seen.each_way[places].T
        turns = (2 * (upside_down > np.maximum(upright + _MIN_GAIN, MIN_ODDS))).tolist()
        if lined_up:
            quads = [
                aligned(view, turned(seen.quad, turn), self.pictures[place])
                for place, turn in zip(places, turns, strict=True)
            ]
            return self._describe(view, quads).features - self._known[2][places]
        faces = {} if seen.features is None else {0: seen.features}
        for turn in set(turns) - faces.keys():
            faces[turn] = self._describe(view, [turned(seen.quad, turn)]).features[0]
        return np.asarray(np.array([faces[turn] for turn in turns]) - self._known[2][places])

    def _leads(self, view: View, seen: Sighting, places: list[int]) -> Floats:
        """By the cells that show both in the card and in the examples that match it."""
        pictures, shown = [self.pictures[place] for place in places], seen.shown
        if not all(self.pictures[at].whole for at in places if seen.each_way[at].max() > MIN_ODDS):
            shown = shown * _INDEX_CELLS
        differences = self._differences(view, seen, places) * shown[:, None].astype(np.float32)
        leads = self.fit.leads(differences)
        best = nearest(pictures, leads, range(len(places)))
        ranked = np.argsort(leads[best], kind="stable").tolist()
        rivals = [at for at in ranked if pictures[at].label != pictures[best].label]
        further = (at for at in rivals[1:] if leads[best, at] < _MIN_PLAIN_LEAD)
        close = [best, *rivals[:1], *further][:_LINED_UP]
        if len(close) == 1 or not shown.all():
            return leads
        # Each example was cut a little differently, which must not decide between look-alikes.
        differences[close] = self._differences(view, seen, [places[at] for at in close], True)
        return self.fit.leads(differences)

    def identify(self, view: View, seen: Sighting) -> Match:
        """The embedder picks the examples of like art, and the deck's fit chooses among them."""
        odds = seen.each_way.max(axis=1)
        places = self._shortlist(odds)
        pictures = [self.pictures[place] for place in places]
        choice = choose(pictures, self._leads(view, seen, places), self._taught_labels)
        own = [place for place in places if self.pictures[place].label == choice.label]
        likest = max(own, key=odds.__getitem__)
        suspect = self.pictures[likest] in self.suspects
        return Match(choice, float(odds[likest]), seen.quad, suspect, self.lacks)
