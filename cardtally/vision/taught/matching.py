"""Find the cards of a taught deck among a photo's outlines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.models import spec
from cardtally.vision.geometry import as_complex, depths, on_card, overlap, overlaps, turned
from cardtally.vision.imaging import View
from cardtally.vision.judge.selection import Candidate
from cardtally.vision.reading import SURE
from cardtally.vision.taught.alignment import aligned
from cardtally.vision.taught.description import CELLS
from cardtally.vision.taught.gallery import CLEAR_ODDS, MIN_ODDS, Gallery, Sighting
from cardtally.vision.taught.rectangles import beside, from_corner, rectangles

_MIN_COUNTS, _FAINT = 0.03, 0.8
_SAME_CARD_OVERLAP, _MAX_OVERLAP, _MIN_FRAMED = 0.7, 0.3, 0.95
_MIN_COVERING_OVERLAP, _MIN_SHOWN = 0.08, 0.8
_MAX_TAKEN, _MIN_PART_OVERLAP, _SEARCHES = 0.85, 0.2, 2
_MAX_TRIED, _MAX_ALIGNED, _MIN_GAIN = 32, 10, 1.0
_MIN_ODDS_TO_ALIGN = -25
_UNMATCHED_SHARE = 0.25
"""Of the judge's chance of a card, what is left where no outline matches a whole deck.

An outline that the judge would have kept is then no longer counted, but is still asked about.
"""
_ALL_CELLS = np.ones(len(CELLS))


@dataclass(frozen=True, eq=False)
class _Outline:
    card: Candidate
    seen: Sighting | None = None
    anew: bool = False
    """It is not the outline that the reader and the judge saw."""

    @property
    def quad(self) -> Points:
        return self.seen.quad if self.seen and self.odds > MIN_ODDS else self.card.quad

    @property
    def odds(self) -> float:
        return self.seen.odds if self.seen else -np.inf

    @property
    def plain(self) -> bool:
        return self.odds >= CLEAR_ODDS

    @property
    def covered(self) -> bool:
        return self.seen is not None and not self.seen.shown.all()

    @property
    def corners(self) -> int:
        return len(self.card.evidence.outline.found)


def _known_art(card: Candidate) -> bool:
    return bool(card.evidence.deck.art) and card.evidence.kind is spec.kind_of(card.evidence.deck)


def _reach(card: Candidate, other: Candidate) -> float:
    """How far the corners that show of one card reach into another."""
    tips = np.array([corner.tip for _, corner in card.evidence.outline.found])
    return float(depths(tips, as_complex(other.quad)).max())


def _uncovered(quad: Points, above: Sequence[Candidate]) -> Floats:
    quads = as_complex(np.reshape([card.quad for card in above], (-1, 4, 2)))
    return np.asarray((depths(as_complex(on_card(quad, CELLS)), quads) < 0).all(axis=0))


def _lined_up(gallery: Gallery, view: View, seen: Sighting) -> Sighting:
    """With the outline moved onto the likest example, if it then matches better."""
    likest = gallery.likest(seen)
    uncovered = likest.whole and seen.shown.mean() > _MIN_SHOWN
    if not uncovered or seen.odds < _MIN_ODDS_TO_ALIGN or gallery.unmistakable(seen):
        return seen
    quad = aligned(view, seen.quad, likest)
    if min(overlap(quad, seen.quad), overlap(seen.quad, quad)) < _SAME_CARD_OVERLAP:
        return seen
    (again,) = gallery.look(view, [quad], [seen.shown])
    return again if again.odds > seen.odds else seen


def _as_outlined(gallery: Gallery, view: View, candidates: Sequence[Candidate]) -> list[_Outline]:
    cards = [card for card in candidates if card.counts > _MIN_COUNTS]
    quads, shown = [card.quad for card in cards], []
    for card, shares in zip(cards, overlaps(quads), strict=True):
        near = (cards[other] for other in np.flatnonzero(shares > _MIN_COVERING_OVERLAP))
        above = [o for o in near if o.kept and card.kept and _reach(o, card) > _reach(card, o)]
        shown.append(_uncovered(card.quad, above))
    outlines = {}
    for card, seen in zip(cards, gallery.look(view, quads, shown), strict=True):
        outline = _Outline(card, seen)
        if not _known_art(card):
            outline = _Outline(card, _lined_up(gallery, view, seen))
        if not (_known_art(card) or outline.plain):
            # Unfamiliar art gives the locator little clue to which edge is the top.
            (sideways,) = gallery.look(view, [turned(card.quad, 1)], [_ALL_CELLS])
            if (sideways := _lined_up(gallery, view, sideways)).odds > max(outline.odds, MIN_ODDS):
                outline = _Outline(card, sideways, anew=True)
        outlines[card] = outline
    return [outlines.get(card) or _Outline(card) for card in candidates]


def _plain_cards(outlines: Sequence[_Outline]) -> list[_Outline]:
    """Those that are cards for certain: they match plainly, and each has a place of its own."""
    chosen: list[_Outline] = []
    # An outline of the locator's own keeps its place unless another matches clearly better.
    for outline in sorted(outlines, key=lambda o: _MIN_GAIN - o.odds if o.anew else -o.odds):
        if not outline.plain or outline.card.evidence.deck.suited:
            continue
        shared = [overlap(outline.quad, other.quad) for other in chosen]
        if outline.card.kept and outline.corners > 2:
            fits = max(shared, default=0) < _SAME_CARD_OVERLAP
        else:
            fits = sum(shared) < _MAX_OVERLAP
        if fits and (outline.corners > 1 or not (outline.card.kept and outline.covered)):
            chosen.append(outline)
    return chosen


def _free(quad: Points, taken: Sequence[Points]) -> bool:
    return sum(overlap(quad, other) for other in taken) < _MAX_OVERLAP


def _repeats(outline: _Outline, better: Sequence[_Outline]) -> bool:
    """It may be a second outline of one card.

    Two cards cannot both show whole in one place, and what lies within a card is its printed frame.
    """
    uncovered = [other.quad for other in better if not other.covered]
    framed = any(overlap(other.quad, outline.quad) > _MIN_FRAMED for other in better)
    return framed or (not outline.covered and not _free(outline.quad, uncovered))


def _outlined_anew(gallery: Gallery, view: View, outlines: Sequence[_Outline]) -> list[_Outline]:
    """Other outlines where something is left unexplained. They borrow a part's evidence."""
    plain = _plain_cards(outlines)
    taken = [each.quad for each in plain]
    lost = [each.card for each in outlines if each not in plain and not _known_art(each.card)]
    parts = [
        card
        for card in lost
        if card.counts + card.next_to_missed > _MIN_COUNTS
        and sum(overlap(card.quad, quad) for quad in taken) < _MAX_TAKEN
    ]
    uneasy = [each for each in plain if each.card.next_to_missed > _MIN_COUNTS]
    if outlines[0].card.evidence.deck.suited or not (parts or uneasy):
        return []
    corners = [corner for card in lost for _, corner in card.evidence.outline.found]
    quads = rectangles(corners)[: _MAX_TRIED // 2]
    for each in plain:
        quads += [
            quad
            for quad in beside(each.quad)
            if (
                each in uneasy
                or any(overlap(quad, part.quad) > _MIN_PART_OVERLAP for part in parts)
            )
            and view.margins(quad.mean(axis=0)) > 0
        ]
    for corner in sorted(corners, key=lambda corner: -corner.heat):
        model = min(taken, key=lambda q: abs(as_complex(q).mean() - corner.tip), default=None)
        quads += from_corner(corner, model)
    quads = [quad for quad in quads if _free(quad, taken)][:_MAX_TRIED]
    tried = sorted(gallery.look(view, quads, [_ALL_CELLS] * len(quads)), key=lambda s: -s.odds)
    found, budget = [], _MAX_ALIGNED
    sources = [*parts, *(each.card for each in uneasy)]
    for seen in tried:
        if budget and _free(seen.quad, taken):
            budget -= 1
            if (lined_up := _lined_up(gallery, view, seen)).odds >= CLEAR_ODDS:
                part = max(sources, key=lambda part: overlap(part.quad, lined_up.quad))
                found.append(_Outline(replace(part, counts=0, next_to_missed=0), lined_up, True))
                taken.append(lined_up.quad)
    return found


def _matched(gallery: Gallery, view: View, outline: _Outline, counts: float) -> Candidate:
    card = replace(outline.card, counts=counts)
    if outline.seen is None or outline.odds <= MIN_ODDS:
        return card
    return replace(card, match=replace(gallery.identify(view, outline.seen), anew=outline.anew))


def _searched(gallery: Gallery, card: Candidate) -> Candidate:
    """The judge knows nothing of the examples, with which a missed card has been looked for."""
    if gallery.lacks or _known_art(card) or card.evidence.deck.suited:
        return card
    unlikely = not (card.counts >= SURE or card.match or card.face_down > 0.5)
    counts = card.counts * _UNMATCHED_SHARE if unlikely else card.counts
    return replace(card, counts=counts, next_to_missed=card.next_to_missed * _UNMATCHED_SHARE)


def _beside_the_plain(
    gallery: Gallery, view: View, outlines: Sequence[_Outline], plain: Sequence[_Outline]
) -> Iterator[Candidate]:
    for outline in (each for each in outlines if each not in plain):
        # What lies within the plain cards is their print, or a second outline of one.
        fanned = outline.card.kept and outline.plain and outline.corners < 3
        within = sum(overlap(outline.quad, o.quad) for o in plain if o.anew or not fanned)
        counts = outline.card.counts
        if within > _SAME_CARD_OVERLAP or (outline.anew and not counts):
            continue
        # A card that lies free shows all its corners. Where those are missed, whole cards may be.
        others = (o.quad for o in outlines if o is not outline and (o.card.kept or o in plain))
        if outline.corners < 2 and all(
            overlap(outline.quad, quad) < _MIN_COVERING_OVERLAP for quad in others
        ):
            counts = min(counts, _FAINT)
        yield _matched(gallery, view, outline, counts)


def match_examples(
    gallery: Gallery, view: View, candidates: Sequence[Candidate]
) -> list[Candidate]:
    if not (outlines := _as_outlined(gallery, view, candidates)):
        return []
    for _ in range(_SEARCHES):
        if not (more := _outlined_anew(gallery, view, outlines)):
            break
        outlines += more
    plain = _plain_cards(outlines)
    cards = [
        _matched(gallery, view, outline, _FAINT if _repeats(outline, plain[:place]) else 1.0)
        for place, outline in enumerate(plain)
    ]
    cards += _beside_the_plain(gallery, view, outlines, plain)
    return [_searched(gallery, card) for card in cards]
