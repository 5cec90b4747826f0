"""Games into and out of the store."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from cardtally.errors import ConflictError
from cardtally.files import scoresheet
from cardtally.files.tables import write_table
from cardtally.games import contents
from cardtally.games.editing import RoundEditor
from cardtally.games.records import Records
from cardtally.games.setups import parse_created, parse_name
from cardtally.games.state import Json, Seat, StoredGame
from cardtally.games.views import Sheet
from cardtally.labels import BACK, DECKS
from cardtally.notes import note
from cardtally.scoring.gamefile import game_to_json, parse_game
from cardtally.scoring.games import score


@dataclass(frozen=True)
class Download:
    data: bytes
    name: str
    media_type: str


def import_game(records: Records, key: str, file: Mapping[str, Any]) -> None:
    """A round is confirmed if nothing in it needs a look."""
    game = parse_game(file, with_later=True)
    score(game, keep_late=True)  # refuses what `cardtally score` would
    name, created = parse_name(file.get("name")), parse_created(file.get("created"))
    stored = records.add_game(key, game, None, name, created)
    for played in game.rounds:
        editor = RoundEditor(records, stored, records.add_round(stored))
        editor.stored.draft = replace(
            editor.stored.draft,
            seats=[Seat(contents.from_hand(played.hands[player])) for player in game.players],
            caller=None if played.caller is None else game.players.index(played.caller),
            called=True,
            dead_pile_gone=played.dead_pile_gone,
        )
        if (state := editor.state()).obstacle is None:
            editor.settle(state)
        editor.save()
    records.keep_a_round_open(stored)


def _file_name(game: StoredGame) -> str:
    plain = "".join(c if c.isalnum() or c in " -" else "_" for c in game.name).strip()
    return f"{plain or game.setup.rules.name}-{game.created[:10]}"


def export_json(sheet: Sheet) -> Download:
    game = sheet.game
    for number, stored in enumerate(sheet.rounds[: len(sheet.played.rounds)], 1):
        if stored.confirmed is None:
            raise ConflictError(note("confirm_first", number=number))
    counted = sum(result.counted for result in sheet.scored.rounds)
    heading = {"name": game.name} if game.name else {}
    file = game_to_json(sheet.played, counted) | heading | {"created": game.created}
    data = json.dumps(file, ensure_ascii=False, indent=1).encode()
    return Download(data, f"{_file_name(game)}.json", "application/json")


def export_csv(sheet: Sheet, language: str) -> Download:
    name = _file_name(sheet.game)
    rows = scoresheet.score_rows(sheet.game.name or name, sheet.scored, language=language)
    table = write_table([scoresheet.columns(language), *rows], scoresheet.delimiter(language))
    return Download(b"".join(table), f"{name}.csv", "text/csv")


def reviewed_photos(records: Records, sheet: Sheet) -> Iterator[tuple[str, bytes, Json]]:
    """Each photo of one confirmed hand, with its line for `labels.jsonl`."""
    rules = sheet.game.setup.rules
    for seat in (seat for each in sheet.rounds if each.confirmed for seat in each.confirmed.seats):
        counted = [entry for entry in seat.content.entries if not entry.ignored]
        added = [entry for entry in counted if entry.photo is None]
        suitless = any(entry.label not in DECKS[rules.deck] for entry in counted)
        # With several photos, there is no telling which one shows a card that was tapped in.
        if not seat.content.has_cards or suitless or (added and rules.hand.side):
            continue
        for photo in records.photos(seat.photos):
            if photo.reading is None or photo.image != photo.id:
                continue
            own = [
                (entry, card) for entry in counted if (card := contents.read_card(entry, [photo]))
            ]
            face_up = [(entry, card) for entry, card in own if card.label != BACK or entry.face_up]
            entries = [entry for entry, _ in face_up] + added
            groups = [
                [entry.label for entry in entries if entry.group == group]
                for group in sorted({entry.group for entry in entries if entry.group is not None})
            ]
            line = {
                "deck": rules.deck,
                "cards": [entry.label for entry in entries],
                "face_down": len(own) - len(face_up),
                "labelled_by": "review",
                "quads": [[entry.label, card.corners] for entry, card in face_up],
            }
            yield photo.id, records.image(photo.id), line | ({"groups": groups} if groups else {})
