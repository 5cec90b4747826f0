"""Cut examples of cards from a user's pictures."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from cardtally.arrays import Pixels, Points
from cardtally.errors import InputError, within
from cardtally.files.photo_names import is_photo
from cardtally.labels import UNREAD, parse_label
from cardtally.taught.archive import Example, deck_id
from cardtally.vision.arrange import area, overlap
from cardtally.vision.corners import shrunk
from cardtally.vision.crops import UNIT, cut, edge_lengths
from cardtally.vision.photos import Photo, to_jpeg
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


@dataclass(frozen=True)
class _Picture:
    """One card, lying on a table or cropped to its edges."""

    image: Pixels
    outlines: list[tuple[Points, float]]
    """In fractions of the image, each with its firmness; the likeliest first."""

    @property
    def firmness(self) -> float:
        return self.outlines[0][1] if self.outlines else 0.0

    @property
    def shape(self) -> float:
        return float(self.image.shape[1] / self.image.shape[0])

    @property
    def card_shaped(self) -> bool:
        return 0.55 < min(self.shape, 1 / self.shape) < 0.82

    def _outline(self, alike: Sequence["_Picture"]) -> tuple[Points, float]:
        """A line across the art may halve a card, so the size in like pictures has a say."""
        usual = np.median([area(picture.outlines[0][0]) for picture in alike if picture.outlines])

        def merit(outline: tuple[Points, float]) -> float:
            size = area(outline[0])
            return float(outline[1] * size**0.15 * min(1, 1.2 * size / usual) ** 0.5)

        size = np.array(self.image.shape[1::-1])
        mended = [each for each in _joined(self.outlines, size) if area(each[0]) < 1.3 * usual]
        return max((*self.outlines, *mended), key=merit)

    def face(self, alike: Sequence["_Picture"]) -> bytes:
        """A box in a cropped card's art may pass for a card, so like pictures have a say."""
        mostly_cropped = np.median([picture.firmness for picture in alike]) < 0.6
        needed = (0.76 if mostly_cropped else 0.4) if self.card_shaped else 0.3
        quad, firmness = self._outline(alike) if self.outlines else (UNIT, 0.0)
        if firmness > needed:
            if self.shape > 0.73 and firmness > 0.7 and _among_others(quad, self.outlines):
                raise InputError("it shows several cards; give one picture per card")
            top_first = quad[:2, 1].sum() <= quad[2:, 1].sum()
            pixels = (quad * self.image.shape[1::-1]).astype(np.float32)
            return _face(self.image, np.roll(pixels, 0 if top_first else 2, axis=0))
        if not (self.card_shaped and mostly_cropped):
            raise InputError(
                "no whole card was found; crop the picture to the card, or retake it from above"
            )
        frame = (UNIT * self.image.shape[1::-1]).astype(np.float32)
        return _face(
            self.image, np.roll(frame, int(self.image.shape[1] > self.image.shape[0]), axis=0)
        )


def _joined(
    outlines: Sequence[tuple[Points, float]], size: Points
) -> Iterator[tuple[Points, float]]:
    """Each two outlines that share an edge, as one. `size` is the image's."""
    for (first, firm), (second, other_firm) in itertools.combinations(outlines, 2):
        gaps = np.linalg.norm(first[:, None] - second, axis=2) / area(first) ** 0.5
        outer = np.vstack([first[gaps.min(axis=1) > 0.2], second[gaps.min(axis=0) > 0.2]])
        if len(outer) == 4 and overlap(first, second) < 0.2:
            quad = cv2.convexHull(outer.astype(np.float32)).reshape(-1, 2)
            if len(quad) == 4:
                top, side = edge_lengths(quad * size)[:2]
                yield np.roll(quad, int(top > side), axis=0), 0.9 * min(firm, other_firm)


def _among_others(quad: Points, outlines: Sequence[tuple[Points, float]]) -> bool:
    return any(
        firmness > 0.7 and overlap(other, quad) < 0.1 and area(other) > area(quad) / 2
        for other, firmness in outlines
    )


def _plausible(quad: Points, shape: float) -> bool:
    """In a cropped card, a small box off to one side is the badge around a numeral, and a large
    one in the middle is the printed border."""
    off_centre = np.abs(quad.mean(axis=0) - 0.5).max()
    may_be_border = off_centre < 0.04 and 0.6 < min(shape, 1 / shape) < 0.74
    return (0.015 if off_centre < 0.22 else 0.07) < area(quad) < (0.58 if may_be_border else 0.75)


def _picture(scanner: Scanner, photo: Photo) -> _Picture:
    image = photo.image(1000)
    size = np.array(image.shape[1::-1])
    found = [each for each in scanner.outlines(photo) if _plausible(each[0], size[0] / size[1])]
    found.sort(key=lambda outline: outline[1] * area(outline[0]) ** 0.15, reverse=True)
    return _Picture(shrunk(image, tuple(size * min(1400, size.max()) // size.max())), found)


def examples_in(folder: Path, deck: str, scanner: Scanner) -> list[Example]:
    """Pictures are named by label. `7 (2).jpg`, `7_b.jpg` and `7-2.jpg` are further 7s."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    pictures = {}
    for path in sorted(filter(is_photo, folder.iterdir())):
        with within(path), Photo.at(path) as photo:
            label = parse_label(re.sub(r"(?<=.)[ _(.-].*", "", path.stem), deck)
            if label == UNREAD:
                raise InputError("name the picture by its card")
            pictures[path] = label, _picture(scanner, photo)
    if not pictures:
        raise InputError(f"{folder} holds no pictures")
    examples = []
    for path, (label, picture) in pictures.items():
        alike = [
            other for _, other in pictures.values() if abs(other.shape / picture.shape - 1) < 0.06
        ]
        with within(path):
            examples.append(Example(f"file-{deck_id(path.stem)}", label, picture.face(alike)))
    return examples
