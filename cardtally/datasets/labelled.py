"""Labelled photo sets: a folder of photos with a `labels.jsonl`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cardtally.deck import DECKS
from cardtally.errors import InputError
from cardtally.files.saving import write_atomically
from cardtally.labels import RANKS, shown

VERSION = 1
LABELS = "labels.jsonl"
_UNO_NAMES = {"+2": "DRAW2", "+4": "DRAW4"}
"""A public set lists action cards apart, under `other`."""


@dataclass(frozen=True)
class LabelledHand:
    cards: tuple[str, ...]
    groups: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Labelled:
    photo: Path
    deck: str
    """May name a deck that cardtally does not read, such as a taught one."""
    cards: tuple[str, ...]
    face_down: int | None
    """None where they were not counted."""
    groups: tuple[tuple[str, ...], ...] | None
    boxes: tuple[tuple[str, float, float, float, float], ...] = ()
    """A label and left, top, right, bottom in pixels, around a whole card or one index."""
    quads: tuple[tuple[str, Sequence[Sequence[float]]], ...] = ()
    """A label and a card's four corners, in fractions of the photo."""
    hands: tuple[LabelledHand, ...] = ()
    """Of a whole table."""
    clockwise: bool = False
    """The order of `hands` is known."""


def _entry(folder: Path, data: dict[str, Any]) -> Labelled:
    if data.get("version", VERSION) != VERSION:
        raise InputError(f"version {shown(data['version'])} is not {VERSION}")
    deck = str(data["deck"]).lower()

    def labels(typed: Sequence[object]) -> tuple[str, ...]:
        texts = (str(card).upper() for card in typed)
        # Some public sets give a standard card's rank alone.
        return tuple(
            DECKS[deck].label(text) if deck in DECKS and text not in RANKS else text
            for text in texts
        )

    groups = data.get("groups")
    return Labelled(
        folder / data["photo"],
        deck,
        labels([*data["cards"], *(_UNO_NAMES.get(n, n) for n in data.get("other", ()))]),
        data.get("face_down", 0),
        None if groups is None else tuple(map(labels, groups)),
        tuple(map(tuple, data.get("boxes", ()))),
        tuple(map(tuple, data.get("quads", ()))),
        tuple(
            LabelledHand(labels(hand["cards"]), tuple(map(labels, hand.get("groups", ()))))
            for hand in data.get("hands", ())
        ),
        data.get("labelled_by") == "construction",
    )


def load_set(folder: Path) -> list[Labelled]:
    path = folder / LABELS
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"{path} cannot be read ({getattr(error, 'strerror', 'not UTF-8')})"
        ) from None
    entries = []
    for number, line in enumerate(lines, 1):
        try:
            entries += [_entry(folder, json.loads(line))] if line.strip() else []
        except KeyError as error:
            raise InputError(f"{path}, line {number}: the field {error} is missing") from None
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not entries:
        raise InputError(f"{path} lists no photo")
    return entries


def write_labels(folder: Path, lines: Sequence[dict[str, Any]]) -> None:
    write_atomically(
        folder / LABELS, (f"{json.dumps({'version': VERSION} | line)}\n".encode() for line in lines)
    )
