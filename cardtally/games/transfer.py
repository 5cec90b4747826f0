"""Games into and out of the store."""

import itertools
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from cardtally.checking import contents
from cardtally.checking.sources import Readings
from cardtally.errors import ConflictError
from cardtally.files import scoresheet
from cardtally.files.tables import write_table
from cardtally.games import links
from cardtally.games.copies import Copy, as_draft, confirmed_round
from cardtally.games.editing import RoundEditor
from cardtally.games.facts import round_fact
from cardtally.games.ids import player_ids
from cardtally.games.records import Records, stored_time
from cardtally.games.setups import parse_created
from cardtally.games.state import Draft, Json, StoredGame
from cardtally.games.versions import History
from cardtally.games.views import Sheet
from cardtally.labels import BACK, RANKS
from cardtally.notes import note
from cardtally.scoring.fields import fields_of, parse_name
from cardtally.scoring.gamefile import GAME_KEYS, game_to_json, parse_game
from cardtally.scoring.games import score
from cardtally.scoring.hands import Round
from cardtally.scoring.rounds import score_round


@dataclass(frozen=True)
class Download:
    data: bytes
    name: str
    media_type: str


def _entered(played: Round, players: tuple[str, ...]) -> Draft:
    """A hand with doubts waits for somebody to look at it."""
    draft = as_draft(played, players)
    for seat, player in zip(draft.seats, players, strict=True):
        seat.content = replace(seat.content, entering=bool(played.hands[player].doubts))
    return draft


def _fill_round(editor: RoundEditor, played: Round) -> None:
    """It is confirmed if nothing in it needs a look."""
    players = editor.game.setup.players
    editor.draft = editor.stored.draft = _entered(played, players)
    if (state := editor.state()).obstacle is None:
        editor.settle(state)


def import_game(records: Records, key: str, file: Mapping[str, Any], again: bool) -> None:
    """Unless it is meant `again`, a game that is here already is refused."""
    game = parse_game(file, Readings(), with_later=True)
    score(game, keep_late=True)  # refuses what `cardtally score` would
    name, created = parse_name(file.get("name")), parse_created(file.get("created"))
    stored = records.add_game(key, game, None, name, created)
    for played in game.rounds:
        _fill_round(editor := RoundEditor(records, stored, records.add_round(stored)), played)
        editor.save()
    records.keep_a_round_open(stored)
    new = Sheet.load(records, key).played
    for other in map(records.game, records.revisions() if new.rounds and not again else ()):
        alike = other.setup == stored.setup and created in (None, parse_created(other.created))
        if alike and other.id != key and Sheet.load(records, other.id).played == new:
            raise ConflictError(note("same_game"))


def exported_copy(file: object) -> Copy | None:
    """The copy that an exported file is. If it was edited since, it has no known versions."""
    fields = fields_of(file, "a game", GAME_KEYS)
    if "link" not in fields:
        return None
    linked, game = links.decode(str(fields["link"])), parse_game(file, Readings(), with_later=True)
    score(game, keep_late=True)
    stored = replace(
        linked.game,
        name=parse_name(fields.get("name")),
        created=stored_time(parse_created(fields.get("created", linked.game.created))),
        setup=replace(game, rounds=()),
        player_ids=player_ids(linked.game.player_ids, game.players),
    )
    numbers = itertools.chain(linked.rounds, itertools.count(max(linked.rounds, default=0) + 1))
    played = dict(zip(numbers, game.rounds, strict=False))
    rounds = {number: confirmed_round(each, game.players) for number, each in played.items()}
    copy = Copy(stored, rounds, linked.history, whole=False)
    if copy.facts == linked.facts:
        return copy
    for number, each in played.items():
        edited = copy.facts[round_fact(number)] != linked.facts.get(round_fact(number))
        if edited and score_round(game.rules, game.players, each).needs_review:
            rounds[number].draft, rounds[number].confirmed = _entered(each, game.players), None
    return Copy(stored, rounds, History.unknown((stored.name, game)), whole=False)


def plain_name(name: str) -> str:
    """For a file."""
    return "".join(c if c.isalnum() or c in " -" else "_" for c in name).strip()


def _file_name(game: StoredGame) -> str:
    return f"{plain_name(game.name) or game.setup.rules.name}-{game.created[:10]}"


def _check_confirmed(sheet: Sheet) -> None:
    for number, stored in enumerate(sheet.rounds[: len(sheet.played.rounds)], 1):
        if stored.confirmed is None:
            raise ConflictError(note("confirm_first", number=number))


def link_of(copy: Copy) -> str:
    _check_confirmed(copy.sheet)
    return links.encode(copy)


def game_file(copy: Copy) -> Json:
    """Its link tells which game it is, so that importing it elsewhere merges."""
    sheet, link = copy.sheet, link_of(copy)
    counted, game = sum(result.counted for result in sheet.scored.rounds), sheet.game
    heading = {"name": game.name} if game.name else {}
    return game_to_json(sheet.played, counted) | heading | {"created": game.created, "link": link}


def json_download(content: Json, name: str) -> Download:
    data = json.dumps(content, ensure_ascii=False, indent=1).encode()
    return Download(data, f"{name}.json", "application/json")


def export_json(copy: Copy) -> Download:
    return json_download(game_file(copy), _file_name(copy.game))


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
        if (
            not seat.content.has_cards
            or suitless
            or (added and (rules.hand.in_parts or len(seat.photos) > 1))
        ):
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
