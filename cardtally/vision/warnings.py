"""Say why the reading of a hand may be wrong, and what would help."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cardtally.arrays import Floats
from cardtally.deck import Deck
from cardtally.labels import BACK, UNREAD
from cardtally.models.spec import Kind, kind_of
from cardtally.notes import Note, note
from cardtally.vision.classify.crops import face_window
from cardtally.vision.filters import blurred
from cardtally.vision.geometry import card_width, overlap, overlaps
from cardtally.vision.imaging import View
from cardtally.vision.judge.verdicts import Verdict

_MIN_WRONG_DECK_SHARE = 0.7
_MIN_IN_FRAME = 0.6
"""With a smaller share of it in the frame, a card needs review."""
_AT_THE_EDGE, _ROOM_OPPOSITE = 0.15, 0.6
"""In card widths: a hand this close to an edge may go on beyond it, if so much room is wasted on
the other side."""
_FANNED = 0.3
_MIN_BRIGHTNESS, _MIN_SHARPNESS, _MIN_CARD_PIXELS = 80, 3.6, 55
_SAMPLES, _SAMPLE_SIZE = 6, (96, 128)
_LUMINANCE = np.array([0.299, 0.587, 0.114], np.float32)


def _about_labels(cards: Sequence[Verdict], deck: Deck) -> list[Note]:
    counts = Counter(card.label for card in cards)
    read = [card for card in cards if card.label not in (BACK, UNREAD)]
    checks = {
        "no_cards": not cards,
        "face_down": BACK in counts,
        "unread_card": UNREAD in counts,
        "remembered": any(card.remembered for card in cards),
        "doubtful_card": any(card.doubtful and card.familiar for card in read),
    }
    surplus = dict.fromkeys(c.label for c in read if deck.too_many(c.label, counts[c.label]))
    return [note(code) for code, failed in checks.items() if failed] + [
        note("too_many_copies", card=label) for label in surplus
    ]


def _about_art(cards: Sequence[Verdict], deck: Deck) -> list[Note]:
    strange = [card for card in cards if not card.familiar]
    if not strange:
        return []
    kind, count = Counter(card.kind for card in strange).most_common(1)[0]
    if (
        deck.art
        and kind not in (Kind.OTHER, Kind.BACK, kind_of(deck))
        and count > _MIN_WRONG_DECK_SHARE * len(cards)
    ):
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


def advice(view: View, cards: Sequence[Verdict]) -> list[Note]:
    """What would make a better photo of these cards."""
    quads = [card.quad for card in sorted(cards, key=lambda card: card.confidence)[:_SAMPLES]]
    greys = view.cut(list(map(face_window, quads)) or [view.frame], _SAMPLE_SIZE, 1) @ _LUMINANCE
    pixels = card_width(quads) * max(view.photo.picture(1).size) if quads else _MIN_CARD_PIXELS
    checks = {
        "too_dark": np.percentile(greys, 95) < _MIN_BRIGHTNESS,
        "blurred": bool(quads) and np.median(_sharpness(greys)) < _MIN_SHARPNESS,
        "too_far": pixels < _MIN_CARD_PIXELS,
    }
    return [note(code) for code, failed in checks.items() if failed]


def _at_edge(view: View, cards: Sequence[Verdict]) -> bool:
    """A hand that fills the frame was framed so, but one that lies to a side may be cut."""
    quads = np.array([card.quad for card in cards])
    width = card_width(list(quads))
    before = quads.min(axis=(0, 1)) / width
    after = (view.extent - quads.max(axis=(0, 1))) / width
    cut = (np.minimum(before, after) < _AT_THE_EDGE) & (np.abs(before - after) > _ROOM_OPPOSITE)
    if cut.any() and len(cards) > 1 and (overlaps(list(quads)).max(axis=1) > _FANNED).all():
        # A fan is held by its foot, and can only go on the way that it is spread.
        spread = np.ptp(quads.mean(axis=1), axis=0)
        cut &= spread > spread.max() / 2
    return bool(cut.any())


def _about_the_frame(view: View, cards: Sequence[Verdict], full: bool) -> list[Note]:
    if any(overlap(card.quad, view.frame) < _MIN_IN_FRAME for card in cards):
        return [note("cut_off")]
    return [note("at_edge")] if cards and not full and _at_edge(view, cards) else []


def warnings(
    view: View, cards: Sequence[Verdict], deck: Deck, codes: Sequence[str], full: bool
) -> list[Note]:
    """`codes` are what earlier stages found. A `full` hand has no room for another card."""
    return [
        *_about_art(cards, deck),
        *[card.lacks for card in cards if card.lacks][:1],
        *_about_labels(cards, deck),
        *(note(code) for code in codes if cards),
        *_about_the_frame(view, cards, full),
    ]
