"""Read composed scenes as photos are read, and mark each outline against what is there."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.datasets.chance import Chance
from cardtally.datasets.scenes import Scene, View
from cardtally.labels import BACK, DECKS
from cardtally.models import spec
from cardtally.models.loader import Network
from cardtally.models.spec import Kind
from cardtally.models.training.curriculum import Curriculum
from cardtally.models.training.reader_examples import UNKNOWN
from cardtally.vision.arrange import card_width, overlap
from cardtally.vision.corners import Survey
from cardtally.vision.evidence import Evidence
from cardtally.vision.examine import Examination, image_to_read
from cardtally.vision.photos import Photo, to_jpeg
from cardtally.vision.search import first_look, second_look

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


@dataclass(frozen=True)
class Case:
    outlines: list[Evidence]
    survey: Survey
    shape: tuple[int, ...]
    truth: list[TrueCard]


def scene_to_judge(curriculum: Curriculum, chance: Chance) -> Scene:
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


def cases(scene: Scene, locator: Network, reader: Network, chance: Chance) -> Iterator[Case]:
    """The scene after the first look, and at times after the second. Some get the wrong deck."""
    deck = "cabo" if scene.deck.kind is Kind.OTHER else scene.deck.kind.name.lower()
    if chance.hit(0.4 if scene.deck.kind is Kind.OTHER else 0.02):
        deck = chance.choice(list(DECKS))
    photo = Photo(io.BytesIO(to_jpeg(scene.image)))
    surveys = [first_look(locator, photo)]
    if chance.hit(0.6):
        surveys.append(second_look(locator, photo, surveys[0]))
    for seen in surveys:
        image = image_to_read(photo, seen, deck)
        if outlines := Examination(reader, image, deck).cards(seen.corners):
            yield Case(outlines, seen, image.shape, _truth(scene))


def _label(card: Evidence) -> str:
    return BACK if card.kind is Kind.BACK else DECKS[card.deck][card.labels.argmax()]


def _agrees(card: Evidence, true: TrueCard) -> bool:
    """Some real photos are labelled with a rank alone, as `9?`."""
    label = _label(card)
    return label == true.label or f"{label[:-1]}?" == true.label


def _owner(card: Evidence, truth: Sequence[TrueCard]) -> int | None:
    """The true card that an outline stands for. The corners that were read count most."""
    quads = np.array([true.quad for true in truth])
    widths = np.array([card_width([quad]) for quad in quads])
    aheads = np.roll(quads, -1, axis=1) - quads
    aheads /= np.linalg.norm(aheads, axis=2, keepdims=True)
    agreeing = np.array([_agrees(card, true) for true in truth])
    votes = np.zeros(len(truth))
    for corner, glance in card.sightings:
        gaps = np.linalg.norm(quads - corner.tip, axis=2) / widths[:, None]
        gaps = np.where(aheads @ corner.ahead > 0.7, gaps, np.inf).min(axis=1)
        gaps -= 0.06 * agreeing * (glance is not None and glance.weight > 0.5)
        if gaps.min() < _SAME_TIP:
            votes[gaps.argmin()] += 0.15 + (glance.weight if glance else 0)
    if card.face is not None or not votes.any():
        for place, quad in enumerate(quads):
            shared = min(overlap(card.quad, quad), overlap(quad, card.quad))
            votes[place] += (shared > 0.75) * (0.1 * shared + 0.3 * agreeing[place])
    return int(votes.argmax()) if votes.any() else None


def targets(case: Case) -> Floats:
    """For each outline, the judge's wanted answers."""
    wanted = np.zeros((len(case.outlines), spec.JUDGE_COLUMNS), np.float32)
    wanted[:, spec.RIGHT] = UNKNOWN
    owners = [_owner(card, case.truth) if case.truth else None for card in case.outlines]
    for number, true in enumerate(case.truth):
        own = {
            place: (_agrees(card, true) and card.readable, card.readable, card.presence)
            for place, card in enumerate(case.outlines)
            if owners[place] == number
        }
        best = max(own, key=own.__getitem__, default=None)
        if best is not None and (true.readable or own[best][0]):
            wanted[best, spec.COUNTS] = 1
            wanted[best, spec.RIGHT] = _agrees(case.outlines[best], true)
        elif true.shows or (true.readable and true.label != BACK):
            gaps = [np.linalg.norm(card.middle - true.quad.mean(axis=0)) for card in case.outlines]
            wanted[np.argmin(gaps) if best is None else best, spec.NEXT_TO_MISSED] = 1
    return wanted
