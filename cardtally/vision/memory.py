"""Recognise a card by its likeness to pictures that a user gave.

Another copy of a card is the same print, so aligning and comparing pixels is enough, and needs
no training. Two cards may share all but a numeral, so rivals are compared where they differ.
"""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.errors import InputError
from cardtally.vision.crops import UNIT, on_card, project
from cardtally.vision.landmarks import Landmarks
from cardtally.vision.likeness import Look, aligned, misfit, refined
from cardtally.vision.photos import Photo

_FACE = (UNIT * (0.94, 0.96) + (0.03, 0.02)).astype(np.float32)
_CORNER = (UNIT * (0.27, 0.27) + (0.015, 0.015)).astype(np.float32)
_ALIKE = 0.72
"""Aligned pictures of one face correlate at least this well."""
_ALIKE_CORNERS = 0.85
_KINDRED = 0.6
_CANDIDATES = 4
_CLEAR_LEAD = 0.3
_BLEMISH = 0.05


@dataclass(frozen=True, eq=False)
class Template:
    label: str
    corrected: bool
    face: Look | None
    corner: Look

    @classmethod
    def from_jpeg(cls, jpeg: bytes, label: str, corrected: bool, whole: bool) -> "Template":
        photo = Photo(io.BytesIO(jpeg))
        if photo.pixels > 250_000:
            raise InputError("the picture has more than 250,000 pixels")
        image = photo.image(1000)
        face, corner = (Look(image, part * image.shape[1::-1]) for part in (_FACE, _CORNER))
        return cls(label, corrected, face if whole else None, corner)


@dataclass(frozen=True)
class Recollection:
    """The examples that a card looks like."""

    templates: list[Template]
    """All show the same print; their labels differ only if one was labelled wrongly."""
    likeness: float
    blemished: bool
    """It differs sharply in one place: glare, a finger, or another numeral on the same art."""
    rivals: list[str]
    """Labels of other prints that could not be ruled out."""
    quad: Points
    """Where the card lies if it is aligned with its example."""


@dataclass(frozen=True, eq=False)
class _Match:
    template: Template
    known: Look
    seen: Look
    """Aligned with `known`."""

    @cached_property
    def misfit(self) -> Floats:
        return misfit(self.seen, self.known)

    @property
    def likeness(self) -> float:
        return 1 - float(self.misfit.sum()) / 2

    def closer(self) -> "_Match":
        again = replace(self, seen=refined(self.seen, self.known))
        return again if again.likeness > self.likeness else self


@lru_cache(maxsize=128)
def _beside(first: Look, second: Look) -> tuple[Look, Floats]:
    """The second example laid on the first, and for each tile how much more than all over they
    differ there."""
    turned, step = divmod(int((_either_way(second) @ first.sketch).argmax()), 9)
    laid = refined(aligned(second, first, bool(turned), step), first)
    tiles = misfit(laid, first)
    return laid, np.maximum(tiles - np.percentile(tiles, 80), 0)


def _either_way(look: Look) -> Floats:
    return np.vstack([look.sketches(turned) for turned in (False, True)])


def _lead(match: _Match, rival: Look) -> float:
    """About 1 if the card is the matched example and -1 if the rival, judged where those differ."""
    laid, telling = _beside(match.known, rival)
    return float(telling @ (misfit(match.seen, laid) - match.misfit) / (telling @ telling + 1e-6))


def _same_print(first: _Match, second: _Match) -> bool:
    if first.template.label == second.template.label:
        return True
    by_mistake = first.template.corrected or second.template.corrected
    return by_mistake and float(np.sort(_beside(first.known, second.known)[1])[-4:].sum()) < 0.015


class Memory:
    def __init__(self, templates: Sequence[Template]) -> None:
        self._faces = [(template, template.face) for template in templates if template.face]
        self._corners = [(template, template.corner) for template in templates]

    @cached_property
    def _landmarks(self) -> Landmarks | None:
        """Of one taught picture for each label. A correction shows a card that was found."""
        faces = {known.label: face.image for known, face in self._faces if not known.corrected}
        return Landmarks(list(faces.values())) if faces else None

    def places(self, image: Pixels, card_width: float, taken: Sequence[Points]) -> list[Points]:
        """Quads worth a `recall`, outside those that are `taken`."""
        return self._landmarks.places(image, card_width, taken) if self._landmarks else []

    def _matches(self, seen: Look, whole: bool) -> list[_Match]:
        known = self._faces if whole else self._corners
        sketches = _either_way(seen) if whole else seen.sketches(False)
        scores = np.array([look.sketch for _, look in known]) @ sketches.T
        best, matches = scores.max(axis=1), []
        for place in np.argsort(-best)[:_CANDIDATES]:
            if best[place] > max(0.35, best.max() - 0.15):
                template, look = known[place]
                turned, step = divmod(int(scores[place].argmax()), 9)
                match = _Match(template, look, aligned(seen, look, bool(turned), step))
                if 0.4 < match.likeness < 0.94 and best[place] > best.max() - 0.08:
                    match = match.closer()
                matches.append(match)
        alike = [m for m in matches if m.likeness > (_ALIKE if whole else _ALIKE_CORNERS)]
        if alike and whole:
            return [*alike, *self._kindred(max(alike, key=lambda match: match.likeness), alike)]
        return alike

    def _kindred(self, best: _Match, tried: Sequence[_Match]) -> Iterator[_Match]:
        """Examples with the art of the best match, which a poor outline or a shadow hid.

        They are aligned by way of that match's example, where no light is in the way.
        """
        scores = np.array([look.sketch for _, look in self._faces]) @ _either_way(best.known).T
        for place in np.argsort(-scores.max(axis=1))[:_CANDIDATES]:
            template, look = self._faces[place]
            if scores[place].max() > _KINDRED and all(m.template is not template for m in tried):
                laid = _beside(look, best.known)[0]
                to_seen = cv2.getPerspectiveTransform(
                    best.known.window.astype(np.float32), best.seen.window.astype(np.float32)
                )
                match = _Match(template, look, Look(best.seen.image, project(laid.window, to_seen)))
                if match.likeness > best.likeness - 0.2:
                    yield match

    def recall(self, image: Pixels, quad: Points, whole: bool) -> Recollection | None:
        """Compare a card's face, or if others cover it its top left corner.

        Quads are in fractions of the image's longer side.
        """
        if not (self._faces if whole else self._corners):
            return None
        longest = max(image.shape[:2])
        window = on_card(quad * longest, _FACE if whole else _CORNER)
        matches = self._matches(Look(image, window), whole)
        if (
            whole and not matches
        ):  # unfamiliar art gives the locator little clue to which edge is the top
            matches = self._matches(
                Look(image, on_card(np.roll(quad, 1, axis=0) * longest, _FACE)), whole
            )
        if not matches:
            return None
        leads = {
            a: {b: _lead(a, b.known) for b in matches if not _same_print(a, b)} for a in matches
        }
        winner = max(
            matches, key=lambda match: (min(leads[match].values(), default=1), match.likeness)
        )
        if whole:
            quad = project(UNIT, cv2.getPerspectiveTransform(_FACE, winner.seen.window)) / longest
        return Recollection(
            [match.template for match in matches if match not in leads[winner]],
            winner.likeness,
            float(np.sort(winner.misfit)[-3:].sum() - 3 * np.percentile(winner.misfit, 85))
            > _BLEMISH,
            [match.template.label for match, lead in leads[winner].items() if lead < _CLEAR_LEAD],
            quad,
        )
