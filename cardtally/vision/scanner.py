"""Read a photo: locate, examine, sift, arrange, and doubt."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from cardtally.arrays import Pixels, Points
from cardtally.labels import check_deck
from cardtally.models.loader import SHIPPED, Network
from cardtally.notes import note
from cardtally.vision import arrange, doubts
from cardtally.vision.corners import FIRM, Survey, merged, survey
from cardtally.vision.evidence import Evidence
from cardtally.vision.examine import Examination
from cardtally.vision.memory import Memory
from cardtally.vision.outlines import join
from cardtally.vision.overhead import Overhead, overhead
from cardtally.vision.photos import LARGEST, Photo
from cardtally.vision.reading import SURE, Reading
from cardtally.vision.sift import Sifted, sift
from cardtally.vision.verdicts import verdict_on

_FAR_SIDE, _FIRST_SIDE, _NEAR_SIDE = 208, 480, 1120
_FIRST_DECODE = 960
_READ_WIDTH = {"standard": 100, "skyjo": 56, "cabo": 64}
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


def _suitable_widths(seen: Survey) -> tuple[int, int, int]:
    """The least, best and greatest card width for the locator. Close corners need more pixels."""
    spacing = _spacing(seen) / (seen.card_width or 1)
    return (95, 110, 130) if spacing < 0.2 else (62, 78, 110) if spacing < 0.45 else (40, 64, 100)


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

    def _closer(self, photo: Photo | Overhead, seen: Survey, card_pixels: float) -> Survey:
        """Look again at where the cards are, with a card this many pixels wide."""
        width = seen.card_width or 0.15
        region = np.clip(_region(seen, width * 0.6), 0, 1)
        side = min(card_pixels / width, math.sqrt(_MOST_PIXELS / np.prod(region[1] - region[0])))
        image = photo.image(int(side))
        return survey(self._locator, image, side, region)

    def _locate(self, photo: Photo | Overhead) -> Survey:
        seen = survey(self._locator, photo.image(_FIRST_DECODE), _FIRST_SIDE)
        if seen.clarity < 0.5:  # perhaps cards so large that they were taken for smaller things
            seen = max(
                seen,
                survey(self._locator, photo.image(_FIRST_DECODE), _FAR_SIDE),
                key=lambda each: each.clarity,
            )
        if seen.card_width is None:
            seen = survey(self._locator, photo.image(_NEAR_SIDE), _NEAR_SIDE)
        if seen.card_width is not None:
            least, best, most = _suitable_widths(seen)
            if not least <= seen.card_pixels <= most:
                closer = self._closer(photo, seen, best)
                seen = closer if closer.clarity > 0.6 * seen.clarity else seen
        return seen

    def _examine(
        self, photo: Photo | Overhead, seen: Survey, deck: str, memory: Memory | None
    ) -> tuple[Pixels, Sifted]:
        image = photo.image(int(_READ_WIDTH[deck] / (seen.card_width or 1)))
        cards = Examination(self._reader, image, deck).cards(seen.corners)
        return image, sift(_recalled(image, cards, memory) if memory else cards, seen)

    def _twice(self, photo: Photo | Overhead, seen: Survey) -> Survey:
        """A second look at another scale evens out the slips of the first."""
        if seen.card_width is None:
            return seen
        zoom = 0.78 if seen.card_pixels > _suitable_widths(seen)[1] + 10 else 1.25
        return merged(seen, self._closer(photo, seen, seen.card_pixels * zoom))

    def read(self, photo: Photo, deck: str, memory: Memory | None = None) -> Reading:
        """`memory` holds the examples of a taught deck."""
        deck, seen = check_deck(deck), self._locate(photo)
        image, sifted = self._examine(photo, seen, deck, memory)
        reading = _reading(image, sifted, deck)
        if not _unsettled(reading):
            return reading
        whole = [
            card.quad for card in sifted.cards if len(card.outline.found) == 4 and card.presence > 8
        ]
        tips = [corner.tip for corner in seen.corners if corner.heat > FIRM]
        wanted = np.vstack([*tips, *(card.quad for card in sifted.cards), np.empty((0, 2))])
        if whole and (above := overhead(photo.image(LARGEST), whole, wanted)):
            flat = self._twice(above, self._locate(above))
            again = above.on_photo(_reading(*self._examine(above, flat, deck, memory), deck))
            # The new view does not know where the frame was, and must not drop a card unnoticed.
            kept = [warning for warning in reading.warnings if warning.code == "cut_off"]
            lost = {card.label for card in reading.cards if card.confidence >= SURE} - set(
                again.labels
            )
            kept += [note("maybe_missed")] * bool(lost)
            return replace(
                again, warnings=(*again.warnings, *(w for w in kept if w not in again.warnings))
            )
        return _reading(*self._examine(photo, self._twice(photo, seen), deck, memory), deck)

    def outlines(self, photo: Photo) -> list[tuple[Points, float]]:
        """The shapes of large cards, unread: each quad as in `Card.corners`, and its firmness.

        A card is listed once for each scale at which it was found.
        """
        image, found = photo.image(_FIRST_DECODE), []
        size = np.array(image.shape[1::-1])
        for side in (128, 192, 288, 448):
            corners = survey(self._locator, image, side).corners
            leads = np.array([corner.leads for corner in corners])
            for outline in join(corners, leads, np.zeros((len(corners),) * 2)):
                if len(outline.found) >= 3:
                    found.append(
                        (
                            outline.quad * size.max() / size,
                            sum(corner.heat for _, corner in outline.found) / 4,
                        )
                    )
        return found


def _unsettled(reading: Reading) -> bool:
    return any(warning.code in _WORTH_ANOTHER_LOOK for warning in reading.warnings)


def _recalled(image: Pixels, cards: list[Evidence], memory: Memory) -> list[Evidence]:
    """The firmest outlines first; a corner within a card that was recalled is not tried."""
    firm = [card for card in cards if card.presence > 6]
    tried: list[Evidence] = []
    for card in sorted(
        cards, key=lambda card: -sum(corner.heat for _, corner in card.outline.found)
    ):
        whole = len(card.outline.found) == 4 or all(
            arrange.overlap(card.quad, other.quad) < 0.3 for other in firm if other is not card
        )
        faint = card.presence < 0 and len(card.outline.found) < 2
        known = card.deck != "standard" and any(
            other.recalled and arrange.overlap(card.quad, other.quad) > 0.7 for other in tried
        )
        part = not whole and card.deck == "standard"
        tried.append(
            card
            if faint or known
            else replace(card, recalled=memory.recall(image, card.quad, not part))
        )
    return tried


def _reading(image: Pixels, sifted: Sifted, deck: str) -> Reading:
    verdicts = [verdict_on(card) for card in sifted.cards]
    quads = [verdict.quad for verdict in verdicts]
    laid = arrange.grid(quads) if deck == "skyjo" else arrange.spreads(quads)
    order = [place for group in laid.groups for place in group]
    hand = [verdicts[place] for place in order]
    checks = {
        "maybe_missed": sifted.missed and bool(hand),
        "maybe_twice": sifted.twice,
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
