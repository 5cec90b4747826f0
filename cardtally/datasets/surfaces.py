"""Table tops, and the things that lie on them beside and over the cards."""

from collections.abc import Sequence

import cv2
import numpy as np

from cardtally.arrays import Pixels, Points
from cardtally.datasets import furnishings, patterns
from cardtally.datasets.chance import Chance

_TILE = 384


def _material(pictures: Sequence[Pixels], chance: Chance) -> Pixels:
    size = (_TILE, _TILE)
    styles = {"plain": 3, "wood": 1, "cloth": 1.2, "art": 0.4, "tiles": 0.6}
    style = chance.among({"picture": 6.0 * bool(pictures)} | styles)
    if style == "tiles":
        return furnishings.tiles(*size, chance)
    if style == "picture":
        image = patterns.part_of(chance.choice(pictures), *size, chance)
        if chance.hit(0.25):
            image = np.ascontiguousarray(image[..., chance.sample(range(3), 3)])
        return cv2.convertScaleAbs(image, alpha=chance.scale(0.45, 1.25))
    if style == "art":
        return patterns.illustration(*size, (), chance)
    if style == "cloth":
        return patterns.tiling(*size, (chance.colour(), chance.colour()), chance)
    if style == "wood":
        light, dark = (
            chance.colour((0.04, 0.11), (0.25, 0.8), value) for value in ((0.5, 0.95), (0.2, 0.6))
        )
        grain = patterns.clouds(*size, (chance.randint(3, 8), chance.randint(30, 150)), chance)
        image = patterns.mix(
            patterns.flat(*size, light), patterns.flat(*size, dark), grain * 0.25 + 0.4
        )
        if chance.hit(0.4):
            image[:: chance.randint(50, 160)] = 30
        return image
    white = chance.colour(saturation=(0, 0.08), value=(0.8, 1))
    black = chance.colour(saturation=(0, 0.4), value=(0.02, 0.2))
    return patterns.flat(*size, chance.choice((white, black, chance.colour())))


def _spun(image: Pixels, size: tuple[int, int], chance: Chance) -> Pixels:
    zoom = max(size) / _TILE * chance.scale(0.7, 1.5)
    matrix = cv2.getRotationMatrix2D((_TILE / 2, _TILE / 2), chance.uniform(0, 360), zoom)
    matrix[:, 2] += (np.array(size) - _TILE) / 2
    return cv2.warpAffine(image, matrix, size, borderMode=cv2.BORDER_REFLECT)


def _rectangle(centre: Points, sides: tuple[float, float], chance: Chance) -> Points:
    box = cv2.boxPoints(((float(centre[0]), float(centre[1])), sides, chance.uniform(0, 180)))
    return np.asarray(box, np.int32)


def _anywhere(image: Pixels, chance: Chance) -> Points:
    return np.array([chance.randrange(image.shape[1]), chance.randrange(image.shape[0])])


def _clutter(image: Pixels, card_width: float, chance: Chance) -> None:
    """A note, a phone, a coaster, a pen, crumbs or some print."""
    centre, colour = _anywhere(image, chance), chance.colour()
    x, y = (int(value) for value in centre)
    thing = chance.among({"paper": 1, "slab": 1, "disc": 1, "pen": 1, "crumbs": 1, "print": 1})
    if thing == "paper":
        sides = (card_width * chance.uniform(2, 3.5), card_width * chance.uniform(2.5, 4.5))
        cv2.fillPoly(image, [_rectangle(centre, sides, chance)], (240, 240, 235), cv2.LINE_AA)
    elif thing == "slab":
        width = card_width * chance.choice((chance.uniform(0.15, 0.45), chance.uniform(1.2, 2)))
        sides = (width, width * chance.choice((1, chance.uniform(2, 4))))
        cv2.fillPoly(image, [_rectangle(centre, sides, chance)], colour, cv2.LINE_AA)
    elif thing == "disc":
        radius = int(card_width * chance.scale(0.15, 1.2))
        cv2.circle(image, (x, y), radius, chance.choice((colour, (240, 240, 240))), -1, cv2.LINE_AA)
        cv2.circle(image, (x, y), int(radius * 0.75), chance.colour(), 2, cv2.LINE_AA)
    elif thing == "pen":
        cv2.fillPoly(
            image, [_rectangle(centre, (card_width * 0.15, card_width * 2.3), chance)], colour
        )
    elif thing == "crumbs":
        patterns.scribble(
            image, [colour, chance.colour()], chance.randint(3, 25), card_width * 0.3, chance
        )
    if thing in ("paper", "print"):
        size, ink = card_width / 130 * chance.scale(0.5, 2), chance.colour(value=(0, 0.6))
        for line in range(chance.randint(1, 5)):
            text = f"{patterns.word(chance)} {chance.randint(0, 120)}"
            origin = (int(x - card_width * 0.7), int(y + (line - 2) * size * 36))
            cv2.putText(
                image, text, origin, chance.randint(0, 4), size, ink, 1 + int(size), cv2.LINE_AA
            )


def table_top(
    size: tuple[int, int], card_width: float, pictures: Sequence[Pixels], chance: Chance
) -> Pixels:
    image = _spun(_material(pictures, chance), size, chance)
    if chance.hit(0.25):  # a mat, or the table's edge
        mask = np.zeros(image.shape[:2], np.uint8)
        sides = (card_width * chance.uniform(3.5, 9), card_width * chance.uniform(3.5, 9))
        cv2.fillPoly(mask, [_rectangle(_anywhere(image, chance), sides, chance)], 255)
        cv2.copyTo(_spun(_material(pictures, chance), size, chance), mask, image)
    for _ in range(chance.choice((0, 0, 0, 1, 2, 4))):
        _clutter(image, card_width, chance)
    if chance.hit(0.14):
        for furnish in (furnishings.felt_print, furnishings.chips, furnishings.rack):
            if chance.hit(0.6):
                furnish(image, card_width, chance)
    return image


def cover(image: Pixels, owner: Pixels, tip: Points, card_width: float, chance: Chance) -> None:
    """Lay a finger or an object over the cards, and mark what it hides in `owner`."""
    if chance.hit(0.25):
        sides = (card_width * chance.uniform(0.4, 1.3), card_width * chance.uniform(0.4, 2))
        shape = np.zeros(owner.shape, np.uint8)
        cv2.fillPoly(shape, [_rectangle(tip, sides, chance)], 255)
        cv2.copyTo(
            _spun(_material((), chance), (image.shape[1], image.shape[0]), chance), shape, image
        )
        owner[shape > 0] = 0
        return
    finger = chance.hit(0.65)
    colour = chance.colour((0.02, 0.09), (0.2, 0.6), (0.35, 0.95)) if finger else chance.colour()
    angle, length = (
        chance.uniform(0, 2 * np.pi),
        card_width * chance.uniform(*((1, 2) if finger else (0.05, 0.7))),
    )
    end = tip + length * np.array([np.cos(angle), np.sin(angle)])
    line = ((int(tip[0]), int(tip[1])), (int(end[0]), int(end[1])))
    thickness = max(2, int(card_width * chance.uniform(0.18, 0.36)))
    cv2.line(image, *line, tuple(level * 0.7 for level in colour), thickness, cv2.LINE_AA)
    cv2.line(image, *line, colour, max(1, thickness * 3 // 4), cv2.LINE_AA)
    cv2.line(owner, *line, 0, thickness)
