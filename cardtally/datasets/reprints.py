"""Other printings of known art."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from cardtally.arrays import Pixels
from cardtally.datasets import patterns
from cardtally.datasets.chance import Chance
from cardtally.datasets.drawn_numbers import WHITE, numeral_mask, printed_size
from cardtally.datasets.faces import HEIGHT, WIDTH, Printing
from cardtally.datasets.glyphs import stamp, text_mask
from cardtally.models.spec import Kind

_UNO_COLOURS = ((215, 25, 35), (245, 210, 20), (70, 165, 60), (20, 100, 190))


def _recoloured(face: Pixels, chance: Chance) -> Pixels:
    """An UNO card in any of the four colours. White and black print stay as they are."""
    grey = face.min(axis=2)
    chroma = (face.max(axis=2) - grey).astype(np.float32)
    share = np.clip(chroma / (np.percentile(chroma, 70) + 1) * 1.6 - 0.5, 0, 1)
    colour = patterns.flat(WIDTH, HEIGHT, chance.choice(_UNO_COLOURS))
    return patterns.mix(face, colour, share)


def _reletter(face: Pixels, label: str, font: str, chance: Chance) -> None:
    """Paint over a borderless card's numerals and its word, as another printing might."""
    soft = cv2.resize(
        cv2.medianBlur(cv2.resize(face, (WIDTH // 4, HEIGHT // 4)), 13), (WIDTH, HEIGHT)
    )
    if chance.hit(0.5):
        face[-58:, :150] = soft[-58:, :150]
        if chance.hit(0.7):
            stamp(face, text_mask(patterns.word(chance), font), (0.32, 0.9), (0.5, 0.09), WHITE)
    if chance.hit(0.7):
        face[:62, :66], face[-62:, -66:] = soft[:62, :66], soft[-62:, -66:]
        mask = numeral_mask(label, font, chance.randint(0, 3))
        size = printed_size(mask, chance.uniform(0.1, 0.16), 0.25)
        centre = (
            size[0] / 2 + chance.uniform(0.03, 0.09),
            size[1] / 2 + chance.uniform(0.025, 0.06),
        )
        for turned in (False, True):
            stamp(face, mask, centre, size, WHITE, turned)


def reprint(deck: Printing, seed: int, fonts: Sequence[str]) -> Printing:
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
        if deck.kind is Kind.UNO and label not in ("WILD", "DRAW4", "BACK", "?") and own.hit(0.5):
            face = _recoloured(face, own)
        hsv = cv2.cvtColor(face, cv2.COLOR_RGB2HSV_FULL)
        hsv[..., 0] += np.uint8(round(chance.gauss(0, 5) + own.gauss(0, 6)) % 256)
        hsv = cv2.multiply(hsv, (1, chance.scale(0.55, 1.3), 1, 1), dtype=cv2.CV_8U)
        curve = (np.linspace(0, 1, 256) ** chance.scale(0.65, 1.7) * 255).astype(np.uint8)
        face = cv2.LUT(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB_FULL), curve)
        if deck.kind is Kind.CABO and label != "BACK" and chance.hit(0.35):
            _reletter(face, label, chance.choice(fonts), chance)
        if chance.hit(0.15):
            face = patterns.framed(face, chance.randint(2, 5), WHITE, 12)
        return face

    return replace(deck, paint=paint, _painted={})
