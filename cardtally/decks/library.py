"""Everything that the page does with taught decks, over either transport."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cardtally.deck import Deck, built_in
from cardtally.decks.archive import Example, TaughtDeck, as_typed
from cardtally.decks.store import DeckStore
from cardtally.decks.teaching import Face, Teacher, unfamiliar
from cardtally.errors import ConflictError, InputError, NotFoundError
from cardtally.labels import BACK, UNREAD
from cardtally.notes import Note, note
from cardtally.schemas import decks as schemas
from cardtally.schemas.decks import DeckOut
from cardtally.vision import pipeline
from cardtally.vision.geometry import box
from cardtally.vision.imaging import Photo
from cardtally.vision.reading import Reading
from cardtally.vision.taught.doubts import doubts

_LEAST_REGION = 0.02
MOST_FACES = 120
"""In one lesson."""
_MOST_TRIED = 6
_FITTED_AT_ONCE = 4


def deck_view(taught: TaughtDeck) -> DeckOut:
    labels = taught.as_deck.labels
    ordered = sorted(taught.examples, key=lambda each: (*labels, BACK).index(each.label))
    return {
        "id": taught.id,
        "name": taught.name,
        "deck": taught.deck,
        "labels": list(labels),
        "examples": [{"id": e.id, "label": e.label, "corrected": e.corrected} for e in ordered],
        "missing": taught.missing,
        "whole": taught.lacks is None,
        "called_whole": taught.called_whole,
        "typed": taught.typed,
    }


def _label(typed: str, deck: Deck) -> str:
    if (label := deck.label(typed)) == UNREAD:
        raise InputError(note("label_needed"))
    return label


@dataclass(frozen=True)
class DeckLibrary:
    store: DeckStore
    teacher: Teacher

    def read(
        self,
        photo: Photo,
        deck: str | None = None,
        taught: str | None = None,
        table: bool | None = None,
        quick: bool = False,
    ) -> Reading:
        """With no deck named, the deck is told from the photo, and so is a `table` of None."""
        networks, (known, examples) = self.teacher.networks, self.store.resolve(deck, taught)
        gallery = self.store.gallery(examples, networks.embedder) if examples else None
        table = False if table is None and known else table
        reading = pipeline.read(networks, photo, known, gallery, table, quick)
        if known or not unfamiliar(reading):
            return reading
        own = [each for each in self.store.decks() if not all(e.corrected for e in each.examples)]
        for each in own[:_MOST_TRIED]:
            gallery = self.store.gallery(each, networks.embedder)
            tried = pipeline.read(networks, photo, each.as_deck, gallery, table, quick)
            if tried.cards and not unfamiliar(tried):
                return tried
        return reading

    def decks(self) -> list[DeckOut]:
        return list(map(deck_view, self.store.decks()))

    def faces(
        self, photo: Photo, deck: str | None, file_name: str, region: Sequence[float] = ()
    ) -> list[schemas.Face]:
        """`region` is left, top, right and bottom, in fractions, of one card to take as it is."""
        if region and (
            len(region) != 4
            or not min(region[2] - region[0], region[3] - region[1]) > _LEAST_REGION
        ):
            raise InputError(note("bad_region"))
        quad = np.clip(box(*region), 0, 1) if region else None
        return [
            {"label": face.label, "jpeg": base64.b64encode(face.jpeg).decode(), "whole": face.whole}
            for face in self.teacher.faces_in(
                photo, built_in(deck) if deck else Deck(""), file_name, quad
            )
        ]

    def teach(
        self, name: str, deck: str | None, faces: Sequence[Face], new: bool = False
    ) -> DeckOut:
        """Faces are added to the deck of that name, unless it must be a `new` one."""
        if not 0 < len(faces) <= MOST_FACES:
            raise InputError(f"a lesson has 1 to {MOST_FACES} faces")
        labelled = built_in(deck) if deck else Deck(name)
        examples = [
            Example(
                hashlib.sha256(f.jpeg).hexdigest()[:16],
                _label(f.label, labelled),
                f.jpeg,
                whole=f.whole,
                typed=as_typed(f.label, labelled),
            )
            for f in faces
        ]
        if new and (known := self.store.find(name)) and not set(examples) >= set(known.examples):
            raise ConflictError(note("deck_name_taken", name=known.name))
        return deck_view(self.store.add(name, labelled.art, examples))

    def doubts(self, key: str) -> dict[str, Note]:
        networks, taught = self.teacher.networks, self.store.by_id(key)
        gallery = self.store.gallery(taught, networks.embedder)
        return doubts(gallery, networks.reader, taught.as_deck)

    def fit(self, key: str) -> float:
        """Fit a few more examples, and give the share that is done."""
        gallery = self.store.gallery(self.store.by_id(key), self.teacher.networks.embedder)
        return gallery.prepare(_FITTED_AT_ONCE)

    def example(self, key: str, example: str) -> bytes:
        for each in self.store.by_id(key).examples:
            if each.id == example:
                return each.jpeg
        raise NotFoundError("there is no such example")

    def relabel(self, key: str, example: str, label: str) -> DeckOut:
        """The label that it has already settles a doubt about it."""
        taught = self.store.by_id(key)
        deck = taught.open_deck

        def change(each: Example) -> Example:
            if each.id != example:
                return each
            same = (new := _label(label, deck)) == each.label
            typed = as_typed(label, deck) or (each.typed if same else "")
            return replace(each, label=new, checked=same, typed=typed)

        self.store.alter(taught.name, change)
        return deck_view(self.store.by_id(key))

    def forget(self, key: str, example: str) -> DeckOut:
        taught = self.store.by_id(key)
        self.store.forget(taught.name, [example])
        return deck_view(self.store.find(taught.name) or replace(taught, examples=()))
