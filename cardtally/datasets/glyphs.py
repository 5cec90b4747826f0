"""Masks of letters and suit symbols, and stamping them onto a face."""

from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cardtally.arrays import Colour, Pixels, Points
from cardtally.datasets.chance import Chance

BUILT_IN = ""
"""Stands for Pillow's own font, which every machine has."""
_FONT_FOLDERS = ("/usr/share/fonts/truetype", "/usr/share/fonts/opentype")
_UNSUITED = ("math", "symbol", "d050", "z003", "keyboard", "initial", "_k", "_i", "emoji", "hair")
_SLANTED = ("italic", "oblique", "ital", "thin", "extralight")
_CARD_LIKE = ("slab", "c059", "bookman", "charis", "caladea", "century", "mono", "serif")


@lru_cache(maxsize=512)
def _font(path: str) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.truetype(path, 96) if path else ImageFont.load_default(96)


@lru_cache(maxsize=20_000)
def text_mask(text: str, font: str) -> Pixels:
    """The text, cropped to its ink."""
    canvas = Image.new("L", (100 * len(text) + 60, 170))
    ImageDraw.Draw(canvas).text((25, 15), text, 255, _font(font))
    return np.array(canvas.crop(canvas.getbbox() or (0, 0, 8, 8)))


@cache
def system_fonts() -> tuple[str, ...]:
    """Upright fonts with level numerals. Those that resemble card indices are listed thrice."""
    fonts = []
    for folder in _FONT_FOLDERS:
        for path in sorted(Path(folder).rglob("*.[ot]tf")):
            name = path.name.lower()
            if any(word in name for word in _UNSUITED + _SLANTED):
                continue
            try:
                heights = [text_mask(letter, str(path)).shape[0] for letter in "018K"]
                distinct = text_mask("K", str(path)).shape != text_mask("1", str(path)).shape
            except OSError:
                continue
            if distinct and min(heights) > 0.88 * max(heights):
                fonts += [str(path)] * (3 if any(word in name for word in _CARD_LIKE) else 1)
    return (BUILT_IN, *fonts)


def bolder(mask: Pixels, pixels: int) -> Pixels:
    if pixels <= 0:
        return mask
    kernel = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * pixels + 1, pixels + 1))
    return cv2.dilate(np.pad(mask, ((pixels // 2,), (pixels,))), kernel)


def _curve(*controls: tuple[float, float]) -> Points:
    a, b, c, d = np.array(controls)
    t = np.linspace(0, 1, 14)[:, None]
    return np.asarray(
        (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d
    )


def _fill_mirrored(mask: Pixels, half: Points) -> None:
    """Fill a shape given by its right half, with x from -1 to 1 and y from 0 to 1."""
    outline = np.concatenate([half, half[::-1] * (-1, 1)]) * (48, 96) + (64, 16)
    cv2.fillPoly(mask, [np.round(outline * 8).astype(np.int32)], 255, cv2.LINE_AA, 3)


def _heart(chance: Chance) -> Points:
    cleft, widest = chance.uniform(0.14, 0.32), chance.uniform(0.22, 0.33)
    lobe = _curve((0, cleft), (chance.uniform(0.1, 0.25), -0.08), (1, -0.08), (1, widest))
    waist = chance.uniform(0.15, 0.45), chance.uniform(0.68, 0.8)
    return np.concatenate([lobe, _curve((1, widest), (1, widest + 0.24), waist, (0, 1))])


def _stem(chance: Chance) -> Points:
    neck, foot = chance.uniform(0.03, 0.12), chance.uniform(0.18, 0.62)
    return _curve((neck, 0.45), (neck, 0.8), (neck + 0.05, chance.uniform(0.86, 0.97)), (foot, 1))


def _clover(mask: Pixels, chance: Chance) -> None:
    """Three round leaves on stalks, or three that taper towards the middle."""
    radius, drop = chance.randint(17, 24), chance.randint(64, 77)
    hub, tapering = np.array((64, drop - 4)), chance.hit(0.4)
    for centre in ((64, 16 + radius), (16 + radius, drop), (112 - radius, drop)):
        if tapering:
            leaf = cv2.ellipse2Poly(centre, (radius - 1, radius - 1), 0, 0, 360, 10)
            cv2.fillPoly(mask, [cv2.convexHull(np.vstack([leaf, hub]).astype(np.int32))], 255)
        else:
            cv2.circle(mask, centre, radius, 255, -1, cv2.LINE_AA)
        cv2.line(mask, centre, hub.tolist(), 255, 6 if tapering else 30 - radius, cv2.LINE_AA)


def pip_mask(suit: str, chance: Chance) -> Pixels:
    """A suit symbol in random proportions."""
    mask = np.zeros((128, 128), np.uint8)
    if suit == "H":
        _fill_mirrored(mask, _heart(chance))
    elif suit == "D":
        bow = max(0.0, chance.uniform(-0.03, 0.13))
        side = _curve((0, 0), (0.33 - bow, 0.17 + bow / 3), (0.67 - bow, 0.33 + bow / 3), (1, 0.5))
        _fill_mirrored(mask, np.concatenate([side, side[::-1] * (1, -1) + (0, 1)]))
    elif suit == "S":
        body = chance.uniform(0.68, 0.9)
        _fill_mirrored(mask, _heart(chance) * (1, -body) + (0, body))
        _fill_mirrored(mask, _stem(chance))
    else:
        _clover(mask, chance)
        _fill_mirrored(mask, _stem(chance))
    x, y, width, height = cv2.boundingRect(mask)
    return mask[y : y + height, x : x + width]


def typeset_pip(suit: str, font: str) -> Pixels | None:
    """A font's own suit symbol, if it has a solid one."""
    masks = {name: text_mask(symbol, font) for name, symbol in zip("CDHS", "♣♦♥♠", strict=True)}
    distinct = len({mask.tobytes() for mask in masks.values()}) == 4
    solid = all(mask.mean() > 100 and min(mask.shape) > 30 for mask in masks.values())
    if not (distinct and solid):
        return None
    # Some fonts have the spade and the club the wrong way round; the spade is the pointed one.
    spade, club = (masks[name][: len(masks[name]) // 8].mean() for name in "SC")
    return masks[suit] if spade < club else None


def stamp(
    face: Pixels,
    mask: Pixels,
    centre: tuple[float, float],
    size: tuple[float, float],
    ink: Colour,
    turned: bool = False,
) -> None:
    """Print a mask on a face. `centre` and `size` are fractions of the face."""
    rows, columns = face.shape[:2]
    width = min(columns, max(2, round(size[0] * columns)))
    height = min(rows, max(2, round(size[1] * rows)))
    alpha = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)
    if turned:
        alpha, centre = alpha[::-1, ::-1], (1 - centre[0], 1 - centre[1])
    left = min(max(0, round(centre[0] * columns - width / 2)), columns - width)
    top = min(max(0, round(centre[1] * rows - height / 2)), rows - height)
    patch = face[top : top + height, left : left + width]
    weight = alpha.astype(np.float32) / 255
    patch[:] = cv2.blendLinear(np.full_like(patch, ink), patch, weight, 1 - weight)
