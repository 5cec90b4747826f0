"""Typed sheets of facts and corrections."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from cardtally.batch.names import name_meant, names_meant, sitting_of
from cardtally.batch.plan import Part, PlannedGame, PlannedHand, PlannedRound, files_stamp
from cardtally.deck import Deck
from cardtally.errors import InputError, within
from cardtally.files.photo_names import natural, numbers_in
from cardtally.files.tables import Row, read_table
from cardtally.files.text import read_bytes
from cardtally.labels import name_key, shown, whole_number
from cardtally.notes import note
from cardtally.scoring.counts import parse_counts
from cardtally.scoring.gamefile import find_player, parse_seats
from cardtally.scoring.handfile import parse_dead_pile
from cardtally.scoring.hands import Hand
from cardtally.scoring.presets import PRESETS
from cardtally.scoring.typed import parse_cards

_YES = "yes y x true 1 ja oui sim sì si wahr vrai sand verdadeiro vero ✓ ✔ caller".split()
_NO = ["", *"no n false 0 - nein non nej não falsch faux falsk falso".split()]
_NOBODY = ("nobody", "none")
_FACTS: tuple[str, ...] = (
    "caller",
    "starter",
    "dead_pile",
    "correct",
    "cards",
    "sum",
    "seats",
    "doubled",
)
_COUNTS = {count.name for rules in PRESETS.values() for count in rules.hand.counts}
_FACTS += tuple(sorted(_COUNTS))
_Key = tuple[str | int, ...]


def rows_of(path: Path, required: Sequence[str]) -> list[Row]:
    with within(path):
        return read_table(read_bytes(path), required)


def names_in(cell: str) -> list[str]:
    return [name.strip() for name in re.split("[,;|]", cell)]


def yes_or_no(cell: str) -> bool:
    if name_key(cell) not in (*_YES, *_NO):
        raise InputError(f"give yes or no, not {shown(cell)}")
    return name_key(cell) in _YES


def round_key(name: str) -> _Key:
    number = whole_number(name)
    return natural(name if number is None else str(number))


class RoundFinder:
    """Finds a game's rounds by name, or by the one number in it: `2` finds `round 02`."""

    def __init__(self, game: PlannedGame) -> None:
        self._game = game
        self._by_name: dict[_Key, list[PlannedRound]] = {}
        self._by_numbers: dict[_Key, list[PlannedRound]] = {}
        for played in game.rounds:
            self._by_name.setdefault(round_key(played.name), []).append(played)
            self._by_numbers.setdefault(numbers_in(played.name), []).append(played)

    def named(self, name: str) -> list[PlannedRound]:
        if not name and len(self._game.rounds) == 1:
            return self._game.rounds
        if found := self._by_name.get(round_key(name)):
            return found
        number = whole_number(name)
        return [] if number is None else self._by_numbers.get((number,), [])

    def find(self, name: str) -> PlannedRound:
        found = self.named(name)
        if not found:
            names = names_meant(name, (played.name for played in self._game.rounds))
            found = [played for played in self._game.rounds if played.name in names]
        if len(found) != 1:
            raise InputError(
                f"{self._game.name} has {'several rounds' if found else 'no round'} {shown(name)}"
            )
        return found[0]


def _place(row: Row, player: str, games: Sequence[str]) -> tuple[_Key, _Key, str]:
    game = name_meant(sitting_of(row["game"], games), games)
    return natural(game), round_key(row["round"]), name_key(player)


def absences(paths: Sequence[Path], games: Sequence[str]) -> set[tuple[_Key, _Key, str]]:
    """The game, round and player of each row that says `absent`."""
    return {
        _place(row, row["player"], games)
        for path in paths
        for row in rows_of(path, ["round"])
        if name_key(row["correct"] or row["cards"]) == "absent"
    }


def callers(paths: Sequence[Path], games: Sequence[str]) -> set[tuple[_Key, _Key, str]]:
    """Likewise, of whoever a row names or marks as the caller."""
    return {
        _place(row, row["player"] if name_key(row["caller"]) in _YES else row["caller"], games)
        for path in paths
        for row in rows_of(path, ["round"])
        if row["caller"]
    }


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


def _given(row: Row, text: str, part: Part) -> Hand:
    if part:
        raise InputError("a sum is the side's whole round score, so leave part empty")
    if name_key(text) == "absent":
        return Hand(absent=True)
    typed = row["sum"] or re.sub(r"(?i)^(sum|points)\s*[:=]?", "", text)
    if (number := whole_number(typed)) is None or (row["sum"] and text):
        raise InputError(f"give either cards or a whole sum, not {shown(typed)}")
    return Hand(points=number) if text.lower().startswith("points") else Hand(sum=number)


def _cards(text: str, deck: Deck) -> list[list[str]]:
    if not deck.suited and re.fullmatch(r"\d+/\d+(/\d+)?", text):
        raise InputError(
            f"{shown(text)} may be a date that a spreadsheet made; put spaces between cards"
        )
    return [] if name_key(text) == "none" else parse_cards(text, deck)


def _count(cell: str) -> object:
    return yes_or_no(cell) if name_key(cell) in (*_YES, *_NO) else cell


class Sheet:
    """Applies one sheet's rows. With `overrule` they replace what was said elsewhere."""

    def __init__(self, path: Path, overrule: bool = False) -> None:
        self._path, self._overrule = path, overrule
        self._rounds: dict[int, RoundFinder] = {}
        self._lines: dict[tuple[int, Part], int] = {}

    def _hand(self, seat: PlannedHand, row: Row, game: PlannedGame, played: PlannedRound) -> None:
        text, part = row["correct"] or row["cards"], part_of(row)
        earlier = self._lines.setdefault((id(seat), part), row.line)
        if earlier != row.line and part != "table":
            raise InputError(f"line {earlier} already gives this hand")
        if row["sum"] or text.lower().startswith(("sum", "points", "absent")):
            seat.given = _given(row, text, part)
        elif game.rules.hand.melds != bool(part):
            raise InputError("part must say table or hand in a game with melds, and else be empty")
        elif name_key(text) in ("ok", "yes"):
            seat.accepted[part] = row["read"]
            return
        elif ">" in text:
            seat.swaps[part], seat.accepted[part] = text, row["read"]
        else:
            before = seat.typed.get(part, []) if earlier != row.line else []
            seat.typed[part], seat.given = before + _cards(text, game.rules.deck), None
        seat.typed_over = "" if ">" in text else row["read"]
        photos = seat.photos.get(part, [played.table] if played.table else [])
        if row["file"] and row["file"] != files_stamp(photos):
            seat.outdated = True

    def _caller(self, row: Row, game: PlannedGame, played: PlannedRound) -> None:
        if (caller := _marked(row, "caller", game)) is not None:
            if self._overrule:
                played.caller = None
            played.called_by(caller)
        elif name_key(row["caller"]) in _NOBODY:
            if self._overrule:
                played.caller = None
            played.nobody_called = True
        else:
            return
        played.caller_corrected = self._overrule

    def _row(self, row: Row, game: PlannedGame) -> None:
        if id(game) not in self._rounds:
            self._rounds[id(game)] = RoundFinder(game)
        played = self._rounds[id(game)].find(row["round"])
        if row["doubled"]:
            played.doubled = yes_or_no(row["doubled"])
            if played.doubled and not game.rules.hand.doubling:
                raise InputError(note("no_doubling"))
        if (
            game.rules.hand.out_is_empty
            and len(game.rounds) == 1
            and name_key(row["caller"]) not in (*_YES, *_NO, *_NOBODY)
        ):
            game.player(row["caller"])  # whoever went out has no photo to be known by
        if row["seats"]:
            names = [None if name == "-" else name for name in names_in(row["seats"])]
            played.table_seats = parse_seats(names, game.players)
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
        counts = {name: _count(row[name]) for name in _COUNTS if row[name]}
        if gives_hand or row["dead_pile"] or counts:
            seat = played.seats.setdefault(
                find_player(row["player"], game.players, "the player"), PlannedHand()
            )
            seat.dead_pile = (
                parse_dead_pile(row["dead_pile"]) if row["dead_pile"] else seat.dead_pile
            )
            seat.counts |= parse_counts(counts, game.rules.hand.counts)
            if gives_hand:
                self._hand(seat, row, game, played)

    def swap(self, rows: Sequence[Row], game: PlannedGame) -> None:
        """Rows whose `player` was changed, while their photo is still dealt as they say."""
        rounds = RoundFinder(game)
        moves: dict[int, tuple[PlannedRound, dict[str, str]]] = {}
        for row in rows:
            with within(f"{self._path}, line {row.line}"):
                played = rounds.find(row["round"])
                new, old = (
                    find_player(row[c], game.players, "the player") for c in ("player", "dealt_to")
                )
            photos = played.seats.get(old, PlannedHand()).photos.get(part_of(row))
            if not photos:
                photos = [played.table] if played.table else []
            if row["file"] == files_stamp(photos):
                moves.setdefault(id(played), (played, {}))[1][new] = old
        for played, dealt_to in moves.values():
            if set(dealt_to) != set(dealt_to.values()):
                raise InputError(f"{self._path}: in {played.title}, change both players of a swap")
            photos_of = {
                old: played.seats.setdefault(old, PlannedHand()).photos for old in dealt_to
            }
            for new, old in dealt_to.items():
                played.seats[new].photos = photos_of[old]
            played.dealt_to = dealt_to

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


def _games_meant(cell: str, by_name: Mapping[str, list[PlannedGame]]) -> list[PlannedGame]:
    names = names_meant(sitting_of(cell, by_name), by_name) if cell else list(by_name)
    return [game for name in names for game in by_name[name]]


def apply_sheet(path: Path, games: Sequence[PlannedGame], overrule: bool = False) -> None:
    rows, sheet = rows_of(path, ["round"]), Sheet(path, overrule)
    if rows and not any(column in row.cells for row in rows for column in _FACTS):
        raise InputError(f"{path}: no column is called {', '.join(_FACTS)}")
    by_name: dict[str, list[PlannedGame]] = {}
    for game in games:
        by_name.setdefault(game.name, []).append(game)
    moved = [r for r in rows if r["dealt_to"] and name_key(r["dealt_to"]) != name_key(r["player"])]
    swaps = [(row, _games_meant(row["game"], by_name)) for row in moved]
    for game in games:
        own = [row for row, found in swaps if len(found) == 1 and found[0] is game]
        sheet.swap(own, game)
    for row in (row for row in rows if any(row[column] for column in _FACTS)):
        found = _games_meant(row["game"], by_name)
        if len(found) != 1:
            names = shown([game.name for game in found or games])
            raise InputError(
                f"{path}, line {row.line}: "
                f"the game must be one of {names}, not {shown(row['game'])}"
            )
        sheet.apply(row, found[0], alone=len(games) == 1)
