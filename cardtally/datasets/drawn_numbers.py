"""Draw number decks with art of their own, and other printings of a known deck."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from cardtally.arrays import Colour, Pixels
from cardtally.datasets import patterns
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import HEIGHT, WIDTH, Deck
from cardtally.datasets.glyphs import bolder, stamp, text_mask
from cardtally.models.spec import NUMBERS, Kind

_WHITE, _BLACK = (250, 250, 248), (15, 15, 18)


@dataclass(frozen=True)
class NumberStyle:
    """The look of a drawn number deck."""

    seed: int
    font: str
    art: str
    """`full`: a picture to the edge; `figure`: one on bare paper; `colour`: a coloured ground."""
    border: int
    """In pixels of the face; 0 for none."""
    indexed: tuple[int, ...]
    badge: str
    big_numeral: bool
    shared_art: bool
    """Whether each two neighbouring values show the same picture."""
    index_height: float

    @property
    def index_at(self) -> tuple[float, float]:
        margin = self.border / WIDTH + 0.03 + (0.035 if self.badge != "none" else 0)
        return margin + self.index_height * 0.7, margin * 0.7 + self.index_height * 0.6


def number_style(seed: int, fonts: Sequence[str]) -> NumberStyle:
    chance = Chance(seed)
    art = chance.among({"full": 4, "figure": 3, "colour": 3})
    return NumberStyle(
        seed=seed,
        font=chance.choice(fonts),
        art=art,
        border=chance.randint(7, 18) if chance.hit(0.75 if art == "colour" else 0.3) else 0,
        indexed=chance.choice(
            [(0, 2)] * 7 + [(0, 1, 2, 3), (0, 1), (0,), (1,), (2,), (3,), (1, 3)]
        ),
        badge=chance.among({"none": 5, "round": 2, "diamond": 1, "square": 1}),
        big_numeral=chance.hit(0.9 if art == "colour" else 0.12),
        shared_art=chance.hit(0.15),
        index_height=chance.uniform(0.075, 0.15),
    )


def _numeral(label: str, font: str, weight: int) -> Pixels:
    mask = bolder(text_mask(label, font), weight)
    if label in ("6", "9"):
        bar = np.zeros((20, mask.shape[1]), np.uint8)
        bar[11:] = 255
        mask = np.vstack([mask, bar])
    return mask


def _size(mask: Pixels, height: float, widest: float) -> tuple[float, float]:
    return min(height * mask.shape[1] / mask.shape[0] * HEIGHT / WIDTH, widest), height


def _against(ground: Pixels) -> Colour:
    return _BLACK if ground.mean() > 135 else _WHITE


def _picture(label: str, style: NumberStyle, pictures: Sequence[Pixels]) -> Pixels:
    place = NUMBERS.index(label)
    chance = Chance(f"{style.seed} art {place // 2 if style.shared_art else place}")
    deck = Chance(style.seed + 1)
    if style.art == "full":
        return patterns.illustration(WIDTH, HEIGHT, pictures, chance)
    shape = np.zeros((HEIGHT, WIDTH), np.uint8)
    if style.art == "figure":
        patterns.scribble(shape[45:-45, 30:-30], [(1, 1, 1)], 14, 60, chance)
        paper = patterns.flat(WIDTH, HEIGHT, deck.colour(saturation=(0, 0.15), value=(0.85, 1)))
        return patterns.mix(paper, patterns.illustration(WIDTH, HEIGHT, pictures, chance), shape)
    face = patterns.flat(WIDTH, HEIGHT, chance.colour(saturation=(0.6, 1), value=(0.5, 1)))
    if deck.hit(0.7):
        axes, tilt = (deck.randint(65, 95), deck.randint(80, 150)), deck.uniform(-10, 35)
        cv2.ellipse(
            face, (WIDTH // 2, HEIGHT // 2), axes, tilt, 0, 360, _WHITE, deck.choice((-1, -1, 6))
        )
    return face


def _paint(label: str, style: NumberStyle, pictures: Sequence[Pixels]) -> Pixels:
    deck = Chance(style.seed + 2)
    if label == "BACK":
        return patterns.card_back(pictures, deck)
    face = _picture(label, style, pictures)
    mask = _numeral(label, style.font, deck.choice((0, 1, 2, 4)))
    if style.big_numeral:
        size = _size(mask, deck.uniform(0.25, 0.45), 0.65)
        own = tuple(int(level) for level in face[2, 2])
        ink = _against(face[120:200, 80:144])
        coloured = ink == _BLACK and style.art == "colour" and deck.hit(0.6)
        stamp(face, bolder(mask, 4), (0.51, 0.51), (size[0] + 0.03, size[1] + 0.02), _BLACK)
        stamp(face, mask, (0.5, 0.5), size, (own[0], own[1], own[2]) if coloured else ink)
    if style.border:
        face = patterns.framed(face, style.border, _WHITE if deck.hit(0.8) else deck.colour())
    _draw_indices(face, mask, style, Chance(style.seed + 3))
    return face


def _draw_indices(face: Pixels, mask: Pixels, style: NumberStyle, deck: Chance) -> None:
    ground, upright = deck.choice((_WHITE, deck.colour(), deck.colour())), len(style.indexed) == 1
    badge = np.zeros((64, 64), np.uint8)
    if style.badge == "round":
        cv2.circle(badge, (32, 32), 31, 255, -1, cv2.LINE_AA)
    elif style.badge == "diamond":
        cv2.fillPoly(badge, [np.array([(32, 0), (63, 32), (32, 63), (0, 32)])], 255, cv2.LINE_AA)
    elif style.badge == "square":
        badge[6:-6, 6:-6] = 255
    (x, y), height = style.index_at, style.index_height
    for corner in style.indexed:
        centre = (x if corner in (0, 3) else 1 - x, y if corner < 2 else 1 - y)
        stamp(face, badge, centre, (height * 2.4, height * 1.85), ground)
        row, column = int(centre[1] * HEIGHT), int(centre[0] * WIDTH)
        ink = _against(face[row - 10 : row + 10, column - 10 : column + 10])
        turned = corner >= 2 and not upright
        place = (1 - centre[0], 1 - centre[1]) if turned else centre
        stamp(face, mask, place, _size(mask, height, height * 1.5), ink, turned)


def draw_number_deck(
    style: NumberStyle, labels: tuple[str, ...], pictures: Sequence[Pixels] = ()
) -> Deck:
    return Deck(
        Kind.OTHER,
        labels,
        lambda label: _paint(label, style, pictures),
        aspect=Chance(style.seed).uniform(0.62, 0.75),
        indexed=style.indexed,
        index_at=style.index_at,
    )


def _reletter(face: Pixels, label: str, font: str, chance: Chance) -> None:
    """Paint over a borderless card's numerals and its word, as another printing might."""
    soft = cv2.resize(
        cv2.medianBlur(cv2.resize(face, (WIDTH // 4, HEIGHT // 4)), 13), (WIDTH, HEIGHT)
    )
    if chance.hit(0.5):
        face[-58:, :150] = soft[-58:, :150]
        if chance.hit(0.7):
            stamp(face, text_mask(patterns.word(chance), font), (0.32, 0.9), (0.5, 0.09), _WHITE)
    if chance.hit(0.7):
        face[:62, :66], face[-62:, -66:] = soft[:62, :66], soft[-62:, -66:]
        mask = _numeral(label, font, chance.randint(0, 3))
        size = _size(mask, chance.uniform(0.1, 0.16), 0.25)
        centre = (
            size[0] / 2 + chance.uniform(0.03, 0.09),
            size[1] / 2 + chance.uniform(0.025, 0.06),
        )
        for turned in (False, True):
            stamp(face, mask, centre, size, _WHITE, turned)


def reprint(deck: Deck, seed: int, fonts: Sequence[str]) -> Deck:
    """The same art from another press: other hues, another cut, and for Cabo other lettering."""

    def paint(label: str) -> Pixels:
        chance, own = Chance(seed), Chance(f"{seed} {label}")
        zoom = chance.uniform(0.93, 1.04)
        shift = (
            own.gauss(0, 2) + WIDTH * (1 - zoom) / 2,
            own.gauss(0, 2) + HEIGHT * (1 - zoom) / 2,
        )
        matrix = np.array([[zoom, 0, shift[0]], [0, zoom, shift[1]]])
        face = cv2.warpAffine(
            deck.face(label), matrix, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE
        )
        hsv = cv2.cvtColor(face, cv2.COLOR_RGB2HSV_FULL)
        hsv[..., 0] += np.uint8(round(chance.gauss(0, 5) + own.gauss(0, 6)) % 256)
        hsv = cv2.multiply(hsv, (1, chance.scale(0.55, 1.3), 1, 1), dtype=cv2.CV_8U)
        curve = (np.linspace(0, 1, 256) ** chance.scale(0.65, 1.7) * 255).astype(np.uint8)
        face = cv2.LUT(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB_FULL), curve)
        if deck.kind is Kind.CABO and label != "BACK" and chance.hit(0.35):
            _reletter(face, label, chance.choice(fonts), chance)
        if chance.hit(0.15):
            face = patterns.framed(face, chance.randint(2, 5), _WHITE, 12)
        return face

    return replace(deck, paint=paint, _painted={})
