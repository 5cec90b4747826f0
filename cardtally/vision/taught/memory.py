"""Recognise a card by its likeness to pictures that a user gave.

Another copy of a card is the same print, so aligning and comparing pixels is enough, and needs
no training. Two cards may share all but a numeral, so rivals are compared where they differ.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.labels import BACK
from cardtally.vision.geometry import UNIT, mapping, on_card, project, turned
from cardtally.vision.imaging import Photo, View
from cardtally.vision.taught.likeness import Patch, aligned, misfit, worst_spot

_FACE = UNIT * (0.94, 0.96) + (0.03, 0.02)
_CORNER = UNIT * 0.27 + 0.015
_WORTH_ALIGNING, _NEAR_THE_BEST, _KINDRED = 0.35, 0.12, 0.6
"""Likeness of sketches: the least, how far it may trail the best, and of two with one art."""
_TWINS = 0.92
_ALIKE = {True: 0.72, False: 0.85}
"""Aligned pictures of one face, or of one corner, correlate at least this well."""
_ALIGNED_AGAIN = (0.4, 0.93)
_LABELS_TRIED, _MOST_VOTERS = 3, 5
_CLEAR_LEAD, _LEAD_OVER_A_TWIN = 0.3, 0.6
_NOISE, _SMALL_NUMERAL, _BLEMISH = 0.006, 0.016, 0.02
"""The worst spot of two pictures: of one print, with another small numeral, with a large one."""
_OPINION, _CLEAR = 0.6, 0.9


class Numeral(NamedTuple):
    """The reader's label for a card or an example, whatever its art."""

    label: str
    strength: float


@dataclass(frozen=True, eq=False)
class Template:
    """An example. Only its sketches stay in memory; the pixels are decoded when compared."""

    id: str
    label: str
    corrected: bool
    whole: bool
    open: Callable[[], Photo]
    _sketches: dict[bool, Floats] = field(default_factory=dict)

    def sketch(self, whole: bool) -> Floats:
        if whole not in self._sketches:
            self._sketches[whole] = _patch(self, whole).sketch
        return self._sketches[whole]


Numerals = Callable[[Template], Numeral]


@lru_cache(maxsize=64)
def _patch(template: Template, whole: bool) -> Patch:
    view = View(template.open())
    return Patch(view, (_FACE if whole else _CORNER) * view.extent)


@dataclass(frozen=True)
class _Difference:
    """How one example differs from another."""

    window: Points
    """The part of the second's picture that lies as the first does."""
    tiles: Floats

    @cached_property
    def telling(self) -> Floats:
        """For each tile, how much more than all over they differ there."""
        return np.asarray(np.maximum(self.tiles - np.percentile(self.tiles, 80), 0).ravel())

    @cached_property
    def spot(self) -> float:
        """Infinite for pictures that differ all over."""
        return worst_spot(self.tiles) if 1 - self.tiles.sum() / 2 > _ALIKE[True] else np.inf


@lru_cache(maxsize=2048)
def _difference(first: Template, second: Template, whole: bool) -> _Difference:
    own, other = _patch(first, whole), _patch(second, whole)
    laid = aligned(other, own, int((other.sketches(whole) @ own.sketch).argmax()))
    laid = aligned(laid, own)
    return _Difference(laid.window, misfit(laid, own))


@dataclass(frozen=True)
class Recollection:
    """The examples that a card looks like."""

    templates: list[Template]
    """All seem to show one print: corrections first, the newest leading, then the best match."""
    likeness: float
    differs: bool
    """It may be none of these: it differs sharply in one place, or shows another numeral."""
    rivals: list[str]
    """Labels of other prints that could not be ruled out."""
    ambiguous: bool
    """Another print has the same label while a value has none, so one may be labelled wrongly."""
    other_labels: frozenset[str]
    """Those that the deck's other prints were taught as."""
    quad: Points
    """Where the card lies if it is aligned with its example."""


@dataclass(frozen=True, eq=False)
class _Match:
    template: Template
    whole: bool
    seen: Patch
    """Aligned with the example."""

    @cached_property
    def tiles(self) -> Floats:
        return misfit(self.seen, _patch(self.template, self.whole))

    @cached_property
    def likeness(self) -> float:
        return 1 - float(self.tiles.sum()) / 2

    def closer(self) -> "_Match":
        if not _ALIGNED_AGAIN[0] < self.likeness < _ALIGNED_AGAIN[1]:
            return self
        again = _Match(
            self.template, self.whole, aligned(self.seen, _patch(self.template, self.whole))
        )
        return again if again.likeness > self.likeness else self

    def lead_over(self, rival: Template) -> float:
        """About 1 if the card is this example and -1 if the rival, judged where those differ."""
        apart = _difference(self.template, rival, self.whole)
        gain = misfit(self.seen, _laid(self.template, rival, self.whole)) - self.tiles
        return float(apart.telling @ gain.ravel() / (apart.telling @ apart.telling + 1e-6))

    def rules_out(self, rival: Template, lead: float) -> bool:
        """Between examples that hardly differ, a small lead may come from how each was framed."""
        twin = _difference(self.template, rival, self.whole).spot < _NOISE
        return lead >= (_LEAD_OVER_A_TWIN if twin else _CLEAR_LEAD)

    def as_match_of(self, rival: Template) -> "_Match":
        """Aligned by way of this match's example, where no shadow is in the way."""
        to_seen = mapping(_patch(self.template, self.whole).window, self.seen.window)
        window = project(_difference(rival, self.template, self.whole).window, to_seen)
        return _Match(rival, self.whole, Patch(self.seen.view, window))


@lru_cache(maxsize=32)
def _laid(first: Template, second: Template, whole: bool) -> Patch:
    return Patch(_patch(second, whole).view, _difference(first, second, whole).window)


class _Index:
    """The examples of one part of a card, the newest first."""

    def __init__(self, templates: Sequence[Template], whole: bool) -> None:
        self.whole = whole
        self.templates = [each for each in reversed(templates) if each.whole or not whole]
        self._sketches = np.array([each.sketch(whole) for each in self.templates])
        self.kindred = lru_cache(maxsize=None)(self._kindred)

    @cached_property
    def has_twins(self) -> bool:
        """Taught values differ by little more than noise, so one that is missing may too."""
        taught = [place for place, each in enumerate(self.templates) if not each.corrected]
        labels, sketches = (
            np.array([self.templates[at].label for at in taught]),
            self._sketches[taught],
        )
        return bool(((sketches @ sketches.T > _TWINS) & (labels[:, None] != labels)).sum() > 2)

    def _kindred(self, template: Template) -> dict[str, list[Template]]:
        """By label, the examples with the art of one. The most alike come first."""
        scores = (self._sketches @ _patch(template, self.whole).sketches(self.whole).T).max(axis=1)
        labels: dict[str, list[Template]] = {template.label: [template]}
        for place in np.argsort(-scores, kind="stable").tolist():
            other = self.templates[place]
            known = other.label in labels
            if scores[place] > _KINDRED and (known or len(labels) <= _LABELS_TRIED):
                same = labels.setdefault(other.label, [])
                same += [other] * (other is not template and len(same) < _MOST_VOTERS)
        return labels

    def best_match(self, seen: Patch) -> _Match | None:
        scores = self._sketches @ seen.sketches(self.whole).T
        best, tried = scores.max(axis=1), dict[str, _Match]()
        for place in np.argsort(-best)[: 4 * _LABELS_TRIED].tolist():
            template = self.templates[place]
            if best[place] < max(_WORTH_ALIGNING, best.max() - _NEAR_THE_BEST):
                break
            if template.label not in tried and len(tried) < _LABELS_TRIED:
                laid = aligned(seen, _patch(template, self.whole), int(scores[place].argmax()))
                tried[template.label] = match = _Match(template, self.whole, laid).closer()
                if match.likeness > _ALIKE[self.whole]:
                    return match
        return None

    def same_print(self, first: Template, second: Template, numerals: Numerals) -> bool:
        spot = 0 if first is second else _difference(first, second, self.whole).spot
        if first.label == second.label or spot >= _BLEMISH:
            return spot < _BLEMISH
        own, other = numerals(first), numerals(second)
        if min(own.strength, other.strength) >= _OPINION:
            return own.label == other.label
        return spot < _NOISE and (own.label == other.label or first.corrected or second.corrected)

    def leads(self, match: _Match, numerals: Numerals) -> dict[Template, float]:
        """Over the most alike example of each other label that shows another print."""
        own = match.template
        rivals = (same[0] for label, same in self.kindred(own).items() if label != own.label)
        return {r: match.lead_over(r) for r in rivals if not self.same_print(own, r, numerals)}

    def voters(self, template: Template, numerals: Numerals, everyone: bool) -> list[Template]:
        """The examples of a print. Unless asked for all, counting stops where none dissents."""
        is_same = partial(self.same_print, template, numerals=numerals)
        labels = [same for same in self.kindred(template).values() if is_same(same[0])]
        most = _MOST_VOTERS if everyone or len(labels) > 1 else 2
        same = {each for group in labels for each in group[:most] if is_same(each)}
        corrections = [each for each in self.templates if each in same and each.corrected]
        rest = (each for each in (template, *self.templates) if each in same)
        return list(dict.fromkeys([*corrections, *rest]))


class Memory:
    def __init__(self, templates: Sequence[Template], labels: Sequence[str]) -> None:
        """`labels` are those that the deck should have."""
        self.templates = templates
        self._taught = Counter(each.label for each in templates if not each.corrected)
        self._complete = all(label in self._taught for label in labels)
        self._indices: dict[bool, _Index] = {}

    def __len__(self) -> int:
        return len(self.templates)

    def index(self, whole: bool) -> _Index:
        if whole not in self._indices:
            self._indices[whole] = _Index(self.templates, whole)
        return self._indices[whole]

    def ambiguous(self, template: Template, voters: Sequence[Template]) -> bool:
        own = sum(each.label == template.label and not each.corrected for each in voters)
        shared = template.label != BACK and 0 < own < self._taught[template.label]
        return shared and not self._complete

    def _differs(self, match: _Match, read: Numeral, numerals: Numerals) -> bool:
        """Where every value is taught, a blemish is most likely glare."""
        spot, complete = worst_spot(match.tiles), self._complete and match.whole
        if read.label == match.template.label and read.strength >= _OPINION:
            return spot > _SMALL_NUMERAL and not complete
        taught = numerals(match.template)
        other = read.label != taught.label
        if complete:
            plain = spot > _BLEMISH or taught.strength >= _OPINION
            return other and plain and read.strength >= _CLEAR
        # Where the pixels agree but for noise, only a clear reading sees another numeral.
        legible = max(read.strength, taught.strength) >= (_CLEAR if spot < _NOISE else _OPINION)
        return (other and legible) or spot > _SMALL_NUMERAL or self.index(match.whole).has_twins

    def recall(
        self, view: View, quad: Points, whole: bool, read: Numeral, numerals: Numerals
    ) -> Recollection | None:
        """Compare a card's face, or if others cover it its top left corner."""
        index, part = self.index(whole), _FACE if whole else _CORNER
        # Unfamiliar art gives the locator little clue to which edge is the top.
        windows = (
            on_card(turned(quad, turn), part) for turn in range(1 + whole) if index.templates
        )
        match = next(filter(None, (index.best_match(Patch(view, each)) for each in windows)), None)
        if match is None:
            return None
        leads = index.leads(match, numerals)
        # Where the pixels cannot tell two prints apart, the reader may.
        named = read.label if read.strength >= _OPINION else None
        bonus = {named: _CLEAR_LEAD}
        own = bonus.get(match.template.label, 0)
        behind = {rival: lead + own - bonus.get(rival.label, 0) for rival, lead in leads.items()}
        if behind and min(behind.values()) < 0:
            match = match.as_match_of(min(behind, key=behind.__getitem__))
            leads = index.leads(match, numerals)
        voters = index.voters(match.template, numerals, read.label != match.template.label)
        return Recollection(
            voters,
            match.likeness,
            self._differs(match, read, numerals),
            [rival.label for rival, lead in leads.items() if not match.rules_out(rival, lead)],
            self.ambiguous(match.template, voters),
            frozenset(self._taught) - {each.label for each in voters},
            project(UNIT, mapping(_FACE, match.seen.window)) if whole else quad,
        )
