"""Decks of flat card faces, and loading one from a folder of pictures."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from cardtally.arrays import Pixels
from cardtally.datasets.chance import Chance
from cardtally.errors import InputError
from cardtally.labels import DECKS
from cardtally.models.spec import Kind

WIDTH, HEIGHT = 224, 320
"""Every face is stored at this size; `Deck.aspect` gives its true shape."""
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")


@dataclass(frozen=True)
class Deck:
    """One printing. Faces are painted when first asked for."""

    kind: Kind
    labels: tuple[str, ...]
    paint: Callable[[str], Pixels]
    aspect: float = 0.7
    """Width over height."""
    indexed: tuple[int, ...] = (0, 2)
    """The corners that carry an index, counted clockwise from the top left."""
    index_at: tuple[float, float] = (0.1, 0.09)
    """The middle of the top left numeral, in fractions of the card."""
    _painted: dict[str, Pixels] = field(default_factory=dict, repr=False, compare=False)

    def face(self, label: str) -> Pixels:
        if label not in self._painted:
            self._painted[label] = self.paint(label)
        return self._painted[label]


def with_margin(deck: Deck, chance: Chance) -> Deck:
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

    x, y = deck.index_at
    return replace(
        deck,
        paint=paint,
        index_at=(x + across / WIDTH * (1 - 2 * x), y + down / HEIGHT * (1 - 2 * y)),
        _painted={},
    )


def with_back(deck: Deck, back: Pixels) -> Deck:
    return replace(
        deck, paint=lambda label: back if label == "BACK" else deck.face(label), _painted={}
    )


def pictures_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in PICTURE_SUFFIXES)


def open_picture(path: Path, longest: int = 1024) -> Pixels:
    with Image.open(path) as picture:
        picture.thumbnail((longest, longest))
        return np.array(picture.convert("RGB"))


def _label_of(path: Path) -> str:
    """`JOKER-2.jpg` is a second picture of `JOKER`; the sign of `-2.jpg` stays."""
    stem = path.stem.upper()
    return stem[0] + stem[1:].split("-")[0]


def _trimmed(picture: Pixels, kind: Kind) -> Pixels:
    """Drop the keyline or scanner rim, and whatever shows outside the rounded corners."""
    height, width = picture.shape[:2]
    rim = round(width * {Kind.CABO: 0.022, Kind.SKYJO: 0.012}.get(kind, 0.014))
    face = cv2.resize(
        picture[rim : height - rim, rim : width - rim],
        (WIDTH, HEIGHT),
        interpolation=cv2.INTER_AREA,
    )
    outside = 255 - rounded_mask(WIDTH, HEIGHT, 19)
    face = cv2.inpaint(face, outside, 2, cv2.INPAINT_TELEA)
    if kind is not Kind.STANDARD:
        return face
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


def load_deck(folder: Path, kind: Kind, back: Pixels | None = None) -> Deck:
    """A deck from pictures named by their labels, as `10H.jpg`, `-2.png` or `BACK.jpg`."""
    known = DECKS[kind.name.lower()]
    files: dict[str, Path] = {}
    candidates = pictures_in(folder)
    Chance(folder.name).shuffle(candidates)
    for path in candidates:
        files.setdefault(_label_of(path), path)
    labels = tuple(label for label in known if label in files)
    if not labels:
        raise InputError(f"{folder} holds no picture named by a label, such as {known[3]}.jpg")

    def paint(label: str) -> Pixels:
        if label in files:
            return _trimmed(open_picture(files[label]), kind)
        return np.full((HEIGHT, WIDTH, 3), (40, 60, 140), np.uint8) if back is None else back

    if kind is Kind.STANDARD:
        probe = next((label for label in ("2S", "3S", "2C", "3C") if label in files), labels[0])
        four = _has_four_indices(paint(probe))
        return Deck(kind, labels, paint, 0.68, (0, 1, 2, 3) if four else (0, 2))
    aspect, index_at = (0.65, (0.24, 0.14)) if kind is Kind.SKYJO else (0.72, (0.12, 0.1))
    return Deck(kind, labels, paint, aspect, (0, 2), index_at)
