"""Draw a reading on its photo."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cardtally.arrays import Pixels
from cardtally.labels import BACK
from cardtally.vision.geometry import UNIT
from cardtally.vision.imaging import cut, extent
from cardtally.vision.native.pictures import ArrayPicture
from cardtally.vision.reading import SURE, Reading

_SURE, _DOUBTFUL, _IGNORED = (20, 130, 70), (200, 80, 0), (110, 110, 110)


def annotate(image: Pixels, reading: Reading, longest: int = 1400, caption: str = "") -> Pixels:
    zoom = min(longest, max(*image.shape[:2], 640)) / max(image.shape[:2])
    size = [max(1, round(side * zoom)) for side in image.shape[1::-1]]
    source = ArrayPicture(image)
    picture = Image.fromarray(cut(source, [UNIT * extent(source)], (size[0], size[1]))[0])
    draw = ImageDraw.Draw(picture)
    marks = []
    for place, card in enumerate(reading.all_cards):
        if place in reading.own.cards:
            marks.append(
                (card, _SURE if card.confidence >= SURE and card.label != BACK else _DOUBTFUL)
            )
        else:
            marks.insert(0, (card, _IGNORED))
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
    font = ImageFont.load_default(30)
    for number, hand in enumerate(reading.hands or (), 1):
        corners = np.concatenate([reading.cards[card].corners for card in hand.cards])
        at = tuple((corners.mean(axis=0) * picture.size).tolist())
        draw.text(at, f"hand {number}", "white", font, "mm", stroke_width=4, stroke_fill="black")
    for missed in reading.own.places:
        draw.circle((np.array(missed.at) * picture.size).tolist(), 24, None, _DOUBTFUL, 4)
    draw.text(
        (8, 8), caption, "white", ImageFont.load_default(22), stroke_width=3, stroke_fill="black"
    )
    return np.asarray(picture)
