"""Household things that lie among the cards, many of them of about a card's size and shape."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from cardtally.arrays import Colour, Pixels
from cardtally.datasets import patterns
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import rounded_mask
from cardtally.datasets.scenery import Scenery

_PIXELS = 110
"""Of a thing's picture, for each card width."""


@dataclass(frozen=True)
class Thing:
    picture: Pixels
    """RGBA."""
    height: float = 1.0
    """How much longer its shadow is than a card's."""

    @property
    def size(self) -> tuple[float, float]:
        """In card widths."""
        return self.picture.shape[1] / _PIXELS, self.picture.shape[0] / _PIXELS


def _blank(width: float, length: float, colour: Colour) -> Pixels:
    return patterns.flat(round(width * _PIXELS), round(length * _PIXELS), colour)


def _cut_out(image: Pixels, radius: float, height: float = 1.0) -> Thing:
    rows, columns = image.shape[:2]
    mask = rounded_mask(columns, rows, min(round(radius * _PIXELS), min(rows, columns) // 2 - 1))
    return Thing(np.dstack([image, mask]), height)


def _write(image: Pixels, text: str, at: tuple[float, float], size: float, ink: Colour) -> None:
    font = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_COMPLEX, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX)
    origin = (int(at[0]), int(at[1]))
    cv2.putText(image, text, origin, font[sum(ink) % 3], size, ink, 1 + int(size), cv2.LINE_AA)


def _print(image: Pixels, scenery: Scenery, chance: Chance) -> None:
    """A picture, a pattern or a name, as on a box or a coaster."""
    rows, columns = image.shape[:2]
    rim = int(min(rows, columns) * chance.choice((0, 0.05, 0.12)))
    inner, size = np.s_[rim : rows - rim, rim : columns - rim], (columns - 2 * rim, rows - 2 * rim)
    style = chance.among({"picture": 3, "pattern": 2, "disc": 2, "plain": 2})
    if style == "picture":
        image[inner] = patterns.illustration(*size, scenery, chance)
    elif style == "pattern":
        image[inner] = patterns.tiling(*size, (chance.colour(), chance.colour()), chance)
    elif style == "disc":
        middle, radius = (columns // 2, rows // 2), int(min(size) * chance.uniform(0.25, 0.48))
        cv2.circle(image, middle, radius, chance.colour(), chance.choice((-1, -1, 4)), cv2.LINE_AA)
        cv2.circle(image, middle, radius, chance.colour(), chance.randint(1, 5), cv2.LINE_AA)
    for _ in range(chance.choice((0, 0, 1, 2))):
        at = (columns * chance.uniform(0.05, 0.3), rows * chance.uniform(0.2, 0.9))
        _write(image, patterns.word(chance), at, columns / 190, chance.colour())


def phone(scenery: Scenery, chance: Chance) -> Thing:
    width = chance.uniform(1, 1.5)
    dark = chance.colour(saturation=(0, 0.4), value=(0.01, 0.16))
    case = dark if chance.hit(0.6) else chance.colour()
    image = _blank(width, width * chance.uniform(1.85, 2.25), case)
    rows, columns = image.shape[:2]
    side = chance.among({"off": 5, "on": 2, "back": 3})
    if side == "back":
        for lens in range(chance.randint(1, 3)):
            cv2.circle(image, (24, 24 + 26 * lens), 11, (20, 20, 25), -1, cv2.LINE_AA)
    else:
        rim = chance.randint(3, 9)
        size, gleam = (columns - 2 * rim, rows - 2 * rim), chance.colour((0, 1), (0, 0.2), (0, 0.3))
        lit = patterns.illustration(*size, scenery, chance) if side == "on" else None
        screen = patterns.gradient(*size, (dark, gleam), chance) if lit is None else lit
        image[rim:-rim, rim:-rim] = screen
    return _cut_out(image, chance.uniform(0.04, 0.22), 3)


def coaster(scenery: Scenery, chance: Chance) -> Thing:
    side = chance.uniform(1.1, 1.9)
    image = _blank(side, side * chance.uniform(0.97, 1.08), chance.colour())
    _print(image, scenery, chance)
    return _cut_out(image, chance.choice((side, chance.uniform(0, 0.3), chance.uniform(0, 0.1))), 2)


def score_pad(scenery: Scenery, chance: Chance) -> Thing:
    width = chance.scale(1.05, 3)
    paper = chance.colour((0.08, 0.2), (0, chance.choice((0.06, 0.06, 0.5))), (0.8, 1))
    image = _blank(width, width * chance.uniform(1, 1.9), paper)
    rows, columns = image.shape[:2]
    line, across = chance.randint(13, 34), columns // chance.randint(2, 6)
    rule, ink = chance.colour(saturation=(0, 0.6), value=(0.2, 0.8)), chance.colour(value=(0, 0.5))
    if chance.hit(0.75):
        image[line * chance.randint(1, 2) :: line] = rule
        image[:, across :: across if chance.hit(0.7) else columns] = rule
    if chance.hit(0.35):
        image[: chance.randint(6, 30)] = chance.colour()
    for row in range(1, 1 + chance.randint(0, rows // line)):
        for left in range(4, columns - 10, across):
            at = (left + chance.uniform(0, 6), row * line - 3)
            _write(image, str(chance.randint(-2, 60)), at, line / 42, ink)
    return _cut_out(image, chance.choice((0, 0, 0.03, 0.08)), chance.uniform(0.5, 2.5))


def box(scenery: Scenery, chance: Chance) -> Thing:
    """Or a book, a napkin, a wallet or a sticky note: never of a card's shape and size at once."""
    width = chance.choice((chance.uniform(0.4, 0.65), chance.uniform(1.45, 3), 1.25))
    shapes = (1, chance.uniform(1.9, 2.4), *[chance.uniform(1.1, 1.7)] * 2 * (width > 1.4))
    image = _blank(width, width * chance.choice(shapes), chance.colour(value=(0.2, 1)))
    _print(image, scenery, chance)
    return _cut_out(image, chance.choice((0, 0, 0, 0.05, 0.12)), chance.uniform(1, 5))


def banknote(scenery: Scenery, chance: Chance) -> Thing:
    width = chance.uniform(1, 1.3)
    image = _blank(
        width * chance.uniform(1.85, 2.3), width, chance.colour((0, 1), (0, 0.3), (0.7, 1))
    )
    art = patterns.illustration(image.shape[1], image.shape[0], scenery, chance)
    image = cv2.addWeighted(image, 0.6, art, 0.4, 0)
    value, ink = str(chance.choice((5, 10, 20, 50, 100))), chance.colour(value=(0.1, 0.7))
    for at in ((8, 32), (image.shape[1] - 70, image.shape[0] - 10)):
        _write(image, value, at, 1.05, ink)
    return _cut_out(image, 0)


def cup(scenery: Scenery, chance: Chance) -> Thing:
    """Or a plate, a candle or a coin."""
    side = chance.scale(0.3, 2.6)
    image = _blank(side, side, chance.choice((chance.colour(), (235, 235, 230))))
    middle = len(image) // 2
    for share in sorted((chance.uniform(0.4, 0.95) for _ in range(2)), reverse=True):
        centre = (middle + int(chance.gauss(0, middle / 20)), middle)
        cv2.circle(image, centre, int(middle * share), chance.colour(), -1, cv2.LINE_AA)
    return _cut_out(image, side, 3 * side)


def pen(scenery: Scenery, chance: Chance) -> Thing:
    image = _blank(chance.uniform(0.1, 0.22), chance.uniform(1.8, 2.8), chance.colour())
    image[: chance.randint(10, 70)] = chance.colour()
    return _cut_out(image, chance.uniform(0, 0.1), 3)


def die(scenery: Scenery, chance: Chance) -> Thing:
    side = chance.uniform(0.25, 0.4)
    image = _blank(side, side, chance.choice((chance.colour(), (240, 238, 230))))
    for spot in chance.sample(range(9), chance.randint(1, 6)):
        x, y = (len(image) * (1 + place) // 4 for place in divmod(spot, 3))
        cv2.circle(image, (x, y), len(image) // 11, (20, 20, 20), -1, cv2.LINE_AA)
    return _cut_out(image, 0.05, 4)


def cutout(scenery: Scenery, chance: Chance) -> Thing:
    """Fruit, toys, cutlery and the like; with no pictures of those, crumbs."""
    if not scenery.cutouts:
        image = np.zeros((2 * _PIXELS, 2 * _PIXELS, 3), np.uint8)
        patterns.scribble(image, [chance.colour(), chance.colour()], 14, 30, chance)
        return Thing(np.dstack([image, image.any(axis=2) * np.uint8(255)]))
    picture = chance.choice(scenery.cutouts)
    zoom = chance.scale(0.5, 2.8) * _PIXELS / max(picture.shape[:2])
    size = [max(4, round(side * zoom)) for side in picture.shape[1::-1]]
    return Thing(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), 3)


def arm(scenery: Scenery, chance: Chance) -> Thing:
    """A hand and its sleeve from above, with the fingertips at the top of the picture."""
    canvas = np.zeros((6 * _PIXELS, 5 * _PIXELS // 2), np.uint8)
    middle, skin = canvas.shape[1] // 2, chance.colour((0.02, 0.09), (0.2, 0.6), (0.3, 0.97))
    spread, curled = chance.uniform(0.02, 0.25), chance.hit(0.3)
    cv2.ellipse(canvas, (middle, 205), (68, 85), 0, 0, 360, 255, -1)
    cv2.line(canvas, (middle, 260), (middle, len(canvas)), 255, chance.randint(90, 115))
    for finger, length in enumerate((115, 130, 120, 95)):
        angle, root = (finger - 1.5) * spread, np.array([middle + (finger - 1.5) * 33, 155])
        reach = length * (0.3 if curled and finger else 1)
        tip = root + reach * np.array([math.sin(angle), -math.cos(angle)])
        cv2.line(canvas, root.astype(int).tolist(), tip.astype(int).tolist(), 255, 29)
    cv2.line(canvas, (middle - 45, 245), (middle - chance.randint(70, 115), 150), 255, 35)
    roundness = np.minimum(cv2.distanceTransform(canvas, cv2.DIST_L2, 3) / 14, 1) ** 0.5
    shade = 0.55 + 0.45 * roundness + patterns.clouds(*canvas.shape[::-1], (6, 14), chance) * 0.04
    image = cv2.multiply(
        patterns.flat(*canvas.shape[::-1], skin), cv2.merge([shade] * 3), dtype=cv2.CV_8U
    )
    if chance.hit(0.7):
        cuff, half = chance.randint(290, 400), chance.randint(62, 90)
        sleeve, colours = np.s_[cuff:, middle - half : middle + half], (chance.colour(),) * 2
        colours = (colours[0], chance.choice((colours[1], chance.colour())))
        canvas[sleeve] = 255
        image[sleeve] = patterns.tiling(2 * half, len(canvas) - cuff, colours, chance)
    picture = np.dstack([image, canvas])
    return Thing(np.ascontiguousarray(picture[:, :: chance.choice((1, -1))]), 6)


def thumb(scenery: Scenery, chance: Chance) -> Thing:
    """Of a hand that holds a fan, with its tip at the top of the picture."""
    canvas = np.zeros((3 * _PIXELS, 3 * _PIXELS // 2), np.uint8)
    middle, skin = canvas.shape[1] // 2, chance.colour((0.02, 0.09), (0.2, 0.6), (0.3, 0.97))
    cv2.line(canvas, (middle, 20), (middle, 120), 255, chance.randint(30, 38))
    cv2.ellipse(canvas, (middle, 230), (75, 140), 0, 0, 360, 255, -1)
    shade = 0.55 + 0.45 * np.minimum(cv2.distanceTransform(canvas, cv2.DIST_L2, 3) / 14, 1) ** 0.5
    image = (patterns.flat(*canvas.shape[::-1], skin) * shade[..., None]).astype(np.uint8)
    return Thing(np.dstack([image, canvas]), 1.5)


Maker = Callable[[Scenery, Chance], Thing]
BESIDE_CARDS: dict[Maker, float] = {
    phone: 3,
    coaster: 3,
    score_pad: 3,
    box: 2.5,
    banknote: 0.8,
    cup: 1.5,
    pen: 1.2,
    die: 0.5,
    cutout: 4,
    arm: 1,
}
OVER_CARDS: dict[Maker, float] = {arm: 6, pen: 1, die: 1, cutout: 1, phone: 0.5, box: 0.7, cup: 0.7}
