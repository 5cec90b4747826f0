"""Say why the reading of a hand may be wrong, and what would help."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cardtally.arrays import Floats
from cardtally.labels import BACK, UNREAD, most_copies
from cardtally.models.spec import DECK_KINDS, Kind
from cardtally.notes import Note, note
from cardtally.vision.classify.crops import face_window
from cardtally.vision.filters import blurred
from cardtally.vision.geometry import card_width, overlap
from cardtally.vision.imaging import View
from cardtally.vision.judge.verdicts import Verdict

_MOSTLY = 0.7
_CUT_OFF, _AT_THE_EDGE = 0.6, 0.9
"""The share of a card in the frame below which it needs review, and below which it may help."""
_DARK, _SHARP, _LEAST_WIDTH = 80, 3.6, 55
_SAMPLES, _SAMPLE_SIZE = 6, (96, 128)
_LUMINANCE = np.array([0.299, 0.587, 0.114], np.float32)


def _about_labels(cards: Sequence[Verdict], deck: str) -> list[Note]:
    counts = Counter(card.label for card in cards)
    read = [card for card in cards if card.label not in (BACK, UNREAD)]
    checks = {
        "no_cards": not cards,
        "face_down": BACK in counts,
        "unread_card": UNREAD in counts,
        "remembered": any(card.remembered for card in cards),
        "doubtful_card": any(card.doubtful and card.familiar for card in read),
    }
    surplus = dict.fromkeys(c.label for c in read if counts[c.label] > most_copies(c.label, deck))
    return [note(code) for code, failed in checks.items() if failed] + [
        note("too_many_copies", card=label) for label in surplus
    ]


def _about_art(cards: Sequence[Verdict], deck: str) -> list[Note]:
    strange = [card for card in cards if not card.familiar]
    if not strange:
        return []
    kind, count = Counter(card.kind for card in strange).most_common(1)[0]
    if kind not in (Kind.OTHER, DECK_KINDS[deck]) and count > _MOSTLY * len(cards):
        return [note("wrong_deck", deck=kind.name.lower())]
    return [note("unfamiliar")]


def _sharpness(greys: Floats) -> Floats:
    """Fine detail against coarse detail, which light and the amount of ink leave alone.

    A shaken camera smears one way only, so the worse direction counts.
    """

    def detail(images: Floats, axis: int) -> Floats:
        return np.asarray(np.diff(images, 2, axis).std(axis=(1, 2)))

    coarse = blurred(greys, 2)
    return np.minimum(*(detail(greys, axis) / (detail(coarse, axis) + 1e-3) for axis in (1, 2)))


def _advice(view: View, cards: Sequence[Verdict], in_frame: float) -> list[Note]:
    quads = [card.quad for card in sorted(cards, key=lambda card: card.confidence)[:_SAMPLES]]
    greys = view.cut(list(map(face_window, quads)) or [view.frame], _SAMPLE_SIZE, 1) @ _LUMINANCE
    pixels = card_width(quads) * max(view.photo.picture(1).size) if quads else _LEAST_WIDTH
    checks = {
        "too_dark": np.percentile(greys, 95) < _DARK,
        "blurred": bool(quads) and np.median(_sharpness(greys)) < _SHARP,
        "too_far": pixels < _LEAST_WIDTH,
        "cut_off": in_frame < _AT_THE_EDGE,
    }
    return [note(code) for code, failed in checks.items() if failed]


def warnings(view: View, cards: Sequence[Verdict], deck: str, codes: Sequence[str]) -> list[Note]:
    """`codes` are what earlier stages found. Advice is offered only with a warning."""
    frame = view.frame
    in_frame = min((overlap(card.quad, frame) for card in cards), default=1)
    found = [
        *_about_art(cards, deck),
        *_about_labels(cards, deck),
        *(note(code) for code in dict.fromkeys(codes) if cards),
        *[note("cut_off")] * (in_frame < _CUT_OFF),
    ]
    if found:
        found += [hint for hint in _advice(view, cards, in_frame) if hint not in found]
    return found
