"""Turn a confirmed round's corrections into examples."""

import io
from collections.abc import Container

from cardtally.api.records import Draft, Records, StoredGame
from cardtally.api.schemas import Entry
from cardtally.api.service import Service
from cardtally.labels import BACK, UNREAD
from cardtally.taught.lessons import example_from
from cardtally.vision.photos import LARGEST, Photo
from cardtally.vision.reading import SURE, Reading


def _teaches(entry: Entry, reading: Reading) -> bool:
    if entry.ignored or entry.place is None or entry.label == UNREAD:
        return False
    card = (*reading.cards, *reading.ignored)[entry.place]
    # The value given to a face-down card says nothing about its back.
    if card.label == BACK and not entry.face_up:
        return False
    asked = any(warning.code in ("remembered", "unfamiliar") for warning in reading.warnings)
    return entry.label != card.label or (asked and card.confidence < SURE)


def _lessons(
    records: Records, round_id: str, state: Draft | None
) -> dict[str, tuple[Entry, Reading]]:
    """What a state of a round teaches, by the id of each example."""
    return {
        f"{round_id}-{photo.id}-{entry.place}-{entry.label}": (entry, photo.reading)
        for seat in (state.seats if state else ())
        for photo in records.photos(seat.photos if seat.content.sum is None else ())
        for entry in seat.content.entries
        if photo.reading and entry.photo == photo.id and _teaches(entry, photo.reading)
    }


def learn(service: Service, game: StoredGame, round_id: str, before: Draft | None) -> None:
    """An edit takes its example back, and a forgotten one stays forgotten."""
    with service.records() as records:
        lessons = _lessons(records, round_id, game.round(round_id).confirmed)
        known = _lessons(records, round_id, before)
        new = {key: lesson for key, lesson in lessons.items() if key not in known}
        jpegs = {
            entry.photo: records.image(entry.photo) for entry, _ in new.values() if entry.photo
        }
    unlearn(service, round_id, keep=lessons)
    examples = []
    for photo, jpeg in jpegs.items():
        image = Photo(io.BytesIO(jpeg)).image(LARGEST)
        examples += [
            example_from(image, reading, entry.place or 0, entry.label, key, corrected=True)
            for key, (entry, reading) in new.items()
            if entry.photo == photo
        ]
    if examples:
        service.shelf.add(service.lessons_of(game), game.setup.rules.deck, examples)


def unlearn(service: Service, round_id: str, keep: Container[str] = ()) -> None:
    for taught in service.shelf.decks():
        service.shelf.forget(
            taught.name, lambda e: e.id.startswith(f"{round_id}-") and e.id not in keep
        )
