"""Say why a reading may be wrong, and what would help."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from cardtally.arrays import Pixels, Points
from cardtally.labels import BACK, UNREAD, copies_in_deck
from cardtally.models.spec import DECK_KINDS, Kind
from cardtally.notes import Note, note
from cardtally.vision.arrange import card_width, overlap
from cardtally.vision.crops import UNIT, cut, face_window
from cardtally.vision.reading import SURE
from cardtally.vision.verdicts import Verdict


def _most_copies(label: str, deck: str) -> int:
    """A lone photo cannot tell one standard deck from two."""
    if deck == "standard":
        return 4 if label == "JOKER" else 2
    return copies_in_deck(label, deck)


def about_labels(cards: Sequence[Verdict], deck: str) -> list[Note]:
    counts = Counter(card.label for card in cards)
    read = [card for card in cards if card.label not in (BACK, UNREAD)]
    checks = {
        "no_cards": not cards,
        "face_down": BACK in counts,
        "unread_card": UNREAD in counts,
        "remembered": any(card.remembered for card in cards),
        "doubtful_card": any(
            card.confidence < SURE and card.familiar and not card.remembered for card in read
        ),
    }
    surplus = dict.fromkeys(
        card.label for card in read if counts[card.label] > _most_copies(card.label, deck)
    )
    return [note(code) for code, failed in checks.items() if failed] + [
        note("too_many_copies", card=label) for label in surplus
    ]


def about_art(cards: Sequence[Verdict], deck: str) -> list[Note]:
    strange = [card for card in cards if not card.familiar]
    if not strange:
        return []
    kind, count = Counter(card.kind for card in strange).most_common(1)[0]
    if kind not in (Kind.OTHER, DECK_KINDS[deck]) and count > 0.7 * len(cards):
        return [note("wrong_deck", deck=kind.name.lower())]
    return [note("unfamiliar")]


def share_in_frame(quad: Points, image: Pixels) -> float:
    return overlap(quad, UNIT * image.shape[1::-1] / max(image.shape[:2]))


def _sharpness(grey: Pixels) -> float:
    """Fine detail against coarse detail, which light and the amount of ink leave alone.

    A shaken camera smears one way only, so the worse direction counts.
    """
    coarse = cv2.GaussianBlur(grey, (0, 0), 2)

    def detail(image: Pixels, across: int, down: int) -> float:
        return float(cv2.Sobel(image, cv2.CV_32F, across, down, ksize=1).std())

    return min(detail(grey, *way) / (detail(coarse, *way) + 1e-3) for way in ((2, 0), (0, 2)))


def advice(image: Pixels, quads: Sequence[Points]) -> list[Note]:
    """What is poor about a photo. Offered only when its reading is in some doubt."""
    longest = max(image.shape[:2])
    faces = [cut(image, face_window(quad) * longest, (96, 128)) for quad in quads[:6]]
    greys = [
        cv2.cvtColor(face, cv2.COLOR_RGB2GRAY) for face in faces or [cv2.resize(image, (320, 320))]
    ]
    checks = {
        "too_dark": np.percentile(greys, 95) < 80,
        "blurred": bool(quads) and np.median([_sharpness(grey) for grey in greys]) < 3.6,
        "too_far": bool(quads) and card_width(quads) * longest < 55,
        "cut_off": any(share_in_frame(quad, image) < 0.9 for quad in quads),
    }
    return [note(code) for code, failed in checks.items() if failed]
