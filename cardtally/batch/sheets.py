"""Typed sheets: a manifest that lists the photos, and sheets of facts and corrections."""

import re
from collections.abc import Sequence
from pathlib import Path

from cardtally.batch.folders import add_photo, plain_name
from cardtally.batch.plan import Part, PlannedGame, PlannedRound, Seat, files_stamp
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
_FACTS = ("caller", "starter", "dead_pile", "correct", "cards", "sum")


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
            f"the game must be one of {shown([game.name for game in games])}, not {shown(name)}"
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


def _sum(row: Row, text: str, part: Part) -> int:
    typed = row["sum"] or re.sub(r"(?i)^sum\s*[:=]?", "", text)
    if (number := whole_number(typed)) is None or (row["sum"] and text):
        raise InputError(f"give either cards or a whole sum, not {shown(typed)}")
    if part:
        raise InputError("a sum is the side's whole round score, so leave part empty")
    return number


def _cards(text: str, deck: str) -> list[list[str]]:
    if deck != "standard" and re.fullmatch(r"\d+/\d+(/\d+)?", text):
        raise InputError(
            f"{shown(text)} may be a date that a spreadsheet made; put spaces between cards"
        )
    return [] if name_key(text) == "none" else parse_cards(text, deck)


class _Sheet:
    """Applies one sheet's rows. With `overrule` they replace what was said elsewhere."""

    def __init__(self, path: Path, rules: Rules, overrule: bool = False) -> None:
        self._path, self._rules, self._overrule = path, rules, overrule
        self._lines: dict[tuple[int, Part], int] = {}

    def _hand(self, seat: Seat, row: Row) -> None:
        text, part = row["correct"] or row["cards"], part_of(row)
        earlier = self._lines.setdefault((id(seat), part), row.line)
        if earlier != row.line and part != "table":
            raise InputError(f"line {earlier} already gives this hand")
        if row["sum"] or text.lower().startswith("sum"):
            seat.sum = _sum(row, text, part)
        elif (self._rules.game == "buraco") != bool(part):
            raise InputError("part must say table or hand in Buraco, and be empty in other games")
        elif name_key(text) in ("ok", "yes"):
            seat.accepted[part] = row["read"]
            return
        else:
            before = seat.typed.get(part, []) if earlier != row.line else []
            seat.typed[part], seat.sum = before + _cards(text, self._rules.deck), None
        if row["file"] and row["file"] != files_stamp(seat.photos.get(part, ())):
            seat.outdated = True

    def _caller(self, row: Row, game: PlannedGame, played: PlannedRound) -> None:
        if (caller := _marked(row, "caller", game)) is not None:
            played.caller = None if self._overrule else played.caller
            played.called_by(caller)
        elif name_key(row["caller"]) in _NOBODY:
            played.caller, played.nobody_called = None if self._overrule else played.caller, True

    def _row(self, row: Row, game: PlannedGame) -> None:
        played = find_round(game, row["round"])
        gives_hand = any(row[column] for column in ("correct", "cards", "sum"))
        if (
            gives_hand
            and row["player"]
            and name_key(row["player"]) not in map(name_key, game.players)
        ):
            game.remarks.append(
                f"{game.player(row['player'])} is known only from {self._path.name}"
            )
        self._caller(row, game, played)
        game.starter = _marked(row, "starter", game) or game.starter
        if gives_hand or row["dead_pile"]:
            seat = played.seats.setdefault(
                find_player(row["player"], game.players, "the player"), Seat()
            )
            seat.dead_pile = (
                parse_dead_pile(row["dead_pile"]) if row["dead_pile"] else seat.dead_pile
            )
            if gives_hand:
                self._hand(seat, row)

    def apply(self, row: Row, game: PlannedGame, alone: bool) -> None:
        """A bad row is refused, or if there are other games spoils only its own."""
        try:
            with within(f"{self._path}, line {row.line}"):
                if not game.errors:
                    self._row(row, game)
        except InputError as error:
            if alone:
                raise
            game.errors.append(str(error))


def apply_sheet(
    path: Path, games: Sequence[PlannedGame], rules: Rules, overrule: bool = False
) -> None:
    rows, sheet = rows_of(path, ["round"]), _Sheet(path, rules, overrule)
    if rows and not any(column in row.cells for row in rows for column in _FACTS):
        raise InputError(f"{path}: no column is called {', '.join(_FACTS)}")
    for row in rows:
        if any(row[column] for column in _FACTS):
            with within(f"{path}, line {row.line}"):
                game = find_game(games, row["game"])
            sheet.apply(row, game, alone=len(games) == 1)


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
    if not placed:
        raise InputError(f"{path} lists no photos")
    sheet = _Sheet(path, rules)
    for row, game in placed:
        sheet.apply(row, game, alone=len(games) == 1)
    return list(games.values())
