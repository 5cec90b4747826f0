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
from cardtally.games.setups import parse_created
from cardtally.games.state import Json, StoredGame
from cardtally.games.views import Sheet
from cardtally.hands import Readings
from cardtally.labels import BACK, RANKS
from cardtally.notes import note
from cardtally.scoring.fields import parse_name
from cardtally.scoring.gamefile import game_to_json, parse_game
from cardtally.scoring.games import score
from cardtally.scoring.hands import Round


@dataclass(frozen=True)
class Download:
    data: bytes
    name: str
    media_type: str


def fill_round(editor: RoundEditor, played: Round) -> None:
    """It is confirmed if nothing in it needs a look."""
    draft, players = editor.draft, editor.game.setup.players
    for hand, player in zip(draft.seats, players, strict=True):
        given = played.hands[player]
        hand.content = replace(contents.from_hand(given), entering=bool(given.doubts))
    draft.caller = None if played.caller is None else players.index(played.caller)
    draft.called, draft.dead_pile_gone, draft.doubled = True, played.dead_pile_gone, played.doubled
    if (state := editor.state()).obstacle is None:
        editor.settle(state)


def import_game(records: Records, key: str, file: Mapping[str, Any], again: bool) -> None:
    """Unless it is meant `again`, a game that is here already is refused."""
    game = parse_game(file, Readings(), with_later=True)
    score(game, keep_late=True)  # refuses what `cardtally score` would
    name, created = parse_name(file.get("name")), parse_created(file.get("created"))
    stored = records.add_game(key, game, None, name, created)
    for played in game.rounds:
        fill_round(editor := RoundEditor(records, stored, records.add_round(stored)), played)
        editor.save()
    records.keep_a_round_open(stored)
    new = Sheet.load(records, key).played
    for other in map(records.game, records.revisions() if new.rounds and not again else ()):
        alike = other.setup == stored.setup and created in (None, parse_created(other.created))
        if alike and other.id != key and Sheet.load(records, other.id).played == new:
            raise ConflictError(note("same_game"))


def plain_name(name: str) -> str:
    """For a file."""
    return "".join(c if c.isalnum() or c in " -" else "_" for c in name).strip()


def _file_name(game: StoredGame) -> str:
    return f"{plain_name(game.name) or game.setup.rules.name}-{game.created[:10]}"


def check_confirmed(sheet: Sheet) -> None:
    for number, stored in enumerate(sheet.rounds[: len(sheet.played.rounds)], 1):
        if stored.confirmed is None:
            raise ConflictError(note("confirm_first", number=number))


def game_file(sheet: Sheet) -> Json:
    check_confirmed(sheet)
    counted, game = sum(result.counted for result in sheet.scored.rounds), sheet.game
    heading = {"name": game.name} if game.name else {}
    return game_to_json(sheet.played, counted) | heading | {"created": game.created}


def json_download(content: Json, name: str) -> Download:
    data = json.dumps(content, ensure_ascii=False, indent=1).encode()
    return Download(data, f"{name}.json", "application/json")


def export_json(sheet: Sheet) -> Download:
    return json_download(game_file(sheet), _file_name(sheet.game))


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
        suitless = rules.deck.suited and any(entry.label in RANKS for entry in counted)
        # With several photos, there is no telling which one shows a card that was tapped in.
        if not seat.content.has_cards or suitless or (added and rules.hand.side):
            continue
        for photo in records.photos(seat.photos):
            if photo.reading is None or photo.freed:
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
                "deck": rules.deck.name,
                "cards": [entry.label for entry in entries],
                "face_down": len(own) - len(face_up),
                "labelled_by": "review",
                "quads": [[entry.label, card.corners] for entry, card in face_up],
            }
            yield photo.id, records.image(photo.id), line | ({"groups": groups} if groups else {})
