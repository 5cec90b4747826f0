"""Turn a confirmed round's corrections into examples, and take them back."""

import logging
from collections import deque
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from cardtally.checking import contents
from cardtally.checking.contents import Entry, HandContent
from cardtally.decks.archive import Example, TaughtDeck, deck_id
from cardtally.decks.library import DeckLibrary
from cardtally.decks.store import DeckStore, corrections_name
from cardtally.errors import InputError, NotFoundError
from cardtally.games.database import Database
from cardtally.games.records import Records
from cardtally.games.state import Draft, StoredGame, StoredPhoto, StoredRound
from cardtally.labels import BACK, RANKS, UNREAD
from cardtally.vision.reading import SURE, Reading

_ASKED = ("remembered", "unfamiliar", "wrong_deck", "untaught", "maybe_untaught")
"""Under these warnings, a doubtful card that was confirmed as it was read is learnt too."""


@dataclass(frozen=True)
class Lesson:
    photo: str | None
    """None once its picture has been deleted."""
    reading: Reading
    place: int
    label: str


def deck_of(decks: DeckStore, game: StoredGame) -> tuple[TaughtDeck | None, bool]:
    """The taught deck that a game reads with, and whether the one that it names is missing."""
    deck = game.setup.rules.deck
    wanted = game.taught if deck.art else deck.name
    usable = {each.id: each for each in decks.decks() if each.deck == deck.art or not deck.art}
    chosen, corrections = (
        usable.get(deck_id(name)) if name else None
        for name in (wanted, deck.art and corrections_name(deck.art))
    )
    return chosen or corrections, bool(wanted and not chosen)


def _teaches(entry: Entry, content: HandContent, photo: StoredPhoto, game: StoredGame) -> bool:
    card, deck = contents.read_card(entry, [photo]), game.setup.rules.deck
    suitless = deck.suited and entry.label in RANKS
    if card is None or photo.reading is None:
        return False
    # The value given to a face-down card says nothing about its back.
    if (
        entry.ignored
        or suitless
        or entry.label == UNREAD
        or (card.label == BACK and not entry.face_up)
    ):
        return False
    looked_at = entry.answered or photo.id in content.checked
    warned = any(each.code in _ASKED for each in photo.reading.warnings)
    asked = warned or (looked_at and (game.taught or not deck.art))
    return entry.label != card.label or bool(asked and card.confidence < SURE)


def _lessons(
    records: Records, game: StoredGame, round_id: str, state: Draft | None
) -> dict[str, Lesson]:
    """What a state of a round teaches, by the id of each example."""
    return {
        f"{round_id}-{photo.id}-{entry.place}-{entry.label}": Lesson(
            None if photo.freed else photo.image, photo.reading, entry.place or 0, entry.label
        )
        for key in (state.owners if state else ())
        if state and state.hand(key).content.has_cards
        for photo in records.photos(state.photos_of(key))
        for entry in state.hand(key).content.entries
        if photo.reading and _teaches(entry, state.hand(key).content, photo, game)
    }


def unlearn(decks: DeckStore, game: StoredGame, rounds: Collection[str]) -> None:
    _forget(decks, game, lambda example: example.partition("-")[0] in rounds)


def _forget(decks: DeckStore, game: StoredGame, unwanted: Callable[[str], bool]) -> None:
    """Only from the game's own decks: an imported copy is somebody's deck in its own right."""
    own = {*game.extras.learnt, game.taught, corrections_name(game.setup.rules.deck.name)}
    for taught in (each for each in decks.decks() if each.name in own):
        if ids := {example.id for example in taught.examples if unwanted(example.id)}:
            decks.forget(taught.name, ids)


class Learner:
    """Learning needs photos, which a phone must fetch first. So it is a step of its own."""

    def __init__(self, database: Database, library: DeckLibrary) -> None:
        self._database, self._library = database, library
        self._waiting: deque[tuple[str, str, Draft | None, Draft | None]] = deque()

    def note(self, game: str, rounds: Iterable[tuple[StoredRound, StoredRound]]) -> None:
        for pair in rounds:
            before, after = (None if each.deleted else each.confirmed for each in pair)
            if before != after:
                self._waiting.append((game, pair[0].id, before, after))

    def images(self) -> set[str]:
        with self._database.transaction() as records:
            return records.image_ids(round_id for _, round_id, _, _ in self._waiting)

    def learn(self) -> None:
        while True:
            try:
                waiting = self._waiting.popleft()
            except IndexError:  # another thread may have taken the last
                return
            try:
                self._learn(*waiting)
            except NotFoundError:  # the game was deleted meanwhile
                continue
            except InputError:  # the round counts all the same
                logging.getLogger(__name__).exception("the corrections could not be kept")

    def _learn(self, key: str, round_id: str, before: Draft | None, after: Draft | None) -> None:
        """An edit takes its example back, and a forgotten one stays forgotten."""
        store, teacher = self._library.store, self._library.teacher
        with self._database.transaction() as records:
            game = records.game(key)
            (taught, _), art = deck_of(store, game), game.setup.rules.deck.art
            name = taught.name if taught else art and corrections_name(art)
            known, wanted = (_lessons(records, game, round_id, each) for each in (before, after))
            new = {key: lesson for key, lesson in wanted.items() if key not in known and name}
            photos = {each.photo for each in new.values() if each.photo}
            jpegs = {photo: records.image(photo) for photo in photos}
            if new and name and name not in game.extras.learnt:
                game.extras.learnt.append(name)
                records.save_game(game)
        gone = known.keys() - wanted.keys()
        _forget(
            store,
            game,
            lambda example: (
                example in gone or (after is None and example.startswith(f"{round_id}-"))
            ),
        )
        examples = []
        for source, jpeg in jpegs.items():
            photo = teacher.codec.decode(jpeg)
            for example, lesson in new.items():
                if lesson.photo == source:
                    face = teacher.face_at(photo, lesson.reading, lesson.place, lesson.label)
                    examples.append(Example(example, face.label, face.jpeg, True, face.whole))
        if examples and name:
            store.add(name, taught.deck if taught else art, examples)
