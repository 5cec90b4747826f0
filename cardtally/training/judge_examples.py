"""Read composed scenes as photos are read, and mark each outline against what is there."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.datasets.scenes import UNSURE, Scene, Shot
from cardtally.deck import CABO, DECKS
from cardtally.labels import BACK
from cardtally.models import spec
from cardtally.models.network import Networks
from cardtally.models.spec import Kind
from cardtally.training.curriculum import Curriculum
from cardtally.training.reader_examples import UNKNOWN
from cardtally.vision.classify.evidence import Evidence
from cardtally.vision.classify.examine import CropReader, examine
from cardtally.vision.geometry import as_complex, edge_lengths, overlap
from cardtally.vision.imaging import View
from cardtally.vision.judge.features import features
from cardtally.vision.judge.selection import back_odds
from cardtally.vision.locate.search import locate
from cardtally.vision.native.pictures import ArrayPicture

Case = tuple[Floats, Floats]
"""The features of one photo's outlines; the wanted answers, and then the reader's `back_odds`."""
_CHAIR_SHARE = 0.2
_QUICK_SHARE = 0.15
"""Of scenes that are read as video frames are."""
_SAME_TIP = 0.14
"""A corner this many card widths from a true one is that one."""


@dataclass(frozen=True)
class TrueCard:
    label: str
    quad: Points
    """In fractions of the photo's longer side."""
    readable: bool
    shows: bool
    """Enough of it shows that a person would ask about it."""
    aside: bool = False
    """It lies beyond the hand that was photographed, and teaches nothing.

    Such cards are small, stacked or cut by the frame. A judge that learns from them takes every
    scrap of clutter for a card that was missed.
    """


def _scene(curriculum: Curriculum) -> Scene:
    """A whole hand, by itself or from its player's chair; at times a part that the frame cuts."""
    chance = curriculum.chance
    width, harshness = chance.scale(65, 160), chance.uniform(0.1, 0.75)
    if chance.hit(_CHAIR_SHARE):
        return curriculum.from_a_chair(harshness)
    if chance.hit(0.2):
        return curriculum.scene(Shot((int(width * 5), int(width * 4)), width, 58, harshness))
    return curriculum.whole_hand(width, tilt=chance.choice((56, 56, 56, 68)), harshness=harshness)


def _shows(scene: Scene, card: int) -> bool:
    """In a fan that is hardly more than a part of its index."""
    indices = (scene.area_shown(card, corner, scene.deck.index) for corner in scene.deck.indexed)
    return scene.face_shown(card) > 0.1 or max(indices, default=0) > 0.3


def _truth(scene: Scene) -> list[TrueCard]:
    longest = max(scene.image.shape[:2])
    has_a_hand = any(card.group is not None for card in scene.cards)
    return [
        TrueCard(
            card.label,
            card.quad / longest,
            scene.readable(place),
            card.group is not None and _shows(scene, place),
            has_a_hand and card.group is None,
        )
        for place, card in enumerate(scene.cards)
    ]


def _unsure(scene: Scene, outlines: Sequence[Evidence]) -> list[bool]:
    """Whether each lies where nothing is known of a real photo."""
    size = np.array(scene.owner.shape[::-1])
    spots = (card.quad * 0.9 + card.quad.mean(axis=0) * 0.1 for card in outlines)
    pixels = ((each * size.max()).astype(int).clip(0, size - 1) for each in spots)
    return [bool((scene.owner[each[:, 1], each[:, 0]] == UNSURE).any()) for each in pixels]


def cases(curriculum: Curriculum, networks: Networks) -> list[Case]:
    """That of a new scene, unless nothing is found in it. Some get the wrong deck."""
    scene, chance = _scene(curriculum), curriculum.chance
    deck = DECKS.get(scene.deck.kind.name.lower(), CABO)
    if chance.hit(0.4 if scene.deck.kind is Kind.OTHER else 0.02):
        deck = chance.choice([deck for deck in DECKS.values() if not deck.read_as])
    quick = chance.hit(_QUICK_SHARE)
    survey = locate(networks.locator, View(ArrayPicture(scene.image)), False, quick)
    outlines = examine(CropReader(networks.reader, survey, deck, quick), survey.corners)
    if not outlines:
        return []
    wanted = targets(outlines, _truth(scene))
    wanted[_unsure(scene, outlines), : spec.JUDGE_COLUMNS] = UNKNOWN
    return [(features(outlines, survey).astype(np.float16), wanted)]


def _agrees(card: Evidence, true: TrueCard) -> bool:
    """Some real photos are labelled with a rank alone, as `9?`."""
    label = BACK if card.kind is Kind.BACK else card.label
    return label == true.label or f"{label[:-1]}?" == true.label


def _owner(card: Evidence, truth: Sequence[TrueCard]) -> int | None:
    """The true card that an outline stands for. The corners that were read count most."""
    quads = np.array([true.quad for true in truth])
    widths = edge_lengths(quads)[:, ::2].mean(axis=1)
    tips = as_complex(quads)
    aheads = np.roll(tips, -1, axis=1) - tips
    agreeing = np.array([_agrees(card, true) for true in truth])
    votes = np.zeros(len(truth))
    for corner, read in card.sightings:
        gaps = np.abs(tips - corner.tip) / widths[:, None]
        gaps = np.where(np.cos(np.angle(aheads / corner.ahead)) > 0.7, gaps, np.inf).min(axis=1)
        gaps -= 0.06 * agreeing * (read is not None and read.weight > 0.5)
        if gaps.min() < _SAME_TIP:
            votes[gaps.argmin()] += 0.15 + (read.weight if read else 0)
    if card.face is not None or not votes.any():
        apart = np.abs(tips.mean(axis=1) - as_complex(card.quad).mean())
        for place in np.flatnonzero(apart < widths / 2):
            shared = min(overlap(card.quad, quads[place]), overlap(quads[place], card.quad))
            votes[place] += (shared > 0.75) * (0.1 * shared + 0.3 * agreeing[place])
    return int(votes.argmax()) if votes.any() else None


def targets(outlines: Sequence[Evidence], truth: Sequence[TrueCard]) -> Floats:
    """For each outline, the judge's wanted answers."""
    wanted = np.zeros((len(outlines), spec.JUDGE_COLUMNS + 1), np.float32)
    wanted[:, [spec.RIGHT, spec.FACE_DOWN]] = UNKNOWN
    wanted[:, spec.JUDGE_COLUMNS] = [back_odds(card) for card in outlines]
    owners = [_owner(card, truth) if truth else None for card in outlines]
    # One face-down card that is found makes the hand need review, however many there are.
    back_found = any(
        owner is not None and truth[owner].label == BACK and truth[owner].readable
        for owner in owners
    )
    for number, true in enumerate(truth):
        own = {
            place: (_agrees(card, true) and card.readable, card.readable, card.presence)
            for place, card in enumerate(outlines)
            if owners[place] == number
        }
        best = max(own, key=own.__getitem__, default=None)
        if true.aside:
            wanted[list(own), : spec.JUDGE_COLUMNS] = UNKNOWN
        elif best is not None and (true.readable or own[best][0]):
            wanted[best, spec.COUNTS] = 1
            wanted[best, spec.RIGHT] = (
                UNKNOWN if true.label == BACK else _agrees(outlines[best], true)
            )
            wanted[best, spec.FACE_DOWN] = true.label == BACK
        elif (
            (true.shows and not back_found) if true.label == BACK else (true.shows or true.readable)
        ):
            gaps = [
                np.linalg.norm(card.quad.mean(axis=0) - true.quad.mean(axis=0)) for card in outlines
            ]
            wanted[np.argmin(gaps) if best is None else best, spec.NEXT_TO_MISSED] = 1
    return wanted
