"""Typed sheets: a manifest that lists the photos, and sheets of facts and corrections."""

import re
from collections.abc import Sequence
from pathlib import Path

from cardtally.batch.folders import add_photo, plain_name
from cardtally.batch.plan import Part, PlannedGame, PlannedRound, Seat
from cardtally.errors import InputError, within
from cardtally.facade import photo_path
from cardtally.files.photo_names import natural
from cardtally.files.tables import Row, read_table
from cardtally.files.text import read_bytes
from cardtally.labels import name_key, shown, whole_number
from cardtally.scoring.gamefile import find_player, parse_dead_pile
from cardtally.scoring.rules import Rules
from cardtally.tally import parse_cards

_YES = (
    "yes",
    "y",
    "x",
    "true",
    "1",
    "ja",
    "oui",
    "sim",
    "wahr",
    "vrai",
    "sand",
    "verdadeiro",
    "✓",
    "✔",
    "caller",
)
_NO = (
    "",
    "no",
    "n",
    "false",
    "0",
    "-",
    "nein",
    "non",
    "nej",
    "não",
    "falsch",
    "faux",
    "falsk",
    "falso",
)
_NOBODY = ("nobody", "none")


def rows_of(path: Path, required: Sequence[str]) -> list[Row]:
    with within(path):
        return read_table(read_bytes(path), required)


def _round_key(name: str) -> list[str | int]:
    number = whole_number(name)
    return natural(name if number is None else str(number))


def find_round(game: PlannedGame, name: str) -> PlannedRound:
    """By its name, or by the one number in it: `2` finds `round 02`."""
    if not name and len(game.rounds) == 1:
        return game.rounds[0]
    found = [played for played in game.rounds if _round_key(played.name) == _round_key(name)]
    found = found or [
        played for played in game.rounds if natural(played.name)[1::2] == [whole_number(name)]
    ]
    if len(found) != 1:
        raise InputError(
            f"{game.name} has {'several rounds' if found else 'no round'} {shown(name)}"
        )
    return found[0]


def find_game(games: Sequence[PlannedGame], name: str) -> PlannedGame:
    found = [game for game in games if natural(game.name) == natural(name) or not name]
    found = [game for game in found if game.name == name] or found
    if len(found) != 1:
        raise InputError(
            f"there is no game {shown(name)}" if not found else "say which game this is"
        )
    return found[0]


def part_of(row: Row) -> Part:
    parts: tuple[Part, ...] = ("", "table", "hand")
    for part in parts:
        if name_key(row["part"]) == part:
            return part
    raise InputError(f"part must be table or hand, not {shown(row['part'])}")


def _marked(row: Row, column: str, game: PlannedGame) -> str | None:
    """Whom a cell names: by a name, or by a mark in that player's row."""
    mark = name_key(row[column])
    if mark in map(name_key, game.players) or mark not in (*_YES, *_NO, *_NOBODY):
        return find_player(row[column], game.players, f"the {column}")
    return find_player(row["player"], game.players, "the player") if mark in _YES else None


def _correct(seat: Seat, row: Row, rules: Rules) -> None:
    text, part = row["correct"] or row["cards"], part_of(row)
    if (rules.game == "buraco") != bool(part) and text and not text.lower().startswith("sum"):
        raise InputError("part must say table or hand in Buraco, and be empty in other games")
    if row["sum"] or text.lower().startswith("sum"):
        typed = row["sum"] or re.sub(r"(?i)^sum\s*[:=]?", "", text)
        if (number := whole_number(typed)) is None or (row["sum"] and text):
            raise InputError(f"give either cards or a whole sum, not {shown(typed)}")
        seat.sum = number
    elif name_key(text) in ("ok", "yes"):
        seat.accepted[part] = row["read"]
    elif name_key(text) == "none":
        seat.typed[part] = []
    elif text:
        if rules.deck != "standard" and re.fullmatch(r"\d+/\d+(/\d+)?", text):
            raise InputError(
                f"{shown(text)} may be a date that a spreadsheet made; put spaces between cards"
            )
        seat.typed[part] = parse_cards(text, rules.deck)


def _apply(row: Row, game: PlannedGame, rules: Rules, overrule: bool) -> None:
    played = find_round(game, row["round"])
    if (caller := _marked(row, "caller", game)) is not None:
        played.caller = None if overrule else played.caller
        played.called_by(caller)
    elif name_key(row["caller"]) in _NOBODY:
        played.caller, played.nobody_called = None, True
    game.starter = _marked(row, "starter", game) or game.starter
    if any(row[column] for column in ("dead_pile", "correct", "cards", "sum")):
        seat = played.seats.setdefault(
            find_player(row["player"], game.players, "the player"), Seat()
        )
        seat.dead_pile = parse_dead_pile(row["dead_pile"]) if row["dead_pile"] else seat.dead_pile
        _correct(seat, row, rules)


def answered(row: Row) -> bool:
    return any(
        row[column] for column in ("caller", "starter", "dead_pile", "correct", "cards", "sum")
    )


def apply_sheet(
    path: Path, games: Sequence[PlannedGame], rules: Rules, overrule: bool = False
) -> None:
    """With `overrule`, a caller replaces the one known so far instead of conflicting with it."""
    for row in filter(answered, rows_of(path, ["round"])):
        with within(f"{path}, line {row.line}"):
            if not (game := find_game(games, row["game"])).errors:
                _apply(row, game, rules, overrule)


def plan_manifest(path: Path, folder: Path, rules: Rules) -> list[PlannedGame]:
    """Photos are named relative to the folder."""
    games: dict[str, PlannedGame] = {}
    placed = []
    for row in rows_of(path, ["round", "player", "photo"]):
        with within(f"{path}, line {row.line}"):
            for column in ("game", "round", "player"):
                if column in row.cells and not row[column] and (column != "game" or any(games)):
                    raise InputError(f"the {column} is empty")
            if not row["round"] or not row["player"]:
                raise InputError("the line is cut short; it needs a round and a player")
            game = games.setdefault(
                name_key(row["game"]), PlannedGame(row["game"] or plain_name(folder.name))
            )
            if all(_round_key(played.name) != _round_key(row["round"]) for played in game.rounds):
                game.rounds.append(PlannedRound(row["round"]))
            player = game.player(plain_name(row["player"]))
            if row["photo"]:
                seat = find_round(game, row["round"]).seats.setdefault(player, Seat())
                part: Part = "hand" if re.search(r"(?i)\.hand\d*\.", row["photo"]) else ""
                add_photo(
                    seat,
                    photo_path(folder, row["photo"]),
                    part_of(row) or part,
                    rules.game == "buraco",
                )
            placed.append((row, game))
    for row, game in placed:
        with within(f"{path}, line {row.line}"):
            _apply(row, game, rules, overrule=False)
    for game in games.values():
        if all(re.search(r"\d", played.name) for played in game.rounds):
            game.rounds.sort(key=lambda played: _round_key(played.name))
    return list(games.values())
