"""Apply operations to a game: exactly once, and so that they can be taken back."""

import copy
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import cast

from cardtally.errors import ConflictError, InputError
from cardtally.games import inverse, links, setups
from cardtally.games.copies import Copy
from cardtally.games.editing import RoundEditor
from cardtally.games.histories import Identity
from cardtally.games.ids import new_id, player_ids
from cardtally.games.merging.merge import merge
from cardtally.games.merging.questions import Answers
from cardtally.games.operations import Operation, RoundOperation, UpdateFromLink
from cardtally.games.recording import save_history
from cardtally.games.records import Records
from cardtally.games.state import Draft, Json, StoredGame, StoredRound
from cardtally.games.tables import TableEditor
from cardtally.games.versions import History
from cardtally.games.views import Sheet
from cardtally.labels import shown
from cardtally.notes import note


@dataclass(frozen=True)
class Sender:
    """Who asks for a change. Both are chosen by the client, and both may be left out."""

    change: str | None = None
    """Names the change, so that it applies once however often it arrives, and can be undone."""
    device: str | None = None


class Change:
    """One or more operations on one game, within one transaction."""

    def __init__(self, records: Records, game: str, sender: Sender) -> None:
        self.records, self.game, self._sender = records, records.game(game), sender
        self.before = self.game
        self.rounds: dict[str, tuple[StoredRound, StoredRound]] = {}
        """Those that were touched: each as it was, and as it is."""
        self._undone = False
        self._history: History | None = None
        """The game's, where a merge or its undoing replaces it."""
        records.undoable = sender.change is not None

    def editor(self, key: str, deleted_too: bool = False) -> RoundEditor:
        if key not in self.rounds:
            stored = self.records.round(self.game, key, deleted_too)
            self.rounds[key] = (copy.deepcopy(stored), stored)
        return RoundEditor(self.records, self.game, self.rounds[key][1], self._sender.device)

    def new_round(self, key: str) -> RoundEditor:
        """Under another id, if this one is taken."""
        free = None if self.records.has_round(key) else key
        editor = self.editor(self.records.add_round(self.game, free).id)
        self.rounds[editor.stored.id][0].deleted = True
        return editor

    def editors(self) -> list[RoundEditor]:
        editors = [self.editor(stored.id) for stored in self.records.rounds(self.game)]
        return [editor for editor in editors if not editor.stored.deleted]

    def apply(self, operation: Operation) -> None:
        if self._history:
            raise InputError("a merge or its undoing must be alone in its change")
        if operation["kind"] == "undo":
            self._undo(operation["change"])
        elif operation["kind"] == "update_from_link":
            self._merge_link(operation)
        elif "round" in operation:
            self._edit_round(cast(RoundOperation, operation))
        else:
            self.set_game(setups.changed(self.game, operation))

    def _merge_link(self, operation: UpdateFromLink) -> None:
        theirs = links.decode(operation["link"])
        if self.records.histories.own_id(Identity.of(theirs.game)) != self.game.id:
            raise InputError(note("bad_link"))
        if self.rounds or self.game != self.before:
            raise InputError("a merge or its undoing must be alone in its change")
        answers = Answers(otherwise="theirs" if operation.get("replace") else None)
        merged = merge(Copy.load(self.records, self.game.id), theirs, answers)
        if merged.questions:
            raise ConflictError(note("copies_differ"))
        self.take(merged.copy)

    def take(self, merged: Copy) -> None:
        """Make the game what a merge has found."""
        spare, numbers = {editor.stored.id: editor for editor in self.editors()}, {}

        def put(stored: StoredRound) -> str:
            if stored.id in spare:
                spare.pop(stored.id).become(stored)
                return stored.id
            # With its hands' versions, so that a backup's waiting changes apply to it.
            new = self.new_round(stored.id).stored
            new.draft, new.confirmed = copy.deepcopy(stored.draft), copy.deepcopy(stored.confirmed)
            return new.id

        for number, stored in merged.rounds.items():
            numbers[put(stored)] = number
        self.game = merged.game
        last_is_open = bool(merged.rounds) and not merged.rounds[max(merged.rounds)].confirmed
        if merged.next_round and merged.next_round not in numbers and not last_is_open:
            put(self.records.seat_players(self.game, StoredRound(merged.next_round, Draft(), None)))
        for editor in spare.values():
            editor.stored.deleted = True
        self._history = replace(merged.history, numbers=numbers)

    def _edit_round(self, change: RoundOperation) -> None:
        editor = self.editor(change["round"])
        if change["kind"] == "set_hand":
            editor.set_hand(change)
        elif change["kind"] == "set_caller":
            editor.set_caller(change)
        elif change["kind"] == "give_hand":
            editor.give_hand(change)
        elif change["kind"] == "remove_photo":
            editor.remove_photo(change["hand"], change["photo"])
        elif change["kind"] == "set_dead_pile_gone" or change["kind"] == "set_doubled":
            editor.set_fact(change["kind"].removeprefix("set_"), change["value"])
        elif change["kind"] == "assign_hands":
            TableEditor(editor).assign(change)
        elif change["kind"] == "remove_table":
            TableEditor(editor).remove_photo()
        elif change["kind"] == "confirm":
            editor.confirm(change.get("stamp"))
        elif change["kind"] == "revert":
            editor.revert()
        elif change["kind"] == "delete_round":
            editor.stored.deleted = True
        else:
            raise InputError(f"there is no change {shown(change['kind'])}")

    def set_game(self, game: StoredGame, undoing: bool = False) -> None:
        count = len(game.setup.players)
        if count < len(self.game.setup.players):
            for editor in self.editors():
                for state in filter(None, (editor.draft, editor.stored.confirmed)):
                    _unseat(state, count, undoing)
        reread = (game.taught, game.setup.rules.deck) != (
            self.game.taught,
            self.game.setup.rules.deck,
        )
        self.game = replace(game, player_ids=player_ids(game.player_ids, game.setup.players))
        for _, stored in self.rounds.values():
            self.records.seat_players(game, stored)
        for editor in self.editors() if reread else ():
            if not editor.stored.confirmed:
                editor.read_again()

    def _forget_merge(self, before: Json, versions_after: Json) -> None:
        """Otherwise the undoing would count as a later change, and reach the other copy too."""
        now = self.records.histories.get(self.game.id)
        if now is None or now.versions != versions_after:
            raise ConflictError(note("cannot_undo"))
        self._history = replace(History(**before), copy=new_id())

    def _undo(self, change: str) -> None:
        altered = self.records.take_inverse(self.game.id, change)
        if seen := altered.pop(inverse.HISTORY, None):
            self._forget_merge(*seen["history"])
        if of_game := altered.pop(inverse.GAME, None):
            restored = inverse.restore_game(self.game, of_game)
        for key, facts in altered.items():
            editor = self.editor(key, deleted_too=True)
            if editor.stored.deleted and "exists" not in facts:
                raise ConflictError(note("cannot_undo"))
            inverse.restore_round(editor.stored, facts, self._sender.device)
        if of_game:
            self.set_game(restored, undoing=True)
        living = (each for each in map(self.editor, altered) if not each.stored.deleted)
        for editor in living:  # a player may have left since
            for state in filter(None, (editor.draft, editor.stored.confirmed)):
                _unseat(state, len(self.game.setup.players), undoing=True)
            editor.check_caller()
        self._undone = True
        rounds = [editor.stored for editor in self.editors()] if altered else []
        for place, stored in enumerate(rounds):
            if (
                stored.id in altered
                and self.rounds[stored.id][0].confirmed
                and not stored.confirmed
            ):
                if any(later.confirmed for later in rounds[place:]):
                    raise ConflictError(note("cannot_undo"))
                for later in rounds[place + 1 :]:
                    later.deleted = later.draft.blank

    def _inverse(self) -> inverse.Inverse:
        altered = {inverse.GAME: (inverse.game_facts(self.before), inverse.game_facts(self.game))}
        for key, (before, after) in self.rounds.items():
            altered[key] = (inverse.round_facts(before), inverse.round_facts(after))
        return {key: found for key, pair in altered.items() if (found := inverse.difference(*pair))}

    def _replace_history(self, history: History) -> inverse.Inverse:
        records, key = self.records, self.game.id
        before = records.histories.get(key)
        records.order_rounds(key, sorted(history.numbers, key=history.numbers.__getitem__))
        records.histories.put(Identity.of(self.game), history)
        save_history(records, Copy.load(records, key))
        if before is None or self._undone:
            return {}
        return {inverse.HISTORY: {"history": (asdict(before), history.versions)}}

    def commit(self) -> None:
        records, altered = self.records, self._inverse()
        if inverse.GAME in altered:
            records.save_game(self.game)
        for key, (_, stored) in self.rounds.items():
            if key in altered:
                records.save_round(self.game.id, stored)
        if self._history:
            altered |= self._replace_history(self._history)
        if inverse.GAME in altered or self._undone:
            Sheet.load(records, self.game.id).check()
        records.keep_a_round_open(self.game)
        if self._sender.change:
            records.remember(self._sender.change, self.game.id, altered)


def _unseat(state: Draft, count: int, undoing: bool) -> None:
    """Undoing a guest's arrival is refused once they have a hand. A caller always stays."""
    played = any(not (hand.blank or hand.content.absent) for hand in state.seats[count:])
    if (state.caller or 0) >= count or (played and undoing):
        raise ConflictError(note("cannot_undo" if undoing else "caller_stays"))
    del state.owners[count:]


def store_copy(
    records: Records, merged: Copy, sender: Sender, photos_from: Records | None = None
) -> Change:
    """Store what a merge has found. A new game is taken back by deleting it, not by an undo."""
    game = merged.game
    if not records.has_game(game.id):
        created, sender = datetime.fromisoformat(game.created), Sender()
        records.add_game(game.id, game.setup, game.taught, game.name, created)
        records.save_game(game)
    change = Change(records, game.id, sender)
    if records.knows(sender.change):
        return change
    change.take(merged)
    for before, after in change.rounds.values():
        if photos_from and not after.deleted and before.photos != after.photos:
            records.copy_photos(photos_from, after)
    change.commit()
    return change


Edit = Callable[[Change], None]


def applying(operations: Iterable[Operation]) -> Edit:
    def edit(change: Change) -> None:
        for operation in operations:
            change.apply(operation)

    return edit
