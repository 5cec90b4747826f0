"""Cut examples of cards from a user's pictures."""

import re
from pathlib import Path

import numpy as np

from cardtally.arrays import Pixels, Points
from cardtally.errors import InputError, within
from cardtally.files.photo_names import is_photo
from cardtally.labels import UNREAD, parse_label
from cardtally.taught.archive import Example, deck_id
from cardtally.vision.arrange import area, overlap
from cardtally.vision.crops import UNIT, cut
from cardtally.vision.photos import LARGEST, Photo, to_jpeg
from cardtally.vision.reading import Card, Reading
from cardtally.vision.scanner import Scanner

_SIZE = (200, 280)


def _quad(card: Card, image: Pixels) -> Points:
    return np.asarray(np.array(card.corners) * image.shape[1::-1], np.float32)


def _face(image: Pixels, quad: Points) -> bytes:
    return to_jpeg(cut(image, quad, _SIZE), quality=92)


def example_from(
    image: Pixels, reading: Reading, place: int, label: str, key: str, corrected: bool
) -> Example:
    """`place` counts through the reading's cards and then its ignored ones."""
    quads = [_quad(card, image) / max(image.shape) for card in (*reading.cards, *reading.ignored)]
    own = quads.pop(place)
    whole = all(overlap(own, other) < 0.2 for other in quads)
    return Example(key, label, _face(image, own * max(image.shape)), corrected, whole)


def _only_card(scanner: Scanner, photo: Photo, deck: str) -> bytes:
    """A picture of one card, lying on a table or cropped to its edges."""
    image = photo.image(LARGEST)
    frame = (UNIT * image.shape[1::-1]).astype(np.float32)
    quads = [_quad(card, image) for card in scanner.whole_cards(photo, deck)]
    quads.sort(key=area, reverse=True)
    card_shaped = 0.55 < min(image.shape[:2]) / max(image.shape[:2]) < 0.82
    if quads and (area(quads[0]) < 0.72 * area(frame) or not card_shaped):
        if len(quads) > 1 and area(quads[1]) > 0.5 * area(quads[0]):
            raise InputError(f"it shows {len(quads)} cards; give one picture per card")
        return _face(image, quads[0])
    if not card_shaped:
        raise InputError(
            "no whole card was found; crop the picture to the card, or retake it from above"
        )
    return _face(image, frame if image.shape[0] > image.shape[1] else np.roll(frame, 1, axis=0))


def examples_in(folder: Path, deck: str, scanner: Scanner) -> list[Example]:
    """Pictures are named by label. `7 (2).jpg`, `7_b.jpg` and `7-2.jpg` are further 7s."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    examples = []
    for path in sorted(filter(is_photo, folder.iterdir())):
        with within(path), Photo.at(path) as photo:
            label = parse_label(re.sub(r"(?<=.)[ _(.-].*", "", path.stem), deck)
            if label == UNREAD:
                raise InputError("name the picture by its card")
            examples.append(
                Example(f"file-{deck_id(path.stem)}", label, _only_card(scanner, photo, deck))
            )
    if not examples:
        raise InputError(f"{folder} holds no pictures")
    return examples
