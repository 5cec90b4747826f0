"""Compare the outlines of a photo with a taught deck's examples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.vision.geometry import (
    as_complex,
    card_width,
    depths,
    on_card,
    overlap,
    overlaps,
    turned,
)
from cardtally.vision.imaging import View
from cardtally.vision.judge.selection import Candidate
from cardtally.vision.taught.gallery import CELLS, CLEAR_ODDS, Gallery, Match, embed
from cardtally.vision.taught.rectangles import rectangles

_MIN_COUNTS, _FAINT = 0.03, 0.8
_SAME_CARD_OVERLAP, _MAX_OVERLAP = 0.7, 0.3
_MIN_COVERING_OVERLAP = 0.08
_MAX_TRIED, _MIN_GAIN = 24, 1.0
_ALL_CELLS = np.ones(len(CELLS))


def _plain(match: Match | None) -> bool:
    return match is not None and match.odds >= CLEAR_ODDS


def _known_art(card: Candidate) -> bool:
    return bool(card.evidence.deck.art) and card.evidence.kind is spec.kind_of(card.evidence.deck)


def _reach(card: Candidate, other: Candidate) -> float:
    """How far the corners that show of one card reach into another."""
    tips = np.array([corner.tip for _, corner in card.evidence.outline.found])
    return float(depths(tips, as_complex(other.quad)).max())


def _uncovered(quad: Points, above: Sequence[Candidate]) -> Floats:
    quads = as_complex(np.reshape([card.quad for card in above], (-1, 4, 2)))
    return np.asarray((depths(as_complex(on_card(quad, CELLS)), quads) < 0).all(axis=0))


def _nearest(
    embedder: Network,
    gallery: Gallery,
    view: View,
    quads: Sequence[Points],
    shown: Sequence[Floats],
) -> list[Match | None]:
    if not quads:
        return []
    faces = embed(embedder, view, quads, 0.7 * spec.EMBEDDER_CROP[0] / card_width(quads))
    return [
        gallery.nearest(vectors, weights * cells, quad)
        for quad, cells, vectors, weights in zip(quads, shown, *faces, strict=True)
    ]


def _as_outlined(
    embedder: Network, gallery: Gallery, view: View, candidates: Sequence[Candidate]
) -> list[Candidate]:
    cards = [card for card in candidates if card.counts > _MIN_COUNTS]
    quads, shown = [card.quad for card in cards], []
    for card, shares in zip(cards, overlaps(quads), strict=True):
        near = (cards[other] for other in np.flatnonzero(shares > _MIN_COVERING_OVERLAP))
        above = [o for o in near if o.kept and card.kept and _reach(o, card) > _reach(card, o)]
        shown.append(_uncovered(card.quad, above))
    matches = dict(zip(cards, _nearest(embedder, gallery, view, quads, shown), strict=True))
    # Unfamiliar art gives the locator little clue to which edge is the top.
    lost = [card for card in cards if not (_plain(matches[card]) or _known_art(card))]
    quads = [turned(card.quad, 1) for card in lost]
    seconds = _nearest(embedder, gallery, view, quads, [_ALL_CELLS] * len(quads))
    for card, match in zip(lost, seconds, strict=True):
        if match and match.odds > getattr(matches[card], "odds", 0):
            matches[card] = replace(match, anew=True)
    return [replace(card, match=matches.get(card)) for card in candidates]


def _outlined_anew(
    embedder: Network, gallery: Gallery, view: View, cards: Sequence[Candidate]
) -> list[Candidate]:
    """Other outlines from the corners of what did not match. They borrow a part's evidence."""
    lost = [
        card
        for card in cards
        if not (card.match and card.match.clear and len(card.evidence.outline.found) == 4)
        and not _known_art(card)
    ]
    if cards[0].evidence.deck.suited or not (
        parts := [card for card in lost if card.counts > _MIN_COUNTS]
    ):
        return []
    quads = rectangles([c for card in lost for _, c in card.evidence.outline.found])[:_MAX_TRIED]
    found = _nearest(embedder, gallery, view, quads, [_ALL_CELLS] * len(quads))
    return [
        replace(
            max(parts, key=lambda part: overlap(part.quad, match.quad)),
            counts=0,
            next_to_missed=0,
            match=replace(match, anew=True),
        )
        for match in found
        if match and _plain(match)
    ]


def match_examples(
    embedder: Network, gallery: Gallery, view: View, candidates: Sequence[Candidate]
) -> list[Candidate]:
    if not (cards := _as_outlined(embedder, gallery, view, candidates)):
        return []
    cards += _outlined_anew(embedder, gallery, view, cards)
    # An outline of the locator's own keeps its place unless another matches clearly better.
    cards.sort(key=lambda c: -(c.match.odds - c.match.anew * _MIN_GAIN) if c.match else 0)
    shares = overlaps([card.quad for card in cards])
    plain: list[int] = []
    for place, card in enumerate(cards):
        shared = shares[place, plain]
        same = (np.minimum(shared, shares[plain, place]) > _SAME_CARD_OVERLAP).any()
        # Unless the judge takes it for a card, it needs a place of its own.
        fits = len(card.evidence.outline.found) > 2 if card.kept else shared.sum() < _MAX_OVERLAP
        if _plain(card.match) and fits and not (same or card.evidence.deck.suited):
            plain.append(place)
    # A card that lies free shows all its corners. Where those are missed, whole cards may be.
    free = shares[:, [card.kept for card in cards]].max(axis=1, initial=0) < _MIN_COVERING_OVERLAP
    counts = np.array([1.0 if at in plain else card.counts for at, card in enumerate(cards)])
    faint = free & np.array([len(card.evidence.outline.found) < 2 for card in cards], bool)
    counts[faint] = counts[faint].clip(max=_FAINT)
    # A plain match is a card. What lies within it is its print, or a second outline of it.
    within = shares[:, plain] > _SAME_CARD_OVERLAP
    anew = [bool((match := cards[at].match) and match.anew) for at in plain]
    fanned = [c.kept and _plain(c.match) and len(c.evidence.outline.found) < 3 for c in cards]
    return [
        replace(card, counts=float(counts[place]))
        for place, card in enumerate(cards)
        if place in plain
        or not within[place].any()
        or (fanned[place] and not within[place, anew].any())
    ]
