"""Table tops and cloths."""

import math

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels
from cardtally.datasets import furnishings, patterns
from cardtally.datasets.chance import Chance
from cardtally.datasets.scenery import Scenery
from cardtally.vision.geometry import UNIT, project

_TILE = 384


def _plaid(chance: Chance) -> Pixels:
    """Warp and weft with the same bands of colour."""
    palette = [chance.colour(saturation=(0, 0.15), value=(0.7, 1))]
    palette += [chance.colour() for _ in range(chance.randint(1, 3))]
    bands = range(chance.choice((2, 2, 3, 4, 6)))
    even = chance.hit(0.4) * chance.randint(12, 90)
    widths = [even or int(chance.scale(4, 80)) for _ in bands]
    threads = np.repeat([palette[band % len(palette)] for band in bands], widths, axis=0)
    line = np.resize(threads, (_TILE, 3)).astype(np.uint8)
    warp = np.ascontiguousarray(np.broadcast_to(line, (_TILE, _TILE, 3)))
    weft = 0.5 * chance.hit(0.8)
    return cv2.addWeighted(warp, 1 - weft, cv2.transpose(warp), weft, 0)


def _motifs(scenery: Scenery, chance: Chance) -> Pixels:
    """Oilcloth with a print of flowers or fruit."""
    image = patterns.flat(_TILE, _TILE, chance.colour(saturation=(0, 0.6), value=(0.3, 1)))
    motifs = chance.choices(scenery.cutouts, k=chance.randint(1, 3))
    size = chance.scale(0.12, 0.4)
    for _ in range(min(25, int(chance.uniform(0.4, 1) / size**2))):
        patterns.paste(image, chance.choice(motifs), (chance.random(), chance.random()), size)
    return image


def _wood(chance: Chance) -> Pixels:
    light, dark = (
        patterns.flat(_TILE, _TILE, chance.colour((0.04, 0.11), (0.25, 0.8), value))
        for value in ((0.5, 0.95), (0.2, 0.6))
    )
    cells = (chance.randint(3, 8), chance.randint(30, 150))
    image = patterns.mix(light, dark, patterns.clouds(_TILE, _TILE, cells, chance) * 0.25 + 0.4)
    if chance.hit(0.4):
        image[:: chance.randint(50, 160)] = 30
    return image


def _photographed(picture: Pixels, recolour: float, chance: Chance) -> Pixels:
    image = patterns.part_of(picture, _TILE, _TILE, chance)
    if chance.hit(recolour):
        tint = [chance.scale(0.5, 1.2) for _ in range(3)]
        image = cv2.transform(image, np.diag(tint)[chance.sample(range(3), 3)])
    return cv2.convertScaleAbs(image, alpha=chance.scale(0.5, 1.25))


def material(scenery: Scenery, chance: Chance) -> tuple[Pixels, float]:
    """A square of some surface, and its side in card widths."""
    size, side = (_TILE, _TILE), chance.scale(2.5, 10)
    found = {"photo": 5.0 * bool(scenery.backgrounds), "cloth": 3.0 * bool(scenery.cloths)}
    drawn = {"plain": 2, "wood": 0.8, "pattern": 0.9, "plaid": 0.9, "art": 0.3, "tiles": 0.5}
    match chance.among(found | drawn | {"motifs": 0.7 * bool(scenery.cutouts)}):
        case "photo":
            return _photographed(chance.choice(scenery.backgrounds), 0.25, chance), side * 1.2
        case "cloth":
            return _photographed(chance.choice(scenery.cloths), 0.6, chance), chance.scale(1.2, 9)
        case "wood":
            return _wood(chance), side
        case "pattern":
            return patterns.tiling(*size, (chance.colour(), chance.colour()), chance), side
        case "plaid":
            return _plaid(chance), side
        case "art":
            return patterns.illustration(*size, Scenery(), chance), side
        case "tiles":
            return furnishings.tiles(*size, chance), side
        case "motifs":
            return _motifs(scenery, chance), side
    white = chance.colour(saturation=(0, 0.08), value=(0.8, 1))
    black = chance.colour(saturation=(0, 0.4), value=(0.02, 0.2))
    return patterns.flat(*size, chance.choice((white, black, chance.colour()))), side


def placed(size: tuple[float, float], middle: Floats, angle: float) -> Floats:
    """The corners of a rectangle on the table."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.asarray((UNIT - 0.5) * size @ np.array([[cos, sin], [-sin, cos]]) + middle)


def _spread(
    size: tuple[int, int], to_image: Floats, card_width: float, scenery: Scenery, chance: Chance
) -> Pixels:
    tile, side = material(scenery, chance)
    if (pixels := max(8, round(side * card_width))) < _TILE:
        tile = cv2.resize(tile, (pixels, pixels), interpolation=cv2.INTER_AREA)
    # Cards are often laid along a cloth's lines, which makes their edges hardest to see.
    angle = chance.gauss(0, 0.05) if chance.hit(0.4) else chance.uniform(0, math.tau)
    square = placed((side, side), chance.noise(2) * 2, angle).astype(np.float32)
    to_table = cv2.getPerspectiveTransform(UNIT * len(tile), square)
    return cv2.warpPerspective(tile, to_image @ to_table, size, borderMode=cv2.BORDER_REFLECT)


def table_top(
    size: tuple[int, int], to_image: Floats, card_width: float, scenery: Scenery, chance: Chance
) -> Pixels:
    """`to_image` leads from the table, measured in card widths, to the photo's pixels."""
    image = _spread(size, to_image, card_width, scenery, chance)
    if chance.hit(0.22):  # a mat, or the table's edge
        middle = project(chance.arrays.random(2) * size, np.linalg.inv(to_image))
        mat = placed((chance.uniform(3.5, 9), chance.uniform(3.5, 9)), middle, chance.random() * 3)
        if (mat @ to_image[2, :2] + to_image[2, 2] > 0.2).all():
            mask = np.zeros(image.shape[:2], np.uint8)
            cv2.fillPoly(mask, [project(mat, to_image).astype(np.int32)], 255)
            cv2.copyTo(_spread(size, to_image, card_width, scenery, chance), mask, image)
    if chance.hit(0.1):
        for furnish in (furnishings.felt_print, furnishings.chips, furnishings.rack):
            if chance.hit(0.6):
                furnish(image, card_width, chance)
    return image
