"""Draw decks with art of their own: numbered ones, and ones that have only pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from cardtally.arrays import Colour, Pixels
from cardtally.datasets import patterns
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import HEIGHT, WIDTH, Printing
from cardtally.datasets.glyphs import bolder, stamp, text_mask
from cardtally.datasets.indices import Area
from cardtally.datasets.scenery import NO_SCENERY, Scenery
from cardtally.models.spec import NUMBERS, Kind
from cardtally.vision.geometry import UNIT

WHITE, BLACK = (250, 250, 248), (15, 15, 18)
_PATCHES = (
    *(WHITE, BLACK, (210, 30, 30), (245, 215, 30)),
    *((40, 150, 60), (30, 70, 190), (150, 50, 170), (110, 205, 235)),
)
_RULED_SHARE, _BANNER_SHARE = 0.3, 0.35


@dataclass(frozen=True)
class NumberStyle:
    """The look of a drawn number deck."""

    seed: int
    font: str
    art: str
    """`full`: a picture to the edge; `figure`: one on bare paper; `colour`: a coloured ground;
    `pips`: up to ten small pictures."""
    border: int
    """In pixels of the face; 0 for none."""
    indexed: tuple[int, ...]
    badge: str
    big_numeral: bool
    shared_art: int
    """How many neighbouring values show the same picture."""
    index_height: float
    mark: str = "numeral"
    """What the corners show: a `numeral`, a two-coloured `patch`, or `none`."""
    ornaments: bool = True
    """It may have ruled lines or a banner, as its seed decides."""

    @property
    def index_at(self) -> tuple[float, float]:
        margin = self.border / WIDTH + 0.03 + (0.035 if self.badge != "none" else 0)
        return margin + self.index_height * 0.7, margin * 0.7 + self.index_height * 0.6


def number_style(seed: int, fonts: Sequence[str], numbered: bool = True) -> NumberStyle:
    chance = Chance(seed)
    art = chance.among({"full": 4, "figure": 3, "colour": 3, "pips": 0 if numbered else 1})
    bare = 0 if art == "colour" else 1.5
    mark = "numeral" if numbered else chance.among({"numeral": 7, "patch": 0.6, "none": bare})
    shared = 1 if mark == "none" else chance.choice((1, 1, 1, 1, 2, 4, 200))
    return NumberStyle(
        seed=seed,
        font=chance.choice(fonts),
        art=art,
        border=chance.randint(7, 18) if chance.hit(0.75 if art == "colour" else 0.3) else 0,
        indexed=chance.choice(
            [(0, 2)] * 7 + [(0, 1, 2, 3), (0, 1), (0,), (1,), (2,), (3,), (1, 3)]
        ),
        badge=chance.among({"none": 5, "round": 2, "diamond": 1, "square": 1}),
        big_numeral=mark == "numeral" and chance.hit(0.85 if art == "colour" else 0.12),
        shared_art=shared,
        index_height=chance.uniform(0.075, 0.15),
        mark=mark,
    )


def random_labels(style: NumberStyle) -> tuple[str, ...]:
    """Cards with no numeral get names, so that nobody takes those for their print."""
    if style.mark != "numeral":
        return tuple(f"P{number}" for number in range(40))
    return NUMBERS if style.seed % 4 else tuple(map(str, range(1, 105)))


def numeral_mask(label: str, font: str, weight: int) -> Pixels:
    mask = bolder(text_mask(label, font), weight)
    if label in ("6", "9"):
        bar = np.zeros((20, mask.shape[1]), np.uint8)
        bar[11:] = 255
        mask = np.vstack([mask, bar])
    return mask


def printed_size(mask: Pixels, height: float, widest: float) -> tuple[float, float]:
    return min(height * mask.shape[1] / mask.shape[0] * HEIGHT / WIDTH, widest), height


def _against(ground: Pixels) -> Colour:
    return BLACK if ground.mean() > 135 else WHITE


def _pips(paper: Pixels, place: int, style: NumberStyle, scenery: Scenery) -> Pixels:
    suit, count = Chance(f"{style.seed} suit {place // 10}"), 1 + place % 10
    disc = cv2.circle(np.zeros((40, 40, 4), np.uint8), (20, 20), 18, (*suit.colour(), 255), -1)
    pip, rows = suit.choice(scenery.cutouts or [disc]), (count + 1) // 2
    for number in range(count):
        x = 0.5 if number == count - 1 and count % 2 else 0.34 + 0.32 * (number % 2)
        patterns.paste(paper, pip, (x, 0.15 + 0.7 * (number // 2 + 0.5) / rows), 0.24)
    return paper


def _picture(place: int, style: NumberStyle, scenery: Scenery) -> Pixels:
    chance, deck = Chance(f"{style.seed} art {place}"), Chance(style.seed + 1)
    if style.art == "full":
        return patterns.illustration(WIDTH, HEIGHT, scenery, chance)
    paper = patterns.flat(WIDTH, HEIGHT, deck.colour(saturation=(0, 0.15), value=(0.85, 1)))
    if style.art == "pips":
        return _pips(paper, place, style, scenery)
    if style.art == "figure" and scenery.cutouts and deck.hit(0.6):
        patterns.paste(paper, chance.choice(scenery.cutouts), (0.5, 0.5), deck.uniform(0.6, 1))
        return paper
    if style.art == "figure":
        shape = np.zeros((HEIGHT, WIDTH), np.uint8)
        patterns.scribble(shape[45:-45, 30:-30], [(1, 1, 1)], 14, 60, chance)
        return patterns.mix(paper, patterns.illustration(WIDTH, HEIGHT, scenery, chance), shape)
    face = patterns.flat(WIDTH, HEIGHT, chance.colour(saturation=(0.3, 1), value=(0.4, 1)))
    x, y, line = deck.randint(55, 95), deck.randint(55, 130), deck.choice((-1, -1, 2, 6))
    if deck.hit(0.4):
        cv2.rectangle(face, (WIDTH // 2 - x, y), (WIDTH // 2 + x, HEIGHT - y), WHITE, line)
    elif deck.hit(0.5):
        cv2.circle(face, (WIDTH // 2, HEIGHT // 2), x, WHITE, line, cv2.LINE_AA)
    return face


def _draw_rules(face: Pixels, own: Chance, deck: Chance) -> None:
    """Printed lines that run round the face, whose corners are not the card's."""
    x, y = deck.randint(6, 26), deck.randint(6, 30)
    for _ in range(deck.randint(1, 3)):
        ink = deck.choice((BLACK, WHITE, deck.colour(), own.colour(), own.colour()))
        line, cut = deck.choice((1, 2, 3, 5, 9)), deck.choice((0, 0, 0, 8, 20))
        corner = np.array([(x, y + cut), (x + cut, y)])
        top = np.vstack([corner, corner[::-1] * (-1, 1) + (WIDTH, 0)])
        cv2.polylines(face, [np.vstack([top, (WIDTH, HEIGHT) - top])], True, ink, line, cv2.LINE_AA)
        x, y = x + line + deck.randint(2, 12), y + line + deck.randint(2, 16)


def _draw_banner(face: Pixels, font: str, own: Chance, deck: Chance) -> None:
    """A band with a word on it, right across the face, whose edges are no seams between cards."""
    middle = deck.choice((0.5, 0.5, deck.uniform(0.2, 0.85), deck.uniform(0.7, 0.85)))
    height, slant = deck.uniform(0.08, 0.3), deck.choice((0, 0, deck.uniform(-0.15, 0.15)))
    band = np.array([(x, middle + height * (y - 0.5) + slant * (1 - 2 * x)) for x, y in UNIT])
    outline, ground = (band * (WIDTH, HEIGHT)).astype(int), deck.choice((WHITE, own.colour()))
    cv2.fillPoly(face, [outline], ground, cv2.LINE_AA)
    if line := deck.choice((0, 1, 2, 4)):
        cv2.polylines(face, [outline], True, deck.choice((BLACK, deck.colour())), line, cv2.LINE_AA)
    word, ink = text_mask(patterns.word(own), font), _against(np.array(ground))
    stamp(face, word, (0.5, middle), (own.uniform(0.35, 0.8), height * 0.55), ink)


def _paint(label: str, labels: Sequence[str], style: NumberStyle, scenery: Scenery) -> Pixels:
    deck = Chance(style.seed + 2)
    if label == "BACK":
        return patterns.card_back(scenery, deck)
    place = labels.index(label)
    face = _picture(place // style.shared_art, style, scenery)
    mask = numeral_mask(label, style.font, deck.choice((0, 1, 2, 4)))
    if style.ornaments and (banners := Chance(style.seed + 5)).hit(_BANNER_SHARE):
        _draw_banner(face, style.font, Chance(f"{style.seed} {place // style.shared_art}"), banners)
    if style.big_numeral:
        size = printed_size(mask, deck.uniform(0.25, 0.45), 0.65)
        own = tuple(int(level) for level in face[2, 2])
        ink = _against(face[120:200, 80:144])
        coloured = ink == BLACK and style.art == "colour" and deck.hit(0.6)
        stamp(face, bolder(mask, 4), (0.51, 0.51), (size[0] + 0.03, size[1] + 0.02), BLACK)
        stamp(face, mask, (0.5, 0.5), size, (own[0], own[1], own[2]) if coloured else ink)
    if style.border:
        face = patterns.framed(face, style.border, WHITE if deck.hit(0.8) else deck.colour())
    if style.ornaments and (rules := Chance(style.seed + 4)).hit(_RULED_SHARE):
        _draw_rules(face, Chance(f"{style.seed} rules {place}"), rules)
    if style.mark == "numeral":
        _draw_indices(face, mask, style, Chance(style.seed + 3))
    elif style.mark == "patch":
        _draw_patches(face, place, style)
    return face


def _draw_patches(face: Pixels, place: int, style: NumberStyle) -> None:
    (x, y), height = style.index_at, style.index_height
    for across in (x, 1 - x):
        for turned in (False, True):
            for colour, size in zip(divmod(place, len(_PATCHES)), (1.4, 0.85), strict=True):
                solid, sides = np.full((4, 4), 255, np.uint8), (height * size * 1.4, height * size)
                stamp(face, solid, (across, y), sides, _PATCHES[colour % len(_PATCHES)], turned)


def _draw_indices(face: Pixels, mask: Pixels, style: NumberStyle, deck: Chance) -> None:
    ground, upright = deck.choice((WHITE, deck.colour(), deck.colour())), len(style.indexed) == 1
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
        stamp(face, mask, place, printed_size(mask, height, height * 1.5), ink, turned)


def draw_number_deck(
    style: NumberStyle, labels: tuple[str, ...], scenery: Scenery = NO_SCENERY
) -> Printing:
    return Printing(
        Kind.OTHER,
        labels,
        lambda label: _paint(label, labels, style, scenery),
        aspect=Chance(style.seed).uniform(0.58, 0.75),
        indexed=style.indexed if style.mark == "numeral" else (),
        index=Area(*style.index_at),
    )
