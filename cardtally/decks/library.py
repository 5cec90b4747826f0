"""Everything that the page does with taught decks, over either transport."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cardtally.decks.archive import Example, TaughtDeck
from cardtally.decks.store import DeckStore
from cardtally.decks.teaching import Face, Teacher
from cardtally.errors import ConflictError, InputError, NotFoundError
from cardtally.labels import UNREAD, check_deck, parse_label
from cardtally.notes import Note, note
from cardtally.vision import pipeline
from cardtally.vision.geometry import box
from cardtally.vision.imaging import Photo
from cardtally.vision.reading import Reading
from cardtally.vision.taught.audit import contradictions

_LEAST_REGION = 0.02


def deck_view(taught: TaughtDeck) -> dict[str, Any]:
    examples = [{"id": e.id, "label": e.label, "corrected": e.corrected} for e in taught.examples]
    return {
        "id": taught.id,
        "name": taught.name,
        "deck": taught.deck,
        "examples": examples,
        "missing": taught.missing,
    }


def _label(typed: str, deck: str) -> str:
    if (label := parse_label(typed, deck)) == UNREAD:
        raise InputError(note("label_needed"))
    return label


@dataclass(frozen=True)
class DeckLibrary:
    store: DeckStore
    teacher: Teacher

    def read(
        self, photo: Photo, deck: str, taught: str | None = None, table: bool = False
    ) -> Reading:
        memory = None if taught is None else self.store.memory(taught, check_deck(deck))
        return pipeline.read(self.teacher.networks, photo, deck, memory, table)

    def decks(self) -> list[dict[str, Any]]:
        return list(map(deck_view, self.store.decks()))

    def faces(
        self, photo: Photo, deck: str, file_name: str, region: Sequence[float] = ()
    ) -> list[dict[str, Any]]:
        """`region` is left, top, right and bottom, in fractions, of one card to take as it is."""
        if region and (
            len(region) != 4
            or not min(region[2] - region[0], region[3] - region[1]) > _LEAST_REGION
        ):
            raise InputError(note("bad_region"))
        quad = np.clip(box(*region), 0, 1) if region else None
        return [
            {"label": face.label, "jpeg": base64.b64encode(face.jpeg).decode(), "whole": face.whole}
            for face in self.teacher.faces_in(photo, check_deck(deck), file_name, quad)
        ]

    def teach(
        self, name: str, deck: str, faces: Sequence[Face], new: bool = False
    ) -> dict[str, Any]:
        """Faces are added to the deck of that name, unless it must be a `new` one."""
        deck = check_deck(deck)
        examples = [
            Example(
                hashlib.sha256(f.jpeg).hexdigest()[:16],
                _label(f.label, deck),
                f.jpeg,
                whole=f.whole,
            )
            for f in faces
        ]
        if new and (known := self.store.find(name)) and not set(examples) >= set(known.examples):
            raise ConflictError(note("deck_name_taken", name=known.name))
        return deck_view(self.store.add(name, deck, examples))

    def doubts(self, key: str) -> dict[str, Note]:
        taught = self.store.by_id(key)
        return contradictions(
            self.teacher.networks.reader, self.store.memory(taught.name), taught.deck
        )

    def example(self, key: str, example: str) -> bytes:
        for each in self.store.by_id(key).examples:
            if each.id == example:
                return each.jpeg
        raise NotFoundError("there is no such example")

    def relabel(self, key: str, example: str, label: str) -> dict[str, Any]:
        taught = self.store.by_id(key)
        label = _label(label, taught.deck)
        self.store.alter(taught.name, lambda e: replace(e, label=label) if e.id == example else e)
        return deck_view(self.store.by_id(key))

    def forget(self, key: str, example: str) -> dict[str, Any]:
        taught = self.store.by_id(key)
        self.store.forget(taught.name, [example])
        return deck_view(self.store.find(taught.name) or replace(taught, examples=()))
