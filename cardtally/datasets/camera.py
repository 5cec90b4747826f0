"""What room light and a phone's camera do to a scene."""

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels
from cardtally.datasets.chance import Chance
from cardtally.datasets.patterns import clouds

_FIELD = 64
"""Light varies slowly, so it is worked out on a small grid and enlarged."""


def _spot(chance: Chance, radius: float) -> Floats:
    across, down = (np.linspace(0, 1, _FIELD, dtype=np.float32) - chance.random() for _ in range(2))
    stretch = chance.scale(0.6, 1.6)
    return np.asarray(
        np.exp(-((across * stretch) ** 2 + (down[:, None] / stretch) ** 2) / radius**2)
    )


def _shadow(chance: Chance) -> Floats:
    shade = np.zeros((_FIELD, _FIELD), np.float32)
    outline = (chance.noise(4, 2) * 0.4 + chance.arrays.random(2)) * _FIELD
    cv2.fillPoly(shade, [outline.astype(np.int32)], 1.0)
    return np.asarray(cv2.GaussianBlur(shade, (0, 0), chance.scale(0.5, 4)))


def in_deep_shadow(image: Pixels, chance: Chance) -> Pixels:
    """As under a single lamp, or beside a sunlit patch."""
    gain = cv2.resize(1 - _shadow(chance) * chance.uniform(0.55, 0.85), image.shape[1::-1])
    return cv2.multiply(image, cv2.merge([gain] * 3), dtype=cv2.CV_8U)


def _light(image: Pixels, harshness: float, chance: Chance) -> Pixels:
    size = (image.shape[1], image.shape[0])
    gain = np.exp(clouds(_FIELD, _FIELD, (3, 3), chance) * chance.uniform(0.02, 0.22) * harshness)
    if chance.hit(0.3 * harshness):  # a lamp or flash
        gain *= 0.35 + 0.75 * _spot(chance, chance.uniform(0.4, 0.9))
    if chance.hit(0.35 * harshness):  # the shadow of a hand or phone
        gain *= 1 - _shadow(chance) * chance.uniform(0.2, 0.6)
    warmth, tint = chance.gauss(0.04, 0.13) * harshness, chance.gauss(0, 0.04) * harshness
    if chance.hit(0.05 * harshness):  # a coloured lamp, or a white balance that the cloth misled
        warmth, tint = chance.gauss(0.1, 0.45), chance.gauss(0, 0.15)
    balance = np.exp([warmth * 0.7, tint, -warmth * 1.3])
    exposure = chance.scale(0.14, 0.65) if chance.hit(0.2 * harshness) else chance.uniform(0.7, 1.2)
    field = np.clip(gain[..., None] * balance / balance.max() * exposure * 128, 0, 255).astype(
        np.uint8
    )
    image = cv2.multiply(image, cv2.resize(field, size), scale=1 / 128)
    if chance.hit(0.3 * harshness):  # glare
        veil = np.clip(_spot(chance, chance.scale(0.05, 0.4)) * chance.uniform(0.25, 0.95), 0, 0.85)
        glare = cv2.cvtColor(cv2.resize((veil * 255).astype(np.uint8), size), cv2.COLOR_GRAY2RGB)
        image = cv2.add(image, cv2.multiply(cv2.bitwise_not(image), glare, scale=1 / 255))
    return image


def _flicker(image: Pixels, card_width: float, chance: Chance) -> Pixels:
    """The dark bands that a rolling shutter makes of a dimmed LED lamp."""
    axis = chance.randrange(2)
    period = max(8, card_width * chance.scale(0.2, 3))
    wave = np.sin(np.arange(image.shape[axis]) * 2 * np.pi / period + chance.uniform(0, 7))
    dark = np.clip(wave * chance.scale(0.5, 2) + chance.uniform(0.3, 0.6), 0, 1)
    gain = ((1 - dark * chance.uniform(0.2, 0.9)) * 255).astype(np.uint8)
    bands = cv2.resize(np.expand_dims(gain, 1 - axis), image.shape[1::-1])
    return cv2.multiply(image, cv2.merge([bands] * 3), scale=1 / 255)


def _blur(image: Pixels, card_width: float, harshness: float, chance: Chance) -> Pixels:
    if chance.hit(0.12 * harshness):  # a shaking hand
        reach = max(1, round(card_width * chance.scale(0.008, 0.028)))
        kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
        x, y = chance.choice(
            ((reach, chance.randint(-reach, reach)), (chance.randint(-reach, reach), reach))
        )
        cv2.line(kernel, (reach - x, reach - y), (reach + x, reach + y), 1.0)
        return cv2.filter2D(image, -1, kernel / kernel.sum())
    if chance.hit(0.2 * harshness):
        return cv2.GaussianBlur(image, (0, 0), max(0.6, card_width * chance.scale(0.005, 0.026)))
    return cv2.GaussianBlur(image, (3, 3), chance.uniform(0.3, 0.8))


def photograph(image: Pixels, card_width: float, chance: Chance, harshness: float = 1.0) -> Pixels:
    """Light, blur, noise and compression. A `harshness` of 0 gives a good photo."""
    if chance.hit(0.07 * harshness):
        image = _flicker(image, card_width, chance)
    image = _blur(_light(image, harshness, chance), card_width, harshness, chance)
    levels = np.linspace(0, 1, 256) ** (chance.scale(0.7, 1.5) ** harshness)
    floor = chance.choice((0, 0, 0.04, 0.12)) * harshness
    image = cv2.LUT(image, ((floor + levels * (1 - floor)) * 255).astype(np.uint8))
    if chance.hit(0.5):
        grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        colour = chance.uniform(0.55, 1.35) ** harshness
        image = cv2.addWeighted(image, colour, grey, 1 - colour, 0)
    rows, columns = image.shape[:2]
    grain = (chance.noise(97, 101, 3) * chance.scale(0.7, 2 + 6 * harshness)).astype(np.int8)
    grain = np.tile(grain, (rows // 97 + 1, columns // 101 + 1, 1))[:rows, :columns]
    image = cv2.add(image, grain, dtype=cv2.CV_8U)
    if chance.hit(0.3):
        amount = chance.uniform(0.3, 1.2)
        image = cv2.addWeighted(image, 1 + amount, cv2.blur(image, (5, 5)), -amount, 0)
    if chance.hit(0.5 * harshness):
        _, data = cv2.imencode(
            ".jpg", image[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, chance.randint(35, 92)]
        )
        image = np.ascontiguousarray(np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))[..., ::-1])
    return image
