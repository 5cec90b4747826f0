"""Compare the outlines of a photo with a taught deck's examples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.vision.geometry import as_complex, card_width, depths, on_card, overlaps, turned
from cardtally.vision.imaging import View
from cardtally.vision.judge.selection import Candidate
from cardtally.vision.taught.gallery import CELLS, CLEAR_ODDS, Gallery, Match, embed

_MIN_COUNTS, _FAINT = 0.03, 0.8
_SAME_CARD_OVERLAP, _MAX_OVERLAP = 0.7, 0.3
_MIN_COVERING_OVERLAP = 0.08


def _reach(card: Candidate, other: Candidate) -> float:
    """How far the corners that show of one card reach into another."""
    tips = np.array([corner.tip for _, corner in card.evidence.outline.found])
    return float(depths(tips, as_complex(other.quad)).max())


def _uncovered(quad: Points, above: Sequence[Candidate]) -> Floats:
    quads = as_complex(np.reshape([card.quad for card in above], (-1, 4, 2)))
    return np.asarray((depths(as_complex(on_card(quad, CELLS)), quads) < 0).all(axis=0))


def match_examples(
    embedder: Network, gallery: Gallery, view: View, candidates: Sequence[Candidate]
) -> list[Candidate]:
    cards = sorted(candidates, key=lambda card: -card.counts)
    shares = overlaps([card.quad for card in cards])

    def matched(places: Sequence[int], quarters: int) -> dict[int, Match | None]:
        if not (quads := [turned(cards[place].quad, quarters) for place in places]):
            return {}
        faces = embed(embedder, view, quads, 0.7 * spec.EMBEDDER_CROP[0] / card_width(quads))
        found = {}
        for place, quad, vectors, weights in zip(places, quads, *faces, strict=True):
            card, near = cards[place], np.flatnonzero(shares[place] > _MIN_COVERING_OVERLAP)
            others = (cards[other] for other in near if cards[other].kept and card.kept)
            above = [other for other in others if _reach(other, card) > _reach(card, other)]
            found[place] = gallery.nearest(vectors, weights * _uncovered(quad, above), quad)
        return found

    matches = matched([at for at, card in enumerate(cards) if card.counts > _MIN_COUNTS], 0)
    # Unfamiliar art gives the locator little clue to which edge is the top.
    known = spec.kind_of(cards[0].evidence.deck) if cards and cards[0].evidence.deck.art else None
    odds = {at: match.odds if match else 0 for at, match in matches.items()}
    lost = [at for at in odds if odds[at] < CLEAR_ODDS and cards[at].evidence.kind is not known]
    for at, match in matched(lost, 1).items():
        if match and match.odds > odds[at]:
            matches[at] = replace(match, sideways=True)
    plain: list[int] = []
    for place, match in sorted(matches.items(), key=lambda each: -each[1].odds if each[1] else 0):
        card, shared = cards[place], shares[place, plain]
        same = (np.minimum(shared, shares[plain, place]) > _SAME_CARD_OVERLAP).any()
        # Unless the judge takes it for a card, it needs a place of its own.
        fits = len(card.evidence.outline.found) > 2 if card.kept else shared.sum() < _MAX_OVERLAP
        if match and match.odds >= CLEAR_ODDS and fits and not (same or card.evidence.deck.suited):
            plain.append(place)
    # A card that lies free shows all its corners. Where those are missed, whole cards may be.
    free = shares[:, [card.kept for card in cards]].max(axis=1, initial=0) < _MIN_COVERING_OVERLAP
    counts = np.array([1.0 if at in plain else card.counts for at, card in enumerate(cards)])
    faint = free & np.array([len(card.evidence.outline.found) < 2 for card in cards], bool)
    counts[faint] = counts[faint].clip(max=_FAINT)
    # A plain match is a card. What lies within it is its print, or a second outline of it.
    within = shares[:, plain].max(axis=1, initial=0) > _SAME_CARD_OVERLAP
    return [
        replace(card, match=matches.get(place), counts=float(counts[place]))
        for place, card in enumerate(cards)
        if place in plain
        or not within[place]
        or (card.kept and matches.get(place) and len(card.evidence.outline.found) < 3)
    ]
