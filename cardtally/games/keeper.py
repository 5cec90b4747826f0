"""Everything that can be done to stored games. The server and the phone are thin callers."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from cardtally.decks.archive import Example
from cardtally.decks.library import DeckLibrary
from cardtally.errors import ConflictError, InputError
from cardtally.games import changes, learning, setups, transfer
from cardtally.games.changes import Sender
from cardtally.games.database import Database
from cardtally.games.editing import RoundEditor
from cardtally.games.records import Journal, Records, new_id
from cardtally.games.standings import Share, shares, standings
from cardtally.games.state import Draft, Json, StoredGame
from cardtally.games.views import Sheet, rematch_id, round_view, setup_stamp
from cardtally.labels import name_key
from cardtally.notes import note
from cardtally.scoring.gamefile import parse_game

_GAME_FIELDS = ("rules", "options", "players", "starter", "start")


@dataclass(frozen=True)
class _Summary:
    revision: int
    brief: Json
    shares: list[Share]


class Keeper:
    def __init__(self, database: Database, library: DeckLibrary) -> None:
        self.database, self.library, self._decks = database, library, library.store
        self._summaries: dict[str, _Summary] = {}

    def revision(self) -> int:
        with self.database.transaction() as records:
            return records.revision()

    def _summarised(self, part: slice) -> list[_Summary]:
        """A game is scored again only if it has changed."""
        with self.database.transaction() as records:
            wanted = list(records.revisions().items())[part]
            for key, revision in wanted:
                if key not in self._summaries or self._summaries[key].revision != revision:
                    sheet = Sheet.load(records, key)
                    own = shares(sheet.played, sheet.scored)
                    self._summaries[key] = _Summary(revision, sheet.brief(records), own)
        return [self._summaries[key] for key, _ in wanted]

    def games(self, skip: int = 0, limit: int = 50) -> list[Json]:
        return [each.brief for each in self._summarised(slice(skip, skip + limit))]

    def standings(self) -> list[Json]:
        return standings(share for each in self._summarised(slice(None)) for share in each.shares)

    def players(self) -> list[str]:
        """Everyone who has been in a game, the latest first."""
        names: dict[str, str] = {}
        for each in self._summarised(slice(None)):
            for name in each.brief["players"]:
                names.setdefault(name_key(name), name)
        return list(names.values())

    def _view(self, records: Records, sheet: Sheet) -> Json:
        game = sheet.game
        return sheet.view(
            records, bool(game.taught) and learning.deck_of(self._decks, game) != game.taught
        )

    def game(self, key: str) -> Json:
        with self.database.transaction() as records:
            return self._view(records, Sheet.load(records, key))

    def sheet(self, key: str) -> Sheet:
        with self.database.transaction() as records:
            return Sheet.load(records, key)

    def _taught(self, name: str | None, deck: str) -> str | None:
        return self._decks.get(name, deck).name if name else None

    def start(self, new: Mapping[str, Any]) -> Json:
        """With an `id`, a repeated request makes one game."""
        setup, key = (
            parse_game({name: new.get(name) for name in _GAME_FIELDS}),
            new.get("id") or new_id(),
        )
        taught, name = (
            self._taught(new.get("taught"), setup.rules.deck),
            setups.parse_name(new.get("name")),
        )
        with self.database.transaction() as records:
            if not records.has_game(key):
                if records.round_row(first := new.get("round") or new_id()):
                    raise ConflictError("another round has this id")
                records.add_round(records.add_game(key, setup, taught, name), first)
        return self.game(key)

    def play_again(self, key: str) -> Json:
        """One new game with the same players, rules and seats, whoever asks and however often."""
        with self.database.transaction() as records:
            old = records.game(key)
            if not records.has_game(rematch_id(key)):
                setup = replace(old.setup, starter=None, play_on=False, ended=False, start={})
                new = records.add_game(rematch_id(key), setup, old.taught, old.name)
                new.extras.seating = old.extras.seating
                records.save_game(new)
                records.keep_a_round_open(new)
        return self.game(rematch_id(key))

    def import_game(self, file: Mapping[str, Any], key: str | None = None) -> Json:
        with self.database.transaction() as records:
            if not records.has_game(key := key or new_id()):
                transfer.import_game(records, key, file)
        return self.game(key)

    @contextmanager
    def _changing(self, game: str, sender: Sender) -> Iterator[tuple[Records, StoredGame, bool]]:
        """Also tells whether the change is new."""
        with self.database.transaction() as records:
            stored, new = records.game(game), not changes.is_known(records, sender.change)
            records.journal = Journal() if sender.change else None
            yield records, stored, new
            if sender.change and new:
                changes.remember(records, sender.change, game)

    def preview(self, key: str, change: Mapping[str, Any]) -> Json:
        """The game as it would be after a change. Nothing is stored."""
        with self.database.transaction() as records:
            rounds = records.rounds(key)
            return self._view(
                records, Sheet(setups.changed(records.game(key), rounds, change), rounds)
            )

    def change_game(self, key: str, change: Mapping[str, Any], sender: Sender) -> Json:
        with self._changing(key, sender) as (records, old, new):
            if new:
                self._change_game(records, old, change)
        return self.game(key)

    def _change_game(self, records: Records, old: StoredGame, change: Mapping[str, Any]) -> None:
        rounds = records.rounds(old.id)
        game = setups.changed(old, rounds, change)
        if "taught" in change:
            game.taught = self._taught(change["taught"], game.setup.rules.deck)
        if change.get("stamp") not in (None, setup_stamp(old)) and game != old:
            raise ConflictError(note("game_changed"))
        Sheet(game, rounds).scored  # noqa: B018  (refuses rules that a confirmed hand breaks)
        records.save_game(game)
        for stored in rounds:
            if game.taught != old.taught and not stored.confirmed:
                RoundEditor(records, game, stored).read_again()
            elif len(game.setup.players) > len(old.setup.players):
                records.save_round(game.id, stored)

    def delete_game(self, key: str) -> None:
        with self.database.transaction() as records:
            sheet = Sheet.load(records, key) if records.has_game(key) else None
            records.delete_game(key)
        self._summaries.pop(key, None)
        self.database.purge()
        if sheet:
            learning.unlearn(self._decks, sheet.game, [stored.id for stored in sheet.rounds])

    def round(self, game: str, key: str) -> Json:
        with self.database.transaction() as records:
            return round_view(records, records.game(game), records.round(game, key))

    def edit(
        self, game: str, key: str, sender: Sender, change: Callable[[RoundEditor], None]
    ) -> Json:
        """Return the round as it then stands."""
        with self._changing(game, sender) as (records, stored, new):
            editor = RoundEditor(records, stored, records.round(game, key), sender.device)
            if new:
                change(editor)
            return round_view(records, stored, editor.stored)

    def confirm(self, game: str, key: str, stamp: str, sender: Sender) -> Json:
        with self._changing(game, sender) as (records, stored, new):
            editor = RoundEditor(records, stored, records.round(game, key), sender.device)
            before = editor.stored.confirmed
            if new:
                editor.confirm(stamp)
        self._learn(game, key, before, editor.stored.confirmed)
        return self.game(game)

    def delete_round(self, game: str, key: str, sender: Sender) -> Json:
        with self._changing(game, sender) as (records, stored, new):
            if new:
                records.delete_round(game, records.round(game, key).id)
                records.keep_a_round_open(stored)
        self.database.purge()
        learning.unlearn(self._decks, stored, [key] * new)
        return self.game(game)

    def undo(self, game: str, change: str, sender: Sender) -> Json:
        with self._changing(game, sender) as (records, stored, new):
            before = {each.id: each.confirmed for each in records.rounds(game)}
            restored = changes.undo(records, stored, change, sender.device) if new else []
        for each in restored:
            self._learn(game, each.id, before.get(each.id), each.confirmed)
        return self.game(game)

    def _learn(self, key: str, round_id: str, before: Draft | None, after: Draft | None) -> None:
        """An edit takes its example back, and a forgotten one stays forgotten."""
        if before == after:
            return
        try:
            with self.database.transaction() as records:
                game = records.game(key)
                known, wanted = (
                    learning.lessons(records, game, round_id, each) for each in (before, after)
                )
                new = {name: lesson for name, lesson in wanted.items() if name not in known}
                jpegs = {
                    photo: records.image(photo) for photo in {each.photo for each in new.values()}
                }
                if new and (deck := learning.deck_of(self._decks, game)) not in game.extras.learnt:
                    game.extras.learnt.append(deck)
                    records.save_game(game)
            learning.unlearn(self._decks, game, [round_id], keep=wanted)
            examples = []
            for source, jpeg in jpegs.items():
                photo = self.library.teacher.codec.decode(jpeg)
                for name, lesson in new.items():
                    if lesson.photo == source:
                        face = self.library.teacher.face_at(
                            photo, lesson.reading, lesson.place, lesson.label
                        )
                        examples.append(Example(name, face.label, face.jpeg, True, face.whole))
            if examples:
                self._decks.add(
                    learning.deck_of(self._decks, game), game.setup.rules.deck, examples
                )
        except InputError:  # the round counts all the same
            logging.getLogger(__name__).exception("the corrections could not be kept as examples")

    def image(self, key: str) -> bytes:
        with self.database.transaction() as records:
            return records.image(key)

    def images_of(self, round_id: str = "", change: str = "") -> set[str]:
        """Those that confirming a round, or undoing a change, may learn from."""
        with self.database.transaction() as records:
            return records.image_ids([round_id, *changes.rounds_of(records, change)])
