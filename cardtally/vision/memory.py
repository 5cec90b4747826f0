"""Recognise a card by its likeness to pictures that a user gave.

Another copy of a card is the same print, so aligning and comparing pixels is enough, and needs
no training. Two cards may share all but a numeral, so rivals are compared where they differ.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.errors import InputError
from cardtally.vision.crops import UNIT, cut, on_card
from cardtally.vision.photos import Photo

_SIZE = (80, 112)
_TILE = 8
_FACE = UNIT * (0.94, 0.96) + (0.03, 0.02)
_CORNER = UNIT * (0.27, 0.27) + (0.015, 0.015)
_ALIKE = 0.62
"""Aligned pictures of one print correlate at least this well."""
_RIVALS = 4
_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 2e-3)


def _unit(values: Floats) -> Floats:
    return np.asarray(values / (np.linalg.norm(values) + 1e-6))


@dataclass(frozen=True)
class _Look:
    """A straightened picture, freed of the room's light."""

    picture: Pixels

    @cached_property
    def fine(self) -> Floats:
        colours = cv2.GaussianBlur(self.picture.astype(np.float32), (0, 0), 0.8)
        small = cv2.resize(colours, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        detail = colours - cv2.resize(cv2.GaussianBlur(small, (0, 0), 1.5), _SIZE)
        power = cv2.resize(
            np.square(detail), small.shape[1::-1], interpolation=cv2.INTER_AREA
        ).mean(axis=2)
        contrast = np.sqrt(cv2.GaussianBlur(power, (0, 0), 2) + 0.25 * power.mean() + 1)
        return _unit(detail / cv2.resize(contrast, _SIZE)[..., None])

    @cached_property
    def half(self) -> Floats:
        return (
            cv2.resize(self.fine, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).sum(axis=2)
            * 100
        )

    @cached_property
    def coarse(self) -> Floats:
        small = cv2.resize(self.fine, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        return _unit(cv2.GaussianBlur(small, (3, 3), 0.8))


@dataclass(frozen=True)
class Template:
    label: str
    corrected: bool
    face: _Look | None
    corner: _Look

    @classmethod
    def from_jpeg(cls, jpeg: bytes, label: str, corrected: bool, whole: bool) -> "Template":
        photo = Photo(io.BytesIO(jpeg))
        if photo.pixels > 1_000_000:
            raise InputError("the picture has more than 1 MP")
        image = photo.image(1000)
        face, corner = (
            _Look(cut(image, part * image.shape[1::-1], _SIZE)) for part in (_FACE, _CORNER)
        )
        return cls(label, corrected, face if whole else None, corner)


@dataclass(frozen=True)
class Recollection:
    """The examples that a card looks like."""

    templates: list[Template]
    """All show the same print; their labels differ only if one was labelled wrongly."""
    likeness: float
    rivals: list[str]
    """Labels of other prints that could not be ruled out."""
    turned: bool


@dataclass(frozen=True)
class _Match:
    template: Template
    likeness: float
    misfit: Floats
    """For each tile, upright."""
    turned: bool


def _tiles(values: Floats) -> Floats:
    return cv2.resize(
        values, (_SIZE[0] // _TILE, _SIZE[1] // _TILE), interpolation=cv2.INTER_AREA
    ).sum(axis=2)


def _match(
    image: Pixels, window: Points, seen: _Look, template: Template, known: _Look, turned: bool
) -> _Match:
    warp = np.eye(2, 3, dtype=np.float32)
    try:
        half = np.ascontiguousarray(seen.half[::-1, ::-1]) if turned else seen.half
        cv2.findTransformECC(known.half, half, warp, cv2.MOTION_AFFINE, _ALIGNING, None, 3)  # type: ignore[call-overload]
    except cv2.error:  # no alignment improves the likeness
        warp = np.eye(2, 3, dtype=np.float32)
    size = np.array(_SIZE) / 2
    places = ((UNIT * size - 0.5) @ warp[:, :2].T + warp[:, 2] + 0.5) / size
    places = places if np.abs(places - UNIT).max() < 0.25 else UNIT
    fine = _Look(cut(image, on_card(np.roll(window, 2 * turned, axis=0), places), _SIZE)).fine
    padded = np.pad(fine, ((1, 1), (1, 1), (0, 0)), "edge")
    # Each tile may slip by a pixel, since cards bend and prints differ.
    slips = (
        padded[y : y + _SIZE[1], x : x + _SIZE[0]]
        for y, x in ((1, 1), (0, 1), (2, 1), (1, 0), (1, 2))
    )
    misfit = (
        np.min([_tiles(np.square(slipped - known.fine)) for slipped in slips], axis=0) * _TILE**2
    )
    return _Match(template, 1 - float(misfit.sum()) / 2, misfit, turned)


def _lead(first: _Match, second: _Match) -> float:
    """From -1 to 1: how much better the first fits, on the few tiles where the two fit most unequally."""
    theirs = second.misfit if first.turned == second.turned else second.misfit[::-1, ::-1]
    gap, both = (theirs - first.misfit).ravel(), (theirs + first.misfit).ravel()
    telling = np.argsort(-np.abs(gap))[:5]
    return float(gap[telling].sum() / (both[telling].sum() + 0.006))


class Memory:
    def __init__(self, templates: Sequence[Template]) -> None:
        self._faces = [(template, template.face) for template in templates if template.face]
        self._corners = [(template, template.corner) for template in templates]
        self.taught = any(not template.corrected for template in templates)

    def recall(self, image: Pixels, quad: Points, whole: bool) -> Recollection | None:
        """Compare a card's face, or if others cover it its top left corner. The quad is in pixels."""
        known = self._faces if whole else self._corners
        if not known:
            return None
        window = on_card(quad, _FACE if whole else _CORNER)
        seen = _Look(cut(image, window, _SIZE))
        ways = np.stack([seen.coarse.ravel(), seen.coarse[::-1, ::-1].ravel()][: 1 + whole])
        scores = np.array([look.coarse.ravel() for _, look in known]) @ ways.T
        best = scores.max(axis=1)
        likely = [
            place
            for place in np.argsort(-best)[:_RIVALS]
            if best[place] > max(0.3, best.max() - 0.2)
        ]
        matches = [
            _match(image, window, seen, *known[place], bool(scores[place].argmax()))
            for place in likely
        ]
        matches = [match for match in matches if match.likeness > (_ALIKE if whole else 0.8)]
        if not matches:
            return None
        winner = max(
            matches,
            key=lambda match: sum(_lead(match, other) for other in matches) + match.likeness,
        )
        same = [match.template for match in matches if _lead(winner, match) < 0.15]
        rivals = [match.template.label for match in matches if 0.15 <= _lead(winner, match) < 0.3]
        return Recollection(
            same,
            winner.likeness,
            [label for label in rivals if label != winner.template.label],
            winner.turned,
        )
