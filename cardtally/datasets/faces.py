"""Decks of flat card faces, and loading one from a folder of pictures."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from cardtally.arrays import Pixels
from cardtally.datasets.chance import Chance
from cardtally.datasets.indices import Area, measured_index
from cardtally.errors import InputError
from cardtally.labels import BACK, UNREAD
from cardtally.models.spec import KIND_LABELS, Kind

WIDTH, HEIGHT = 224, 320
"""Every face is stored at this size; `Printing.aspect` gives its true shape."""
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
_SHAPES = {
    Kind.SKYJO: (0.65, Area(0.24, 0.14)),
    Kind.CABO: (0.72, Area(0.12, 0.1)),
    Kind.UNO: (0.64, Area(0.19, 0.13)),
}
"""A printing's `aspect` and `index`."""
_PLAIN_CORNERS = ("2S", "3S", "2C", "3C", "AC", "AH", "AD")
"""Cards with nothing but the index in their corners."""
_PHOTOGRAPHED = ("photographed-faces", "more-faces")
"""Folders of decks that were cut from photos, each card in its own light."""


@dataclass(frozen=True)
class Printing:
    """One printing. Faces are painted when first asked for."""

    kind: Kind
    labels: tuple[str, ...]
    paint: Callable[[str], Pixels]
    aspect: float = 0.7
    """Width over height."""
    indexed: tuple[int, ...] = (0, 2)
    """The corners that carry an index, counted clockwise from the top left."""
    index: Area = Area(0.1, 0.09)  # noqa: RUF009 (a tuple)
    """The top left numeral, or rank."""
    suit: Area | None = None
    """The suit's sign below it, where its place is known."""
    _painted: dict[str, Pixels] = field(default_factory=dict, repr=False, compare=False)

    def face(self, label: str) -> Pixels:
        if label not in self._painted:
            self._painted[label] = self.paint(label)
        return self._painted[label]


def with_margin(deck: Printing, chance: Chance) -> Printing:
    """The same print on larger paper, and cut off centre, as cheap decks are."""
    across = chance.randint(5, 22)
    down = round(across * chance.uniform(0.7, 1.6))
    left, top = (margin + chance.randint(-3, 3) for margin in (across, down))

    def paint(label: str) -> Pixels:
        face = cv2.resize(deck.face(label), (WIDTH - 2 * across, HEIGHT - 2 * down))
        paper = np.median(face[:, 0], axis=0).tolist()
        return cv2.copyMakeBorder(
            face, top, 2 * down - top, left, 2 * across - left, cv2.BORDER_CONSTANT, value=paper
        )

    def shrunk(area: Area) -> Area:
        wide, tall = 1 - 2 * across / WIDTH, 1 - 2 * down / HEIGHT
        x, y = left / WIDTH + area.x * wide, top / HEIGHT + area.y * tall
        return Area(x, y, area.width * wide, area.height * tall)

    suit = shrunk(deck.suit) if deck.suit else None
    return replace(deck, paint=paint, index=shrunk(deck.index), suit=suit, _painted={})


def with_back(deck: Printing, back: Pixels) -> Printing:
    return replace(
        deck, paint=lambda label: back if label == "BACK" else deck.face(label), _painted={}
    )


def pictures_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in PICTURE_SUFFIXES)


def open_picture(path: Path, longest: int = 1024, mode: str = "RGB") -> Pixels:
    with Image.open(path) as picture:
        picture.thumbnail((longest, longest))
        return np.array(picture.convert(mode))


def _label_of(path: Path) -> str:
    """`JOKER-2.jpg` is a second picture of `JOKER`; the sign of `-2.jpg` stays.

    `BLANK.jpg` is a card that comes in the deck's box but has no label, as UNO's blank wild.
    """
    stem = path.stem.upper().replace("BLANK", UNREAD)
    return stem[0] + stem[1:].split("-")[0]


def is_photographed(folder: Path) -> bool:
    return folder.parent.name in _PHOTOGRAPHED


def _as_if_scanned(face: Pixels) -> Pixels:
    """White paper, and the index at the left, also where the photo was a mirror image."""
    brightest = cv2.dilate(cv2.resize(face, (28, 40)), np.ones((7, 7), np.uint8))
    paper = cv2.resize(cv2.blur(brightest, (5, 5)), (WIDTH, HEIGHT))
    face = cv2.divide(face, paper, scale=248)
    left, right = face[8:60, 4:30].std(), face[8:60, -30:-4].std()
    return np.ascontiguousarray(face[:, ::-1]) if right > 3 * left else face


@lru_cache(maxsize=2048)
def _trimmed(path: Path, kind: Kind) -> Pixels:
    """Drop the keyline or scanner rim, and whatever shows outside the rounded corners."""
    picture = open_picture(path)
    height, width = picture.shape[:2]
    photographed = is_photographed(path.parent)
    usual = 0.022 if photographed else 0.014
    rim = round(width * {Kind.CABO: 0.022, Kind.SKYJO: 0.012}.get(kind, usual))
    face = cv2.resize(
        picture[rim : height - rim, rim : width - rim],
        (WIDTH, HEIGHT),
        interpolation=cv2.INTER_AREA,
    )
    outside = 255 - rounded_mask(WIDTH, HEIGHT, 19)
    face = cv2.inpaint(face, outside, 2, cv2.INPAINT_TELEA)
    if kind is not Kind.STANDARD:
        return face
    if photographed:
        face = _as_if_scanned(face)
    # Decks made for screens print their indices closer to the edge than a cutter allows.
    paper = np.median(face[:, :2], axis=(0, 1)).tolist()
    face = cv2.copyMakeBorder(face, 7, 7, 7, 7, cv2.BORDER_CONSTANT, value=paper)
    return cv2.resize(face, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)


def rounded_mask(width: int, height: int, radius: int) -> Pixels:
    mask = np.zeros((height, width), np.uint8)
    mask[radius : height - radius, :] = 255
    mask[:, radius : width - radius] = 255
    for x in (radius, width - 1 - radius):
        for y in (radius, height - 1 - radius):
            cv2.circle(mask, (x, y), radius, 255, -1, cv2.LINE_AA)
    return mask


def _has_four_indices(face: Pixels) -> bool:
    top_right = face[16:60, WIDTH - 36 : WIDTH - 12].min(axis=2)
    return bool(top_right.std() > 40)


def load_printing(folder: Path, kind: Kind, back: Pixels | None = None, seed: int = 0) -> Printing:
    """From pictures named by their labels, as `10H.jpg`, `-2.png` or `BACK.jpg`.

    Where a label has several pictures, the seed chooses one.
    """
    candidates = pictures_in(folder)
    Chance(seed).shuffle(candidates)
    files = {_label_of(path): path for path in candidates}
    known = KIND_LABELS.get(kind) or sorted(files.keys() - {BACK})
    labels = tuple(label for label in (*known, UNREAD) if label in files)
    if not labels:
        raise InputError(f"{folder} holds no picture named by a label, such as 7.jpg or 7H.jpg")

    def paint(label: str) -> Pixels:
        if label in files:
            return _trimmed(files[label], kind)
        return np.full((HEIGHT, WIDTH, 3), (40, 60, 140), np.uint8) if back is None else back

    if kind is Kind.STANDARD:
        plain = [paint(label) for label in _PLAIN_CORNERS if label in files] or [paint(labels[0])]
        indexed = (0, 1, 2, 3) if _has_four_indices(plain[0]) else (0, 2)
        rank, suit = measured_index(plain) or (Printing.index, None)
        return Printing(kind, labels, paint, 0.68, indexed, rank, suit)
    if kind is Kind.OTHER:
        with Image.open(files[labels[0]]) as picture:
            return Printing(kind, labels, paint, min(picture.size) / max(picture.size), ())
    aspect, index = _SHAPES[kind]
    return Printing(kind, labels, paint, aspect, (0, 2), index)
