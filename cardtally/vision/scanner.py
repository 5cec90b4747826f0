"""Read a photo: locate, examine, sift, arrange, and doubt."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from cardtally.arrays import Pixels, Points
from cardtally.labels import BACK, check_deck
from cardtally.models.loader import SHIPPED, Network, model_path
from cardtally.notes import note
from cardtally.vision import arrange, doubts
from cardtally.vision.corners import FIRM, Survey, survey
from cardtally.vision.examine import Examination, image_to_read
from cardtally.vision.memory import Memory
from cardtally.vision.outlines import join
from cardtally.vision.overhead import Overhead, overhead
from cardtally.vision.photos import Photo
from cardtally.vision.reading import SURE, Reading
from cardtally.vision.recall import Recall
from cardtally.vision.search import FIRST_DECODE, first_look, second_look
from cardtally.vision.sift import Sifted, judged, sift
from cardtally.vision.verdicts import verdict_on

_WORTH_ANOTHER_LOOK = (
    "doubtful_card",
    "unread_card",
    "unfamiliar",
    "maybe_missed",
    "maybe_twice",
    "broken_grid",
)
_MANY_CARDS = 24
_SURE_IN_A_BLUR = 0.98
"""A smeared index looks like another one, so a blurred photo needs more than `SURE`."""


class Scanner:
    """Holds the networks. One scanner may be used from several threads."""

    def __init__(self, threads: int = 1, models: Path = SHIPPED) -> None:
        self._locator = Network(model_path(models, "locator"), threads)
        self._reader = Network(model_path(models, "reader"), threads)
        self._judge = Network(model_path(models, "judge"), threads=1)

    def _examine(
        self, photo: Photo | Overhead, seen: Survey, deck: str, memory: Memory | None
    ) -> tuple[Pixels, Sifted]:
        image = image_to_read(photo, seen, deck)
        recall = Recall(image, memory) if memory else None
        examination = Examination(self._reader, image, deck, recall.knows if recall else None)
        cards = judged(self._judge, examination.cards(seen.corners), seen, image.shape)
        if recall:
            cards = recall.applied_to(cards)
            first = _reading(image, sift(cards, seen), deck)
            lacking = _unsettled(first) or BACK in first.labels or not first.labels
            if lacking and deck != "standard":
                cards = recall.sought(cards, seen.card_width or 0.15, examination.card_at)
        return image, sift(cards, seen)

    def read(self, photo: Photo, deck: str, memory: Memory | None = None) -> Reading:
        """`memory` holds the examples of a taught deck."""
        deck, seen = check_deck(deck), first_look(self._locator, photo)
        image, sifted = self._examine(photo, seen, deck, memory)
        reading = _reading(image, sifted, deck)
        # On a full table small chances always add up, and a costly second look would not end that.
        vague = len(sifted.cards) > _MANY_CARDS and not sifted.suspect
        if not _unsettled(reading, "maybe_missed" if vague else None):
            return reading
        whole = [
            card.quad for card in sifted.cards if len(card.outline.found) == 4 and card.presence > 8
        ]
        tips = [corner.tip for corner in seen.corners if corner.heat > FIRM]
        wanted = np.vstack([*tips, *(card.quad for card in sifted.cards), np.empty((0, 2))])
        if whole and (above := overhead(photo, whole, wanted)):
            flat = second_look(self._locator, above, first_look(self._locator, above))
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
        seen = second_look(self._locator, photo, seen)
        return _reading(*self._examine(photo, seen, deck, memory), deck)

    def outlines(self, photo: Photo) -> list[tuple[Points, float]]:
        """The shapes of large cards, unread: each quad as in `Card.corners`, and its firmness.

        A card is listed once for each scale at which it was found.
        """
        image, found = photo.image(FIRST_DECODE), []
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


def _unsettled(reading: Reading, but_for: str | None = None) -> bool:
    return any(
        each.code in _WORTH_ANOTHER_LOOK for each in reading.warnings if each.code != but_for
    )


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
    if warnings or any(verdict.confidence < _SURE_IN_A_BLUR for verdict in hand):
        hints = doubts.advice(image, [verdict.quad for verdict in hand])
        if warnings or note("blurred") in hints:
            warnings += [hint for hint in hints if hint not in warnings]
    return Reading(
        tuple(verdict.card(image) for verdict in hand),
        tuple(tuple(map(order.index, group)) for group in laid.groups),
        tuple(verdicts[place].card(image) for place in laid.ignored),
        tuple(warnings),
    )
