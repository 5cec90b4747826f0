"""Taught pictures that may be labelled wrongly. One that its owner has checked is left alone."""

import numpy as np

from cardtally.deck import Deck
from cardtally.labels import BACK, JOKER
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.notes import Note, note
from cardtally.vision.classify.crops import corner_window, face_window
from cardtally.vision.classify.reader import predict
from cardtally.vision.imaging import Photo, View
from cardtally.vision.taught.choice import Picture
from cardtally.vision.taught.gallery import CLEAR_ODDS, Gallery

_CLEAR_NUMERAL, _CLEAR_IF_REPEATED, _FAINT_NUMERAL = 0.95, 0.75, 0.5
_MAX_SAME_DIFFERENCE = 0.005
"""In any cell. Cards that differ in one stroke differ by more."""
_COMPARED = 4


def numeral_on(reader: Network, face: Photo, deck: Deck, whole: bool = True) -> str | None:
    """What the reader clearly sees in a card's corners, if nothing on it says otherwise."""
    view = View(face)
    windows = [corner_window(view.frame, corner) for corner in range(4 if whole else 1)]
    middle, *corners = predict(reader, view, [face_window(view.frame), *windows], deck, 1000)
    reads = [read for read in corners if read.clarity > _FAINT_NUMERAL]
    heard = [*reads, middle] if whole and middle.clarity > _CLEAR_NUMERAL else reads
    labels = {spec.readable(deck)[read.labels.argmax()] for read in heard}
    least = _CLEAR_IF_REPEATED if len(reads) > 1 else _CLEAR_NUMERAL
    clear = any(read.clarity > least for read in reads)
    # Any picture with no index may pass for a joker.
    return labels.pop() if clear and len(labels) == 1 and labels != {JOKER} else None


def _same_picture(gallery: Gallery, picture: Picture) -> Picture | None:
    """One that is taught under another label."""
    odds = gallery.odds_of(picture)
    ranked: list[int] = np.argsort(-odds).tolist()
    alike = (gallery.pictures[at] for at in ranked if odds[at] > CLEAR_ODDS)
    others = [each for each in alike if each.label != picture.label and not each.corrected]
    for other in others[:_COMPARED]:
        if gallery.fit.difference(picture.key, other.key) < _MAX_SAME_DIFFERENCE:
            return other
    return None


def doubts(gallery: Gallery, reader: Network, deck: Deck) -> dict[str, Note]:
    """By the id of each picture, the reason."""
    taught = [each for each in gallery.pictures if not each.corrected and each.label != BACK]
    numerals = {
        each: numeral
        for each in taught
        if each.label in spec.readable(deck)
        and (numeral := numeral_on(reader, each.open(), deck, each.whole))
    }
    confirmed = {each for each, numeral in numerals.items() if numeral == each.label}
    legible = 2 * len(confirmed) >= len(numerals)
    found = {}
    for picture in (each for each in taught if not each.checked and each not in confirmed):
        if other := _same_picture(gallery, picture):
            found[picture.id] = note("same_picture", card=other.label)
        elif legible and picture in numerals:
            found[picture.id] = note("reads_as", card=numerals[picture])
    for picture in gallery.suspects:
        found.setdefault(picture.id, note("two_pictures", card=picture.label))
    return found
