"""Everything that can be done to stored games. The server and the phone are thin callers."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from cardtally.decks.library import DeckLibrary
from cardtally.errors import ConflictError
from cardtally.games import learning, seating, transfer
from cardtally.games.changes import Change, Edit, Sender, store_copy
from cardtally.games.copies import Copy
from cardtally.games.database import Database
from cardtally.games.editing import RoundEditor
from cardtally.games.ids import new_id
from cardtally.games.merging.questions import Answers
from cardtally.games.merging.receiving import Arrival, arrival
from cardtally.games.records import Records, check_id
from cardtally.games.round_view import RoundOut, round_view
from cardtally.games.setups import NewGame
from cardtally.games.standings import Result, Standings, head_to_head, results, standings
from cardtally.games.state import StoredGame
from cardtally.games.views import GameBrief, GameOut, Sheet
from cardtally.labels import name_key
from cardtally.notes import note
from cardtally.scoring.fields import parse_name
from cardtally.scoring.gamefile import parse_setup
from cardtally.scoring.games import Game

_GAME_FIELDS = ("rules", "rules_name", "options", "players", "starter", "start", "teams")


@dataclass(frozen=True)
class _Summary:
    revision: int
    brief: GameBrief
    results: list[Result]

    @property
    def year(self) -> int:
        """By this machine's clock, as at New Year's Eve."""
        return datetime.fromisoformat(self.brief["created"]).astimezone().year


class _PreviewOnlyError(Exception):
    """Rolls a transaction back."""


class Keeper:
    def __init__(self, database: Database, library: DeckLibrary) -> None:
        self.database, self.library, self._decks = database, library, library.store
        self.learner = learning.Learner(database, library)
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
                    own = results(sheet.played, sheet.scored)
                    self._summaries[key] = _Summary(revision, sheet.brief(records), own)
            return [self._summaries[key] for key, _ in wanted]

    def games(self, skip: int = 0, limit: int = 50) -> list[GameBrief]:
        return [each.brief for each in self._summarised(slice(skip, skip + limit))]

    def standings(self, year: int | None = None, between: Sequence[str] = ()) -> list[Standings]:
        """Of all games or of one year's; of everybody, or of two people against each other."""
        games = [
            each.results
            for each in self._summarised(slice(None))
            if year is None or each.year == year
        ]
        return head_to_head(games, *between) if between else standings(games)

    def years(self) -> list[int]:
        return sorted({each.year for each in self._summarised(slice(None)) if each.results})

    def players(self) -> list[str]:
        """Everyone who has been in a game, the latest first."""
        names: dict[str, str] = {}
        for each in self._summarised(slice(None)):
            for player in each.brief["players"]:
                for name in each.brief["teams"].get(player, [player]):
                    names.setdefault(name_key(name), name)
        return list(names.values())

    def _view(self, records: Records, key: str) -> GameOut:
        sheet = Sheet.load(records, key)
        deck, gone = learning.deck_of(self._decks, sheet.game)
        view = sheet.view(records, gone, bool(seating.remembered(records, sheet.game).directions))
        if deck and not view["rules"]["labels"]:
            view["rules"]["labels"] = list(deck.as_deck.labels)
        return view

    def game(self, key: str) -> GameOut:
        with self.database.transaction() as records:
            return self._view(records, key)

    def sheet(self, key: str) -> Sheet:
        with self.database.transaction() as records:
            return Sheet.load(records, key)

    def copy(self, key: str) -> Copy:
        with self.database.transaction() as records:
            return Copy.load(records, key)

    def round(self, game: str, key: str) -> RoundOut:
        with self.database.transaction() as records:
            stored = records.game(game)
            return round_view(records, stored, records.round(stored, key))

    def image(self, key: str) -> bytes:
        with self.database.transaction() as records:
            return records.image(key)

    def _checked(self, game: StoredGame) -> StoredGame:
        """With the taught deck's name as it is spelt, if it is a printing of the game's deck."""
        taught = game.taught and self._decks.printing_of(game.setup.rules.deck.art, game.taught)
        return replace(game, taught=taught.name if taught else None)

    def start(self, new: NewGame) -> GameOut:
        """With an `id`, a repeated request makes one game."""
        setup = parse_setup({name: new.get(name) for name in _GAME_FIELDS})
        key, first = new.get("id") or new_id(), new.get("round") or new_id()
        game = self._checked(
            StoredGame(key, parse_name(new.get("name")), "", setup, new.get("taught"))
        )
        with self.database.transaction() as records:
            if not records.has_game(key):
                if records.has_round(first):
                    raise ConflictError("another round has this id")
                records.add_round(records.add_game(key, setup, game.taught, game.name), first)
        return self.game(key)

    def play_again(self, key: str) -> GameOut:
        """A new game with the same players, rules and seats.

        Whoever asks gets the same one, until it is over or either game's setup has changed.
        """
        with self.database.transaction() as records:
            old = records.game(key)
            setup = Game(old.setup.rules, old.setup.players, teams=old.setup.teams)
            for again in records.games_after(key):
                sheet = Sheet.load(records, again)
                same = setup == Game(
                    sheet.played.rules, sheet.played.players, teams=sheet.played.teams
                )
                if same and not sheet.scored.finished:
                    return self._view(records, again)
            new = records.add_game(new_id(), setup, old.taught, old.name)
            seats = seating.remembered(records, old).directions
            new.extras.seating = [seats.get(place) for place in range(len(setup.players))]
            new.extras.after = key
            records.save_game(new)
            records.keep_a_round_open(new)
            return self._view(records, new.id)

    def import_game(self, file: Mapping[str, Any], key: str | None, again: bool) -> GameOut:
        """As a game of its own."""
        with self.database.transaction() as records:
            if not records.has_game(key := check_id(key or new_id())):
                transfer.import_game(records, key, file, again)
        return self.game(key)

    def compare(self, theirs: Copy, answers: Answers) -> Arrival:
        with self.database.transaction() as records:
            return arrival(records, theirs, answers)

    def receive(self, theirs: Copy, answers: Answers, sender: Sender) -> Arrival:
        """Store a copy as a new game, or merge it into the one that is here."""
        with self.database.transaction() as records:
            came = arrival(records, theirs, answers)
            if came.questions:
                raise ConflictError(note("copies_differ"))
            change = store_copy(records, came.merged, sender)
        self._after(change)
        return came

    def _change(self, records: Records, key: str, sender: Sender, edit: Edit) -> Change:
        change = Change(records, key, sender)
        if not records.knows(sender.change):
            edit(change)
            if change.game.taught != change.before.taught:
                change.game = self._checked(change.game)
            change.commit()
        return change

    def change(self, key: str, sender: Sender, edit: Edit) -> None:
        """What it teaches is left with `learner`."""
        with self.database.transaction() as records:
            change = self._change(records, key, sender, edit)
        self._after(change)

    def _after(self, change: Change) -> None:
        self.learner.note(change.game.id, change.rounds.values())
        if any(now.deleted for _, now in change.rounds.values()):
            self.database.purge()

    def preview(self, key: str, edit: Edit) -> GameOut:
        """The game as it would be after a change. Nothing is stored."""
        with suppress(_PreviewOnlyError), self.database.transaction() as records:
            self._change(records, key, Sender(), edit)
            view = self._view(records, key)
            raise _PreviewOnlyError
        return view

    def delete_game(self, key: str, keep_examples: bool) -> None:
        with self.database.transaction() as records:
            sheet = Sheet.load(records, key) if records.has_game(key) else None
            records.delete_game(key)
        self._summaries.pop(key, None)
        self.database.purge()
        if sheet and not keep_examples:
            learning.unlearn(self._decks, sheet.game, [stored.id for stored in sheet.rounds])

    def free_photos(self, game: str | None) -> int:
        """Delete the pictures of confirmed rounds, of one game or of all. Returns how many."""
        with self.database.transaction() as records:
            keys = [records.game(game).id] if game else list(records.revisions())
            sheets = [Sheet.load(records, key) for key in keys]
            done = [r.id for sheet in sheets for r in sheet.rounds if r.confirmed and not r.edited]
            freed = records.free_images(done)
            for key in keys:
                records.touch(key)
        self.database.purge()
        return freed

    def deck_arrived(self, name: str) -> None:
        """Open rounds that were read while their game's deck was missing are read again."""
        with self.database.transaction() as records:
            for game in map(records.game, records.revisions()):
                if name_key(name) in map(name_key, (game.taught or "", game.setup.rules.deck.name)):
                    for stored in (each for each in records.rounds(game) if not each.confirmed):
                        (editor := RoundEditor(records, game, stored)).read_again()
                        editor.save()
