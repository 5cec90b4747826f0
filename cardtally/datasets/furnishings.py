"""What a gaming table or a floor shows that may pass for cards: print, chips and tiles."""

import math

import cv2
import numpy as np

from cardtally.arrays import Pixels
from cardtally.datasets import patterns
from cardtally.datasets.chance import Chance
from cardtally.datasets.glyphs import BUILT_IN, text_mask

_WHITE = (238, 238, 232)


def _paste(image: Pixels, patch: Pixels, mask: Pixels, at: complex, degrees: float) -> None:
    """Lay a patch with its middle at `at`."""
    rows, columns = mask.shape
    matrix = cv2.getRotationMatrix2D((columns / 2, rows / 2), degrees, 1)
    reach = math.hypot(rows, columns) / 2
    left, top = (max(0, int(place - reach)) for place in (at.real, at.imag))
    region = image[top : max(0, int(at.imag + reach)), left : max(0, int(at.real + reach))]
    if region.size:
        matrix[:, 2] += (at.real - left - columns / 2, at.imag - top - rows / 2)
        size = (region.shape[1], region.shape[0])
        opacity = cv2.warpAffine(mask, matrix, size) / np.float32(255)
        laid = cv2.warpAffine(patch, matrix, size, borderMode=cv2.BORDER_REPLICATE)
        region[:] = patterns.mix(region, laid, opacity)


def _somewhere(image: Pixels, chance: Chance) -> complex:
    return complex(chance.uniform(0, image.shape[1]), chance.uniform(0, image.shape[0]))


def felt_print(image: Pixels, card_width: float, chance: Chance) -> None:
    """Lettering along arcs, as on a blackjack table or a printed cloth."""
    radius, towards = card_width * chance.uniform(5, 14), chance.uniform(0, math.tau)
    centre = _somewhere(image, chance) - radius * np.exp(1j * towards)
    middle = (int(centre.real), int(centre.imag))
    for _ in range(chance.randint(1, 3)):
        height = max(6, int(card_width * chance.scale(0.16, 0.7)))
        ink = chance.choice((_WHITE, chance.colour((0.1, 0.16), (0.4, 0.9), (0.8, 1))))
        if chance.hit(0.4):
            for colour, extra in ((_WHITE, 3), (chance.colour(), 0)):
                cv2.circle(image, middle, int(radius), colour, int(height * 1.5) + extra)
        turn = towards + 3 * card_width / radius
        for _ in range(5):
            word = chance.choice(
                (patterns.word(chance), patterns.word(chance).lower(), str(chance.randint(1, 21)))
            )
            mask = text_mask(word, BUILT_IN)
            width = max(4, int(height * mask.shape[1] / mask.shape[0] * chance.uniform(0.7, 1)))
            mask = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)
            turn -= width / 2 / radius
            at = centre + radius * np.exp(1j * turn)
            _paste(image, patterns.flat(width, height, ink), mask, at, 90 - math.degrees(turn))
            turn -= (width + height) / 2 / radius
        radius += height * chance.uniform(1.4, 2.2)


def chips(image: Pixels, card_width: float, chance: Chance) -> None:
    near, radius = _somewhere(image, chance), max(3, int(card_width * chance.uniform(0.25, 0.4)))
    for _ in range(chance.randint(1, 7)):
        at = near + complex(*chance.noise(2)) * radius * 1.6
        middle, colour = (int(at.real), int(at.imag)), chance.colour()
        cv2.circle(image, middle, radius, colour, -1, cv2.LINE_AA)
        rim, first = (radius * 7 // 8,) * 2, chance.uniform(0, 60)
        for start in range(0, 360, 60):
            cv2.ellipse(image, middle, rim, first, start, start + 22, _WHITE, max(1, radius // 5))
        cv2.circle(image, middle, radius // 2, chance.choice((_WHITE, colour)), -1, cv2.LINE_AA)


def rack(image: Pixels, card_width: float, chance: Chance) -> None:
    """Rolls of chips seen from the side, in a dark tray."""
    roll, rolls = max(5, int(card_width * chance.uniform(0.35, 0.7))), chance.randint(2, 7)
    length = max(8, int(card_width * chance.uniform(1, 2.6)))
    tray = patterns.flat(roll * rolls, length, chance.colour(value=(0.02, 0.2)))
    for left in range(0, roll * rolls, roll):
        colour, edge = chance.colour(), max(1, roll // 11)
        for top in range(0, int(length * chance.uniform(0.4, 1)), edge + 1):
            tray[top : top + edge, left + 1 : left + roll - 1] = colour
            spot = left + chance.randrange(roll)
            tray[top : top + edge, spot : spot + roll // 4] = _WHITE
    mask = np.full(tray.shape[:2], 255, np.uint8)
    _paste(image, tray, mask, _somewhere(image, chance), chance.uniform(0, 360))


def tiles(width: int, height: int, chance: Chance) -> Pixels:
    """Parquet, bricks or tiles, whose corners are as square as a card's."""
    across = chance.randint(14, 110)
    down = int(across * chance.choice((1, 1, 0.5, 0.25, 1.5))) + 2
    colour, stagger = np.array(chance.colour(saturation=(0, 0.7))), chance.choice((0, 0.5))
    image, joint = patterns.flat(width, height, chance.colour(saturation=(0, 0.3))), chance.hit(0.7)
    spread = chance.uniform(0.03, 0.25)
    for row, top in enumerate(range(0, height, down)):
        for left in range(-int(across * stagger * (row % 2)), width, across):
            shade = np.clip(colour * chance.gauss(1, spread), 0, 255)
            image[top : top + down - joint, max(0, left) : left + across - joint] = shade
    return image
