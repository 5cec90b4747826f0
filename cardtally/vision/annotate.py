"""Draw a reading on its photo."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cardtally.arrays import Pixels
from cardtally.labels import BACK
from cardtally.vision.reading import SURE, Reading

_SURE, _DOUBTFUL, _IGNORED = (20, 130, 70), (200, 80, 0), (110, 110, 110)


def annotate(image: Pixels, reading: Reading, longest: int = 1400, caption: str = "") -> Pixels:
    picture = Image.fromarray(image)
    zoom = min(longest, max(*picture.size, 640)) / max(picture.size)
    picture = picture.resize(
        (max(1, round(picture.width * zoom)), max(1, round(picture.height * zoom)))
    )
    draw = ImageDraw.Draw(picture)
    marks = [(card, _IGNORED) for card in reading.ignored]
    marks += [
        (card, _SURE if card.confidence >= SURE and card.label != BACK else _DOUBTFUL)
        for card in reading.cards
    ]
    quads = [np.array(card.corners) * picture.size for card, _ in marks]
    for quad, (_, colour) in zip(quads, marks, strict=True):
        draw.line(
            quad[[0, 1, 2, 3, 0]].ravel().tolist(), colour, max(2, picture.width // 450), "curve"
        )
    for quad, (card, colour) in zip(quads, marks, strict=True):
        font = ImageFont.load_default(float(np.clip(np.linalg.norm(quad[1] - quad[0]) / 6, 12, 44)))
        at = tuple(np.clip(quad[0], 16, np.array(picture.size) - 16).tolist())
        left, top, right, bottom = draw.textbbox(at, card.label, font, "mm")
        draw.rounded_rectangle((left - 3, top - 3, right + 3, bottom + 3), 4, colour)
        draw.text(at, card.label, "white", font, "mm")
    draw.text(
        (8, 8), caption, "white", ImageFont.load_default(22), stroke_width=3, stroke_fill="black"
    )
    return np.asarray(picture)
