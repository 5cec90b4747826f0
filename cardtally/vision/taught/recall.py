"""Put what a taught deck remembers to the outlines of a photo."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cardtally.models.network import Network
from cardtally.vision.geometry import as_complex, depths, overlap
from cardtally.vision.imaging import View
from cardtally.vision.judge.selection import Candidate
from cardtally.vision.judge.verdicts import opinion
from cardtally.vision.taught.memory import Memory
from cardtally.vision.taught.numerals import numeral_on

_CLASH = 0.5
"""Two pictured faces cannot both show if they share more than this."""
_WITHIN, _SAME = 0.72, 0.8
_CLEAR_OF_OTHERS = 0.3
_RIM = 0.16
_WORTH_COMPARING = 0.02
"""The judge's chance of a card below which a lone corner is not compared."""


def _explains(card: Candidate, other: Candidate) -> bool:
    """Whether another outline is only a second sighting of a recalled card, or printed on it."""
    if not (inside := overlap(other.quad, card.quad)) and other.recalled:
        return False
    if card.evidence.deck == "standard":
        return min(inside, overlap(card.quad, other.quad)) > _SAME and not other.kept
    if other.recalled:
        return max(inside, overlap(card.quad, other.quad)) > _CLASH
    wider = as_complex(card.quad + (card.quad - card.middle) * _RIM)
    tips = np.array([corner.tip for _, corner in other.evidence.outline.found])
    return inside > _WITHIN or bool((depths(tips, wider) >= 0).all())


def _without_echoes(cards: Sequence[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    for card in sorted(cards, key=lambda card: -card.recalled.likeness if card.recalled else 0):
        if not any(other.recalled and _explains(other, card) for other in kept):
            kept.append(card)
    known = [card.quad for card in kept if card.recalled and card.evidence.deck != "standard"]
    # An outline that strays over several cards belongs to none of them alone.
    return [c for c in kept if c.recalled or sum(overlap(c.quad, quad) for quad in known) < _SAME]


def recall(
    reader: Network, memory: Memory, view: View, candidates: Sequence[Candidate]
) -> list[Candidate]:
    """The firmest outlines first; one within a card that was recalled is not tried."""
    firm = [card for card in candidates if card.kept]
    tried: list[Candidate] = []
    for card in sorted(candidates, key=lambda card: -card.counts):
        corners = len(card.evidence.outline.found)
        if card.evidence.deck == "standard":
            others = (overlap(card.quad, other.quad) for other in firm if other is not card)
            wanted, whole = card.kept, corners == 4 or all(o < _CLEAR_OF_OTHERS for o in others)
        else:
            known = any(o.recalled and overlap(card.quad, o.quad) > _WITHIN for o in tried)
            wanted, whole = not known and (corners > 1 or card.counts > _WORTH_COMPARING), True
        read, numerals = opinion(card.evidence), partial(numeral_on, reader, card.evidence.deck)
        found = memory.recall(view, card.quad, whole, read, numerals) if wanted else None
        tried.append(replace(card, recalled=found))
    return _without_echoes(tried)
