"""Read a photo: locate, examine, sift, arrange, and doubt."""

import math
from pathlib import Path

import numpy as np

from cardtally.arrays import Pixels, Points
from cardtally.labels import check_deck
from cardtally.models.loader import SHIPPED, Network
from cardtally.notes import note
from cardtally.vision import arrange, doubts
from cardtally.vision.corners import FIRM, Survey, merged, survey
from cardtally.vision.examine import Examination
from cardtally.vision.memory import Memory
from cardtally.vision.photos import Photo
from cardtally.vision.reading import Card, Reading
from cardtally.vision.sift import Sifted, sift
from cardtally.vision.verdicts import Verdict, from_reader, with_examples

_FIRST_SIDE = 480
_FIRST_DECODE = 960
_READ_WIDTH = 95
"""Decode enough that a card is this many pixels wide."""
_WORTH_ANOTHER_LOOK = (
    "doubtful_card",
    "unread_card",
    "unfamiliar",
    "maybe_missed",
    "maybe_twice",
    "broken_grid",
)
_MOST_PIXELS = 1280 * 1024


def _spacing(seen: Survey) -> float:
    """The distance between neighbouring corners that face the same way, as in a fan."""
    firm = [corner for corner in seen.corners if corner.heat > FIRM]
    tips, aheads = np.array([c.tip for c in firm]), np.array([c.ahead for c in firm])
    gaps = np.linalg.norm(tips[:, None] - tips, axis=2)
    gaps[(aheads @ aheads.T < 0.8) | (gaps == 0)] = np.inf
    return float(gaps.min())


def _region(seen: Survey, margin: float) -> Points:
    rows, columns = np.nonzero(seen.cover)
    covered = seen.origin + np.stack([columns, rows], axis=1) * seen.cell
    points = np.vstack([covered, *(corner.tip for corner in seen.corners)])
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


class Scanner:
    """Holds the two networks. One scanner may be used from several threads."""

    def __init__(self, threads: int = 1, models: Path = SHIPPED) -> None:
        self._locator = Network(models / "locator.onnx", threads)
        self._reader = Network(models / "reader.onnx", threads)

    def _closer(self, photo: Photo, seen: Survey, card_pixels: float) -> Survey:
        """Look again at where the cards are, with a card this many pixels wide."""
        width = seen.card_width or 0.15
        region = np.clip(_region(seen, width * 0.6), 0, 1)
        side = min(card_pixels / width, math.sqrt(_MOST_PIXELS / np.prod(region[1] - region[0])))
        image = photo.image(int(max(side, _READ_WIDTH / width)))
        return survey(self._locator, image, side, region)

    def _locate(self, photo: Photo) -> Survey:
        for side in (_FIRST_SIDE, 1120, 200):
            seen = survey(self._locator, photo.image(max(side, _FIRST_DECODE)), side)
            if seen.card_width is not None:
                break
        for _ in range(2):  # the width of a very large card is underestimated at first
            if seen.card_width is None:
                break
            crowded = _spacing(seen) < 0.4 * seen.card_width
            if (70 if crowded else 40) <= seen.card_pixels <= 105:
                break
            before, seen = seen, self._closer(photo, seen, 84 if crowded else 64)
            if seen.cell <= before.cell:
                break
        return seen

    def _examine(self, photo: Photo, seen: Survey, deck: str) -> tuple[Pixels, Sifted]:
        image = photo.image(int(_READ_WIDTH / (seen.card_width or 1)))
        return image, sift(Examination(self._reader, image, deck).cards(seen.corners), seen)

    def _read(self, photo: Photo, seen: Survey, deck: str, memory: Memory | None) -> Reading:
        image, sifted = self._examine(photo, seen, deck)
        verdicts = [from_reader(card) for card in sifted.cards]
        return _reading(
            image, sifted, _recalled(image, verdicts, memory) if memory else verdicts, deck
        )

    def read(self, photo: Photo, deck: str, memory: Memory | None = None) -> Reading:
        """`memory` holds the examples of a taught deck."""
        deck, seen = check_deck(deck), self._locate(photo)
        reading = self._read(photo, seen, deck, memory)
        if seen.card_width and any(
            warning.code in _WORTH_ANOTHER_LOOK for warning in reading.warnings
        ):
            again = self._closer(
                photo, seen, seen.card_pixels * (0.75 if seen.card_pixels > 75 else 1.3)
            )
            reading = self._read(photo, merged(seen, again), deck, memory)
        return reading

    def whole_cards(self, photo: Photo, deck: str) -> list[Card]:
        """Only the cards whose four corners all show."""
        image, sifted = self._examine(photo, self._locate(photo), deck)
        return [
            from_reader(card).card(image) for card in sifted.cards if len(card.outline.found) == 4
        ]


def _recalled(image: Pixels, verdicts: list[Verdict], memory: Memory) -> list[Verdict]:
    recalled = []
    for verdict in verdicts:
        whole = all(
            arrange.overlap(verdict.quad, other.quad) < 0.2
            for other in verdicts
            if other is not verdict
        )
        found = memory.recall(image, verdict.quad * max(image.shape[:2]), whole)
        recalled.append(with_examples(verdict, found) if found else verdict)
    return recalled


def _reading(image: Pixels, sifted: Sifted, verdicts: list[Verdict], deck: str) -> Reading:
    quads = [verdict.quad for verdict in verdicts]
    laid = arrange.grid(quads) if deck == "skyjo" else arrange.spreads(quads)
    order = [place for group in laid.groups for place in group]
    hand = [verdicts[place] for place in order]
    checks = {
        "maybe_missed": bool(sifted.missed) and bool(hand),
        "maybe_twice": bool(sifted.twice),
        "broken_grid": laid.broken,
        "cut_off": any(doubts.share_in_frame(verdict.quad, image) < 0.6 for verdict in hand),
    }
    warnings = [
        *doubts.about_art(hand, deck),
        *doubts.about_labels(hand, deck),
        *(note(code) for code, failed in checks.items() if failed),
    ]
    if warnings:
        hints = doubts.advice(image, [verdict.quad for verdict in hand])
        warnings += [hint for hint in hints if hint not in warnings]
    return Reading(
        tuple(verdict.card(image) for verdict in hand),
        tuple(tuple(map(order.index, group)) for group in laid.groups),
        tuple(verdicts[place].card(image) for place in laid.ignored),
        tuple(warnings),
    )
