"""Read composed scenes as photos are read, and mark each outline against what is there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.datasets.chance import Chance
from cardtally.datasets.scenes import Scene, View
from cardtally.labels import BACK, DECKS
from cardtally.models import spec
from cardtally.models.network import Networks
from cardtally.models.spec import Kind
from cardtally.training.curriculum import Curriculum
from cardtally.training.judge_task import Case
from cardtally.training.reader_examples import UNKNOWN
from cardtally.vision import imaging
from cardtally.vision.classify.evidence import Evidence
from cardtally.vision.classify.examination import Examination
from cardtally.vision.geometry import as_complex, card_width, overlap
from cardtally.vision.judge.features import features
from cardtally.vision.judge.selection import judge
from cardtally.vision.locate.search import closer_look, scout, second_look
from cardtally.vision.native.pictures import ArrayPicture

_UNSETTLED = 0.03
"""A second look is taken wherever the present judge has more doubt than this."""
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


def _scene(curriculum: Curriculum, chance: Chance) -> Scene:
    """Mostly a whole hand, at times a part of one that the frame cuts."""
    width, harshness = chance.scale(65, 170), chance.uniform(0.1, 0.8)
    if chance.hit(0.2):
        size = (int(width * 5), int(width * 4))
        return curriculum.scene(View(size, width, tilt=60, harshness=harshness))
    return curriculum.whole_hand(width, tilt=60, harshness=harshness)


def _truth(scene: Scene) -> list[TrueCard]:
    longest = max(scene.image.shape[:2])
    return [
        TrueCard(
            card.label,
            card.quad / longest,
            scene.readable(place),
            card.group is not None and card.label != BACK and scene.face_shown(place) > 0.1,
        )
        for place, card in enumerate(scene.cards)
    ]


def cases(curriculum: Curriculum, networks: Networks, chance: Chance) -> Iterator[Case]:
    """A new scene after the first look, and after the second. Some get the wrong deck."""
    scene = _scene(curriculum, chance)
    deck = "cabo" if scene.deck.kind is Kind.OTHER else scene.deck.kind.name.lower()
    if chance.hit(0.4 if scene.deck.kind is Kind.OTHER else 0.02):
        deck = chance.choice(list(DECKS))
    view = imaging.View(ArrayPicture(scene.image))
    seen = closer_look(networks.locator, scout(networks.locator, view, table=False))
    examination = Examination(networks.reader, seen, deck)
    while outlines := examination.evidence(seen.corners):
        yield features(outlines, seen).astype(np.float16), targets(outlines, _truth(scene))
        if any(corner.looks > 1 for corner in seen.corners):
            break
        places = [
            card.middle
            for card in judge(networks.judge, outlines, seen)
            if max(min(card.counts, 1 - card.counts * card.right), card.next_to_missed) > _UNSETTLED
        ]
        again = second_look(networks.locator, seen, places) if places else seen
        if all(corner.looks == 1 for corner in again.corners):
            break
        seen = again


def _label(card: Evidence) -> str:
    return BACK if card.kind is Kind.BACK else DECKS[card.deck][card.best]


def _agrees(card: Evidence, true: TrueCard) -> bool:
    """Some real photos are labelled with a rank alone, as `9?`."""
    label = _label(card)
    return label == true.label or f"{label[:-1]}?" == true.label


def _owner(card: Evidence, truth: Sequence[TrueCard]) -> int | None:
    """The true card that an outline stands for. The corners that were read count most."""
    quads = np.array([true.quad for true in truth])
    widths = np.array([card_width([quad]) for quad in quads])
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
        for place, quad in enumerate(quads):
            shared = min(overlap(card.quad, quad), overlap(quad, card.quad))
            votes[place] += (shared > 0.75) * (0.1 * shared + 0.3 * agreeing[place])
    return int(votes.argmax()) if votes.any() else None


def targets(outlines: Sequence[Evidence], truth: Sequence[TrueCard]) -> Floats:
    """For each outline, the judge's wanted answers."""
    wanted = np.zeros((len(outlines), spec.JUDGE_COLUMNS), np.float32)
    wanted[:, spec.RIGHT] = UNKNOWN
    owners = [_owner(card, truth) if truth else None for card in outlines]
    for number, true in enumerate(truth):
        own = {
            place: (_agrees(card, true) and card.readable, card.readable, card.presence)
            for place, card in enumerate(outlines)
            if owners[place] == number
        }
        best = max(own, key=own.__getitem__, default=None)
        if best is not None and (true.readable or own[best][0]):
            wanted[best, spec.COUNTS] = 1
            wanted[best, spec.RIGHT] = _agrees(outlines[best], true)
        elif true.shows or (true.readable and true.label != BACK):
            gaps = [
                np.linalg.norm(card.quad.mean(axis=0) - true.quad.mean(axis=0)) for card in outlines
            ]
            wanted[np.argmin(gaps) if best is None else best, spec.NEXT_TO_MISSED] = 1
    return wanted
