"""Games into and out of the store."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cardtally.api import contents
from cardtally.api.editing import RoundEditor
from cardtally.api.records import Records, StoredGame, new_id
from cardtally.api.schemas import Role
from cardtally.api.views import as_played, scored
from cardtally.errors import ConflictError
from cardtally.labels import BACK
from cardtally.scoring.gamefile import game_to_json
from cardtally.scoring.games import Game, score
from cardtally.scoring.hands import Hand
from cardtally.vision.reading import Reading


@dataclass(frozen=True)
class ReadPhoto:
    role: Role
    jpeg: bytes
    reading: Reading | None
    """None leaves it for the service to read."""
    checked: bool = False


def add_round(
    records: Records,
    game: StoredGame,
    hands: Mapping[str, Hand],
    caller: str | None,
    called: bool,
    photos: Mapping[str, Sequence[ReadPhoto]],
    models: str = "",
    dead_pile_gone: bool = False,
) -> None:
    """Store a round, and confirm it if nothing in it needs a look."""
    stored, players = records.add_round(game), game.setup.players
    draft = stored.draft
    draft.caller, draft.called = None if caller is None else players.index(caller), called
    draft.dead_pile_gone = dead_pile_gone
    for player, seat in zip(players, draft.seats, strict=True):
        seat.content = contents.from_hand(hands[player])
        for photo in photos.get(player, ()):
            seat.photos.append(key := new_id())
            records.add_photo(key, stored, photo.role, photo.jpeg)
            if photo.reading:
                records.set_reading(key, photo.reading, models)
            seat.content.checked += [key] * photo.checked
    editor = RoundEditor(records, game, stored.id)
    if editor.view().ready:
        editor.settle()
    records.save_round(stored)


def import_game(records: Records, key: str, game: Game) -> StoredGame:
    score(game, keep_late=True)  # refuses what `cardtally score` would
    stored = records.add_game(key, game, None)
    for played in game.rounds:
        add_round(
            records,
            stored,
            played.hands,
            played.caller,
            True,
            {},
            dead_pile_gone=played.dead_pile_gone,
        )
    records.keep_a_round_open(stored)
    return stored


def export_game(game: StoredGame) -> dict[str, Any]:
    played = as_played(game)
    for number, stored in enumerate(game.rounds[: len(played.rounds)], 1):
        if stored.confirmed is None:
            raise ConflictError(f"confirm or delete round {number} first")
    return game_to_json(played, sum(result.counted for result in scored(game).rounds))


def reviewed_photos(
    records: Records, game: StoredGame
) -> Iterator[tuple[str, bytes, dict[str, Any]]]:
    """Each photo of a confirmed hand, with its line for `labels.jsonl`."""
    for seat in (
        seat for stored in game.rounds if stored.confirmed for seat in stored.confirmed.seats
    ):
        content = seat.content
        added = [entry for entry in content.entries if entry.photo is None and not entry.ignored]
        # With several photos, there is no telling which one shows a card that was tapped in.
        if content.sum is not None or (added and game.setup.rules.game == "buraco"):
            continue
        for photo in records.photos(seat.photos):
            if photo.reading is None:
                continue
            read = (*photo.reading.cards, *photo.reading.ignored)
            own = [
                (e, read[e.place or 0])
                for e in content.entries
                if e.photo == photo.id and not e.ignored
            ]
            face_up = [(entry, card) for entry, card in own if card.label != BACK or entry.face_up]
            entries = [entry for entry, _ in face_up] + added
            groups = [
                [e.label for e in entries if e.group == group]
                for group in sorted({e.group for e in entries if e.group is not None})
            ]
            yield (
                photo.id,
                records.image(photo.id),
                {
                    "deck": game.setup.rules.deck,
                    "cards": [entry.label for entry in entries],
                    "face_down": len(own) - len(face_up),
                    "labelled_by": "review",
                    "quads": [[entry.label, card.corners] for entry, card in face_up],
                }
                | ({"groups": groups} if groups else {}),
            )
