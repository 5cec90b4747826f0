"""Turn a confirmed round's corrections into examples, and take them back."""

from collections.abc import Collection
from dataclasses import dataclass

from cardtally.decks.store import DeckStore, corrections_name
from cardtally.games import contents
from cardtally.games.records import Records
from cardtally.games.state import Draft, Entry, StoredGame, StoredPhoto
from cardtally.labels import BACK, DECKS
from cardtally.vision.reading import SURE, Reading


@dataclass(frozen=True)
class Lesson:
    photo: str
    reading: Reading
    place: int
    label: str


def _teaches(entry: Entry, photo: StoredPhoto, deck: str) -> bool:
    card = contents.read_card(entry, [photo])
    if (
        card is None
        or photo.reading is None
        or entry.ignored
        or entry.label not in (*DECKS[deck], BACK)
    ):
        return False
    # The value given to a face-down card says nothing about its back.
    if card.label == BACK and not entry.face_up:
        return False
    asked = any(each.code in ("remembered", "unfamiliar") for each in photo.reading.warnings)
    return entry.label != card.label or (asked and card.confidence < SURE)


def lessons(
    records: Records, game: StoredGame, round_id: str, state: Draft | None
) -> dict[str, Lesson]:
    """What a state of a round teaches, by the id of each example."""
    return {
        f"{round_id}-{photo.id}-{entry.place}-{entry.label}": Lesson(
            photo.image, photo.reading, entry.place or 0, entry.label
        )
        for seat in (state.seats if state else ())
        for photo in records.photos(seat.photos if seat.content.has_cards else ())
        for entry in seat.content.entries
        if photo.reading and _teaches(entry, photo, game.setup.rules.deck)
    }


def deck_of(decks: DeckStore, game: StoredGame) -> str:
    """The taught deck that a game reads with, and that its corrections go to."""
    deck = game.setup.rules.deck
    usable = any(taught.name == game.taught and taught.deck == deck for taught in decks.decks())
    return game.taught if game.taught and usable else corrections_name(deck)


def unlearn(
    decks: DeckStore, game: StoredGame, rounds: Collection[str], keep: Collection[str] = ()
) -> None:
    """Only from the game's own decks: an imported copy is somebody's deck in its own right."""
    own = {*game.extras.learnt, game.taught, corrections_name(game.setup.rules.deck)}
    for taught in decks.decks():
        unwanted = {e.id for e in taught.examples if e.id.partition("-")[0] in rounds} - set(keep)
        if taught.name in own and unwanted:
            decks.forget(taught.name, unwanted)
