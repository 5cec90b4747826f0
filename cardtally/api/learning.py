"""Turn a confirmed round's corrections into examples."""

import io

from cardtally.api.schemas import Entry
from cardtally.api.service import Service, lessons_of
from cardtally.labels import BACK, UNREAD
from cardtally.taught.lessons import example_from
from cardtally.vision.photos import LARGEST, Photo
from cardtally.vision.reading import SURE, Reading


def _teaches(entry: Entry, reading: Reading) -> bool:
    if entry.ignored or entry.place is None or entry.label == UNREAD:
        return False
    card = (*reading.cards, *reading.ignored)[entry.place]
    if card.label == BACK:  # the value given to a face-down card says nothing about its back
        return False
    asked = any(warning.code in ("remembered", "unfamiliar") for warning in reading.warnings)
    return entry.label != card.label or (asked and card.confidence < SURE)


def learn(service: Service, game_id: str, round_id: str) -> None:
    """Make the deck's examples from this round match the round, so that an edit takes one back."""
    with service.records() as records:
        game = records.game(game_id)
        state = game.round(round_id).confirmed
        lessons = [
            (photo.reading, records.image(photo.id), entries)
            for seat in (state.seats if state else ())
            for photo in records.photos(seat.photos if seat.content.sum is None else ())
            if photo.reading
            and (
                entries := [
                    e
                    for e in seat.content.entries
                    if e.photo == photo.id and _teaches(e, photo.reading)
                ]
            )
        ]
    examples = []
    for reading, jpeg, entries in lessons:
        image = Photo(io.BytesIO(jpeg)).image(LARGEST)
        examples += [
            example_from(
                image,
                reading,
                e.place or 0,
                e.label,
                f"{round_id}-{e.photo}-{e.place}",
                corrected=True,
            )
            for e in entries
        ]
    unlearn(service, lessons_of(game), round_id)
    if examples:
        service.shelf.add(lessons_of(game), game.setup.rules.deck, examples)


def unlearn(service: Service, deck_name: str, round_id: str) -> None:
    service.shelf.forget(deck_name, lambda example: example.id.startswith(f"{round_id}-"))
