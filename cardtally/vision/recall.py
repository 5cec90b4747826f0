"""Put what a taught deck remembers to the outlines of a photo."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2

from cardtally.arrays import Pixels, Points
from cardtally.vision.arrange import area, card_width, overlap
from cardtally.vision.evidence import Evidence, Judgement
from cardtally.vision.memory import Memory, Recollection
from cardtally.vision.outlines import Outline

_PLAINLY_ALIKE = 0.8
_PICTURED_CLASH = 0.5
"""Two faces cannot both show if they share more than this."""


def _explains(card: Evidence, other: Evidence) -> bool:
    """Whether another outline is only a second sighting of a recalled card, or printed on it."""
    inside = overlap(other.quad, card.quad)
    if card.deck == "standard":
        alike = min(inside, overlap(card.quad, other.quad)) > 0.8
        return alike and other.judgement.counts < 0.5
    if other.recalled:
        return max(inside, overlap(card.quad, other.quad)) > _PICTURED_CLASH
    wider = card.quad * 1.16 - card.quad.mean(axis=0) * 0.16
    return inside > 0.75 or all(_within(c.tip, wider) for _, c in other.outline.found)


def _within(point: Points, quad: Points) -> bool:
    return cv2.pointPolygonTest(quad.astype("float32"), point.tolist(), False) >= 0


def _without_echoes(cards: Sequence[Evidence]) -> list[Evidence]:
    kept: list[Evidence] = []
    for card in sorted(cards, key=lambda card: -card.recalled.likeness if card.recalled else 0):
        if not any(other.recalled and _explains(other, card) for other in kept):
            kept.append(card)
    known = [card.quad for card in kept if card.recalled and card.deck != "standard"]
    # An outline that strays over several cards belongs to none of them alone.
    return [c for c in kept if c.recalled or sum(overlap(c.quad, quad) for quad in known) < 0.8]


class Recall:
    """One image beside one taught deck. Each outline is compared once."""

    def __init__(self, image: Pixels, memory: Memory) -> None:
        self._image, self._memory = image, memory
        self._faces: dict[Outline, Recollection | None] = {}

    def _face(self, outline: Outline) -> Recollection | None:
        if outline not in self._faces:
            self._faces[outline] = self._memory.recall(self._image, outline.quad, whole=True)
        return self._faces[outline]

    def knows(self, outline: Outline) -> bool:
        """The card is so like a taught picture that reading more of it would change nothing."""
        known = self._face(outline)
        return (
            known is not None
            and known.likeness > _PLAINLY_ALIKE
            and not (known.rivals or known.blemished)
            and not all(template.corrected for template in known.templates)
        )

    def applied_to(self, cards: Sequence[Evidence]) -> list[Evidence]:
        """The firmest outlines first; one within a card that was recalled is not tried."""
        firm = [card for card in cards if card.counts > 0.5]
        tried: list[Evidence] = []
        for card in sorted(cards, key=lambda card: -sum(c.heat for _, c in card.outline.found)):
            found = None
            if card.deck != "standard":
                if (card.presence > 0 or len(card.outline.found) > 1) and not any(
                    other.recalled and overlap(card.quad, other.quad) > 0.7 for other in tried
                ):
                    found = self._face(card.outline)
            elif card.counts > 0.5 and len(card.outline.found) == 4:
                found = self._face(card.outline)
            elif card.counts > 0.5:
                clear = all(overlap(card.quad, o.quad) < 0.3 for o in firm if o is not card)
                found = self._memory.recall(self._image, card.quad, whole=clear)
            tried.append(replace(card, recalled=found) if found else card)
        return _without_echoes(tried)

    def sought(
        self, cards: Sequence[Evidence], width: float, read: Callable[[Points], Evidence]
    ) -> list[Evidence]:
        """`cards`, and those that the locator missed or outlined badly. `read` examines a quad."""
        taken = [card.quad for card in cards if card.recalled]
        found = []
        for quad in self._memory.places(self._image, card_width(taken) if taken else width, taken):
            if any(overlap(quad, other) > _PICTURED_CLASH for other in taken):
                continue
            if taken and not 0.3 < area(quad) / area(taken[0]) < 3.3:
                continue
            if known := self._memory.recall(self._image, quad, whole=True):
                card = read(known.quad)
                found.append(replace(card, recalled=known, judgement=Judgement(1, card.confidence)))
                taken.append(known.quad)
        return _without_echoes([*cards, *found])
