"""Apply a change exactly once, and take it back."""

import json
import time
from dataclasses import asdict, dataclass, replace

from cardtally.errors import ConflictError
from cardtally.games.records import Journal, Records, RoundRow
from cardtally.games.state import Draft, StoredGame, StoredRound, Versioned
from cardtally.notes import note
from cardtally.scoring.gamefile import parse_game


@dataclass(frozen=True)
class Sender:
    """Who asks for a change. Both are chosen by the client, and both may be left out."""

    change: str | None = None
    """Names the change, so that it applies once however often it arrives, and can be undone."""
    device: str | None = None


def is_known(records: Records, change: str | None) -> bool:
    query = "SELECT 1 FROM changes WHERE id = ?"
    return records.db.execute(query, (change,)).fetchone() is not None


def remember(records: Records, change: str, game: str) -> None:
    undo = json.dumps(asdict(records.journal)) if records.journal else None
    records.db.execute("INSERT INTO changes VALUES (?, ?, ?, ?)", (change, game, time.time(), undo))


def rounds_of(records: Records, change: str) -> list[str]:
    """Those that undoing it would touch."""
    query = "SELECT undo FROM changes WHERE id = ? AND undo IS NOT NULL"
    return [
        key
        for (undo,) in records.db.execute(query, (change,))
        for key in json.loads(undo)["rounds"]
    ]


def _untouched(now: Versioned, after: Versioned, device: str | None) -> None:
    now.check(device, after.version, "cannot_undo")
    now.changed_by(device)


def _undo_round(now: StoredRound, before: RoundRow, after: RoundRow, device: str | None) -> None:
    """Only what the change touched goes back; other phones' hands stay."""
    old, new, draft = Draft.loads(before[0]), Draft.loads(after[0]), now.draft
    if not len(old.seats) == len(new.seats) == len(draft.seats):
        raise ConflictError(note("cannot_undo"))
    if before[1] != after[1]:
        now.confirmed = Draft.loads(before[1]) if before[1] else None
    for was, became, seat in zip(old.seats, new.seats, draft.seats, strict=True):
        if was.version != became.version or was.photos != became.photos:
            _untouched(seat, became, device)
            seat.content, seat.photos = was.content, was.photos
    if old.facts != new.facts:
        _untouched(draft, new, device)
        draft.caller, draft.called = old.caller, old.called
        draft.dead_pile_gone, draft.table = old.dead_pile_gone, old.table


def _unseat_late_players(records: Records, game: StoredGame) -> None:
    """Refuses once one of them has a hand, or has called."""
    count = len(game.setup.players)
    del game.extras.seating[count:]
    for stored in records.rounds(game.id):
        for state in filter(None, (stored.draft, stored.confirmed)):
            played = any(seat.version or seat.photos for seat in state.seats[count:])
            if played or (state.caller or 0) >= count:
                raise ConflictError(note("cannot_undo"))
            del state.seats[count:]
        records.save_round(game.id, stored)


def undo(records: Records, game: StoredGame, change: str, device: str | None) -> list[StoredRound]:
    """Return the rounds that went back."""
    query = "SELECT undo FROM changes WHERE id = ? AND game = ? AND undo IS NOT NULL"
    if (row := records.db.execute(query, (change, game.id)).fetchone()) is None:
        raise ConflictError(note("cannot_undo"))
    records.db.execute("UPDATE changes SET undo = NULL WHERE id = ?", (change,))
    journal, rounds = Journal(**json.loads(row[0])), []
    if journal.game and journal.game[0] != journal.game[1]:
        if records.game_row(game.id) != journal.game[1]:
            raise ConflictError(note("cannot_undo"))
        name, setup, game.taught = journal.game[0]
        players = len(game.setup.players)
        game.name, game.setup = name or "", replace(parse_game(json.loads(setup or "")), rounds=())
        if len(game.setup.players) < players:
            _unseat_late_players(records, game)
            journal.rounds.clear()
        records.save_game(game)
    for key, (before, after) in journal.rounds.items():
        if (present := records.round_row(key)) is None or after is None:
            continue
        now = StoredRound(
            key, Draft.loads(present[0]), Draft.loads(present[1]) if present[1] else None
        )
        if before is not None:
            _undo_round(now, before, after, device)
            records.save_round(game.id, now)
            rounds.append(now)
        elif now.draft.blank:
            records.delete_round(game.id, key)
    records.keep_a_round_open(game)
    return rounds
