"""Read a photo: locate, join, classify, judge, group and seat."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from cardtally.labels import BACK, check_deck
from cardtally.models.network import Networks
from cardtally.vision.classify.examination import Examination
from cardtally.vision.findings import Findings, hand_reading, table_reading
from cardtally.vision.imaging import Photo, View
from cardtally.vision.judge.selection import Candidate, doubts_about, judge
from cardtally.vision.judge.verdicts import verdicts_on
from cardtally.vision.locate.corners import Survey
from cardtally.vision.locate.overhead import from_above
from cardtally.vision.locate.regions import regions
from cardtally.vision.locate.search import (
    FIRST_DECODE,
    TABLE_DECODE,
    closer_look,
    scout,
    second_look,
)
from cardtally.vision.reading import Reading
from cardtally.vision.seat import seat
from cardtally.vision.taught.memory import Memory
from cardtally.vision.taught.recall import recall

_MAYBE_MIRRORED = 0.3
"""The share of the print that must look mirrored for the photo to be tried the other way."""
_FLUENT, _CLEARLY_BETTER = 0.7, 0.15
"""A mirror's view is tried below this fluency, and taken if it is above it and so much better."""
_PLAINLY_THERE = 8.0
"""The presence from which a whole card's shape tells how steep the photo is."""


def read(
    networks: Networks, photo: Photo, deck: str, memory: Memory | None = None, table: bool = False
) -> Reading:
    """`memory` holds the examples of a taught deck. A `table` shows several players' hands."""
    stages, view = _Stages(networks, check_deck(deck), memory), View(photo)
    photo.picture(TABLE_DECODE if table else FIRST_DECODE)
    found = stages.find_cards(view, table)
    if _may_be_mirrored(found):
        flipped = stages.find_cards(mirror := view.mirrored(), table)
        if _fluency(flipped) > max(_fluency(found) + _CLEARLY_BETTER, _FLUENT):
            view, found = mirror, flipped
    found = found.no_surer_than_read()
    if not table:
        return hand_reading(view, found.cards, found.doubts, stages.deck)
    found = found.without_things()
    quads, backs = [c.quad for c in found.cards], [c.label == BACK for c in found.cards]
    seating = seat(quads, backs, stages.deck)
    return table_reading(view, found.cards, found.doubts, stages.deck, seating)


def _fluency(found: Findings) -> float:
    """How surely the faces were read, less the share of their print that looks mirrored."""
    faces = [card.confidence for card in found.cards if card.label != BACK]
    return fmean(faces or [0]) - found.mirrored


def _may_be_mirrored(found: Findings) -> bool:
    """Art that a taught deck knows is the right way round, and backs read alike either way."""
    faces = [card for card in found.cards if card.label != BACK]
    poor = faces and not any(card.taught for card in faces) and _fluency(found) < _FLUENT
    return bool(poor) or found.mirrored > _MAYBE_MIRRORED


@dataclass(frozen=True)
class _Stages:
    networks: Networks
    deck: str
    memory: Memory | None

    def find_cards(self, view: View, table: bool) -> Findings:
        scouted = scout(self.networks.locator, view, table)
        parts = [
            self._in_region(closer_look(self.networks.locator, region, scouted.card_width))
            for region in (regions(scouted) if table else [scouted])
        ]
        return Findings.of_regions(parts)

    def _in_region(self, seen: Survey) -> Findings:
        """Where something is in doubt, the locator looks once more: from above, or closer."""
        locator, examination = self.networks.locator, self._examination(seen)
        first = self._classify_and_judge(examination, seen)
        places = first.doubtful_places
        if not places or first.mirrored > 2 * _MAYBE_MIRRORED:
            return first
        if first.whole and (above := from_above(locator, seen, first.whole)):
            above = second_look(
                locator, above, [*above.view.points_from(seen.view, np.array(places))]
            )
            again = self._classify_and_judge(self._examination(above), above)
            return again.moved(above.view, seen.view).instead_of(first)
        again = self._classify_and_judge(examination, second_look(locator, seen, places))
        return again.after(first)

    def _examination(self, seen: Survey) -> Examination:
        return Examination(self.networks.reader, seen, self.deck)

    def _classify_and_judge(self, examination: Examination, seen: Survey) -> Findings:
        candidates = judge(self.networks.judge, examination.evidence(seen.corners), seen)
        if self.memory:
            candidates = recall(self.networks.reader, self.memory, seen.view, candidates)
        kept = [card for card in candidates if card.kept]
        whole = [
            card.evidence.quad
            for card in kept
            if len(card.evidence.outline.found) == 4 and card.evidence.presence > _PLAINLY_THERE
        ]
        return Findings(verdicts_on(kept), doubts_about(candidates, seen), whole, _mirrored(kept))


def _mirrored(cards: list[Candidate]) -> float:
    """A card that a taught deck knows is the right way round, however odd its print."""
    shares = [0.0 if card.recalled else card.evidence.mirrored for card in cards]
    return fmean(shares) if shares else 0.0
