"""Cut the reader's examples from a scene: true corners and faces, and false ones."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.datasets.chance import Chance
from cardtally.datasets.indices import Area
from cardtally.datasets.scenes import Scene
from cardtally.labels import BACK, JOKER, UNREAD
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.models.spec import Kind
from cardtally.vision import imaging
from cardtally.vision.classify.crops import CROP, corner_window, face_window
from cardtally.vision.geometry import (
    UNIT,
    as_complex,
    card_width,
    mapping,
    on_card,
    overlap,
    project,
)
from cardtally.vision.join import Outline
from cardtally.vision.locate.corners import detect
from cardtally.vision.native.pictures import ArrayPicture

UNKNOWN = -1
_MAX_SHIFT = 0.5
"""In crops. One that lies further off may not show the index."""
_MIN_SUIT_SHOWN, _MAX_SUIT_HIDDEN = 0.4, 0.16
"""Shares of the sign. It is symmetrical, so nearly half of it is enough."""
_FIRST_PIP = Area(0.27, 0.2, 0.12, 0.14)
_OTHER_OF_ITS_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}
_HINTED_SUIT = 0.8
"""The probability that is taught for a suit that only a sliver of the sign or a pip may tell."""


@dataclass(frozen=True)
class Example:
    """A crop and what is known of it. A field left at its default teaches nothing."""

    crop: Pixels
    kind: Kind
    label: str = ""
    legible: int = UNKNOWN
    turned: int = UNKNOWN
    shift: Floats | None = None
    mirrored: bool = False
    suits: dict[str, float] | None = None
    """The probability of each that the crop leaves possible, if it does not show the sign."""

    def targets(self) -> list[float]:
        rank, suit = (self.label, "") if self.label == JOKER else (self.label[:-1], self.label[-1:])
        standard = self.kind is Kind.STANDARD
        choices = (
            (rank if standard else "", spec.RANKS),
            ("" if standard else self.label, spec.SYMBOLS),
        )
        classes = [names.index(name) if name in names else UNKNOWN for name, names in choices]
        possible = (self.suits or {suit: 1.0}) if standard else {}
        suits = [possible.get(each, 0) for each in spec.SUITS]
        shift = [math.nan] * 8 if self.shift is None else self.shift.ravel().tolist()
        mirrored = self.mirrored if self.label or self.mirrored else UNKNOWN
        return [self.kind, *classes, self.legible, self.turned, mirrored, *suits, *shift]

    def in_a_mirror(self) -> "Example":
        return Example(self.crop[:, ::-1], self.kind, mirrored=True)


def _cut(picture: ArrayPicture, window: Points) -> Pixels:
    """`window` is in pixels."""
    return np.asarray(imaging.cut(picture, [window / max(picture.size)], CROP)[0])


def misplaced(
    picture: ArrayPicture, window: Points, whole: bool, chance: Chance
) -> tuple[Pixels, Floats]:
    """Cut a window as far off as the locator may put it; return the crop and the way back."""
    slack = chance.choice((0.5, 1, 1, 1.8))
    if whole:
        places = UNIT + chance.noise(4, 2) * 0.022 * slack + chance.noise(2) * 0.012 * slack
    else:
        stretch = (
            np.eye(2) * math.exp(chance.gauss(0, 0.07 * slack)) + chance.noise(2, 2) * 0.05 * slack
        )
        places = (UNIT - 0.3) @ stretch + 0.3 + chance.noise(2) * (0.04, 0.025) * slack
    used = on_card(window, places)
    return _cut(picture, used), _shift(used, window)


def _shift(used: Points, window: Points) -> Floats:
    return (project(window, mapping(used, UNIT)) - UNIT) / spec.SHIFT_UNIT


def _kind_and_label(scene: Scene, number: int) -> tuple[Kind, str]:
    label = scene.cards[number].label
    kind = {BACK: Kind.BACK, UNREAD: Kind.OTHER}.get(label, scene.deck.kind)
    return kind, label if kind is Kind.STANDARD or label in spec.SYMBOLS else ""


def possible_suits(scene: Scene, number: int, corner: int) -> dict[str, float] | None:
    """None where the sign shows. With only the rank in sight, its ink leaves two suits."""
    suit, sign = scene.cards[number].label[-1], scene.deck.suit
    if sign is None or suit not in _OTHER_OF_ITS_COLOUR:
        return None
    shown = scene.area_shown(number, corner, sign)
    if shown >= _MIN_SUIT_SHOWN:
        return None
    hidden = max(shown, scene.area_shown(number, corner, _FIRST_PIP)) <= _MAX_SUIT_HIDDEN
    own = 0.5 if hidden else _HINTED_SUIT
    return {suit: own, _OTHER_OF_ITS_COLOUR[suit]: 1 - own}


def card_examples(
    scene: Scene, picture: ArrayPicture, number: int, chance: Chance
) -> Iterator[Example]:
    card, deck = scene.cards[number], scene.deck
    kind, label = _kind_and_label(scene, number)
    pictured = kind in (Kind.SKYJO, Kind.CABO, Kind.UNO)
    insets = np.abs(UNIT - (spec.INSET, spec.INSET * deck.aspect))
    for corner in range(4 * (card.label != UNREAD)):  # a blank wild's corners are any wild's
        legible = scene.index_shown(number, corner)
        share = 0.35 if kind is Kind.BACK else (0.55 if pictured else 0.9) if legible else 0.2
        if scene.shown(number, insets[corner]) and chance.hit(share):
            crop, shift = misplaced(picture, corner_window(card.quad, corner), False, chance)
            suits = possible_suits(scene, number, corner) if legible else None
            yield Example(crop, kind, label if legible else "", legible, shift=shift, suits=suits)
    shown = scene.face_shown(number)
    if shown > 0.6 and chance.hit(0.7 if kind is Kind.STANDARD else 1):
        turned = chance.randrange(2)
        crop, shift = misplaced(
            picture, face_window(np.roll(card.quad, 2 * turned, axis=0)), True, chance
        )
        upright_shows = label and kind is not Kind.STANDARD
        yield Example(crop, kind, label, 1, turned if upright_shows else UNKNOWN, shift)
    # Without suits, a face is read even in a fan, where the crop shows mostly its neighbour.
    covered = shown < 0.5 and (shown > 0.15 or scene.readable(number))
    if covered and chance.hit(0.04 if kind is Kind.STANDARD else 0.6):
        crop, _ = misplaced(picture, face_window(card.quad), True, chance)
        yield Example(crop, kind, legible=0)


def false_poses(
    picture: ArrayPicture, quads: list[Points], count: int, chance: Chance
) -> Iterator[Example]:
    """Crops of cards that are not there: sideways, inside a card, between cards, on the table."""
    tips = np.concatenate(quads)
    for _ in range(count):
        quad = chance.choice(quads)
        width = float(np.linalg.norm(quad[1] - quad[0]))
        whole = chance.hit(0.3)
        if chance.hit(0.45):
            false = np.roll(quad, chance.choice((1, 3)), axis=0)
            false = false if whole or chance.hit(0.6) else on_card(false, UNIT * (0.7, 1.43))
        else:
            turn = (
                chance.randrange(4) * math.pi / 2
                if chance.hit(0.7)
                else chance.uniform(0, math.tau)
            )
            spin = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
            start = on_card(
                quad,
                chance.arrays.uniform(-0.6, 1.6, 2) if chance.hit(0.5) else chance.arrays.random(2),
            )
            if np.linalg.norm(tips - start, axis=1).min() < 0.17 * width:
                continue
            false = (quad - quad[0]) @ spin * chance.scale(0.35, 1.3) + start
        if not ((false[0] > 0).all() and (false[0] < picture.size).all()):
            continue
        window = face_window(false) if whole else corner_window(false, 0)
        if not whole and chance.hit(0.3):
            window = corner_window(np.roll(on_card(false, UNIT * (1.43, 0.7)), 1, axis=0), 1)
        yield Example(_cut(picture, window), Kind.NOTHING, legible=0)


def located_examples(
    scene: Scene, picture: ArrayPicture, locator: Network, chance: Chance
) -> Iterator[Example]:
    """Crops where the locator puts them: at the indices of partly hidden cards, whose poses it
    finds hardest, and at the corners that it imagines, which the reader must learn to refuse."""
    quads = [card.quad for card in scene.cards]
    longest, width = max(picture.size), card_width(quads)
    tips = as_complex(np.concatenate(quads))
    aheads = as_complex(np.concatenate([np.roll(quad, -1, axis=0) - quad for quad in quads]))
    side = longest / width * chance.scale(40, 80)
    for corner in detect(locator, imaging.View(picture), side).corners:
        slot = int(corner.leads < 0)
        close = np.abs(tips - corner.tip * longest) < 0.15 * width
        close &= np.cos(np.angle(aheads / corner.ahead)) > 0.8
        close[1 - slot :: 2] = False
        quad = Outline.lone(corner, slot).quad * longest
        used = corner_window(quad, slot)
        if close.any():
            nearest = np.where(close, np.abs(tips - corner.tip * longest), np.inf).argmin()
            number, place = divmod(int(nearest), 4)
            kind, label = _kind_and_label(scene, number)
            if label and scene.face_shown(number) < 0.8 and scene.index_shown(number, place):
                shift = _shift(used, corner_window(quads[number], place))
                if np.abs(shift).max() * spec.SHIFT_UNIT < _MAX_SHIFT:
                    suits = possible_suits(scene, number, place)
                    yield Example(_cut(picture, used), kind, label, 1, shift=shift, suits=suits)
            continue
        yield Example(_cut(picture, used), Kind.NOTHING, legible=0)
        if chance.hit(0.4) and all(
            min(overlap(quad, true), overlap(true, quad)) < 0.62 for true in quads
        ):
            yield Example(_cut(picture, face_window(quad)), Kind.NOTHING, legible=0)
