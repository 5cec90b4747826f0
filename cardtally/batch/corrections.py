"""The editable file of open questions. Whatever was typed into it is kept."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardtally.batch.items import Item, name_in
from cardtally.batch.names import name_meant, sitting_of
from cardtally.batch.outcomes import Outcome
from cardtally.batch.plan import PlannedGame, files_stamp
from cardtally.batch.sheets import RoundFinder, rows_of, yes_or_no
from cardtally.errors import within
from cardtally.files.photo_names import natural, photo_path
from cardtally.files.saving import write_atomically
from cardtally.files.tables import write_table

NAME = "corrections.csv"
_FILLED_IN_BY_US = (
    "game",
    "round",
    "player",
    "part",
    "photo",
    "read",
    "question",
    "file",
    "dealt_to",
)
_ANSWERS = ("correct", "caller", "dead_pile", "use", "seats", "doubled")
Cells = dict[str, str]
"""One row, by column name."""


def _key(cells: Cells, planned: Collection[str]) -> object:
    """A row is about a hand or a round, or with neither about a photo."""
    if not cells.get("round"):
        return cells.get("photo")
    game = sitting_of(cells.get("game", ""), planned)  # its games share one run of round numbers
    return natural(game), *(natural(cells.get(name, "")) for name in ("round", "player", "part"))


def photo_choices(path: Path, folder: Path) -> dict[Path, bool]:
    """The photos that the user wants used, or left out."""
    found = {}
    for row in rows_of(path, ["round"]):
        if row["use"] and row["photo"]:
            with within(f"{path}, line {row.line}"):
                found[photo_path(folder, row["photo"])] = yes_or_no(row["use"])
    return found


def _write(path: Path, rows: Sequence[Cells]) -> None:
    columns = list(
        dict.fromkeys([*_FILLED_IN_BY_US, *_ANSWERS, *(name for cells in rows for name in cells)])
    )
    write_atomically(
        path,
        write_table([columns, *([cells.get(column, "") for column in columns] for cells in rows)]),
    )


@dataclass(frozen=True)
class _Place:
    game: PlannedGame
    round: str
    photos: list[Path]


class _Places:
    """Where the photos that a row names belong now."""

    def __init__(self, games: Sequence[PlannedGame], folder: Path) -> None:
        self._by_cell: dict[str, _Place] = {}
        for game in games:
            for played in game.rounds:
                parts = [paths for seat in played.seats.values() for paths in seat.photos.values()]
                if played.table:
                    parts.append([played.table])
                for paths in parts:
                    self._by_cell[_photo_cell(folder, paths)] = _Place(game, played.name, paths)

    def of(self, rows: Sequence[Cells]) -> list[_Place]:
        """Another folder's photo of the same name has another stamp, and is left out."""
        found = []
        for cells in rows:
            place = self._by_cell.get(cells.get("photo", ""))
            if place and cells.get("file", "") in ("", files_stamp(place.photos)):
                found.append(place)
        return found


def _photo_cell(folder: Path, photos: Sequence[Path]) -> str:
    return " ".join(name_in(folder, photo) for photo in photos)


def _restore_games(rows: Sequence[Cells], games: Sequence[PlannedGame], places: _Places) -> None:
    planned = [game.name for game in games]
    known = {natural(name) for name in ("", *planned)}
    unknown: dict[str, list[Cells]] = {}
    for cells in sorted(rows, key=lambda cells: natural(cells.get("round", ""))):
        name = sitting_of(cells.get("game", ""), planned)
        if natural(name) not in known:
            unknown.setdefault(name, []).append(cells)
    for old, own in unknown.items():
        found = [place.game for place in places.of(own)]
        # A sitting that is now divided in two keeps its round numbers only in the first.
        if found and (found[0].splits or all(game is found[0] for game in found)):
            new = found[0].name
        else:
            new = name_meant(old, planned)
        if new != old:
            for cells in own:
                cells["game"] = new


def _restore_rounds(rows: Sequence[Cells], game: PlannedGame, places: _Places) -> None:
    finder = RoundFinder(game)
    by_round: dict[str, list[Cells]] = {}
    for cells in rows:
        by_round.setdefault(cells.get("round", ""), []).append(cells)
    for old, own in by_round.items():
        if not old or finder.named(old):
            continue
        # A round that still has rows was not renamed: this is a mistyped copy of one of them.
        found = {place.round for place in places.of(own) if place.round not in by_round}
        new = found.pop() if len(found) == 1 else name_meant(old, (r.name for r in game.rounds))
        for cells in own:
            cells["round"] = new


def restore_names(path: Path, games: Sequence[PlannedGame], folder: Path) -> bool:
    """Give rows the present name of their game and round, and say whether any had another.

    A spreadsheet rewrites names that look like dates or numbers, and a sitting gets another name
    as its camera roll grows. The rows' photos tell what was meant.
    """
    before = [row.cells for row in rows_of(path, ["round"])]
    rows, places = [dict(cells) for cells in before], _Places(games, folder)
    _restore_games(rows, games, places)
    by_game: dict[str, list[Cells]] = {}
    for cells in rows:
        by_game.setdefault(cells.get("game", ""), []).append(cells)
    for game in games:
        if not game.splits:
            _restore_rounds(by_game.get(game.name, []), game, places)
    if rows != before:
        _write(path, rows)
    return rows != before


def _row_of(outcome: Outcome, item: Item, folder: Path) -> Cells:
    return {
        "game": outcome.plan.name,
        "round": item.round,
        "player": item.player,
        "part": item.part,
        "photo": _photo_cell(folder, item.photos),
        "read": item.read,
        "question": item.question,
        "file": files_stamp(item.photos),
        "dealt_to": item.dealt_to,
    }


def update(path: Path, outcomes: Sequence[Outcome], skips: Mapping[str, str], folder: Path) -> None:
    """List every hand, those with a question first, so that any of them can be corrected."""
    before = [row.cells for row in rows_of(path, ["round"])] if path.exists() else []
    for cells in list(before):
        # The choice stays with the photo, and not with the place that it had.
        if cells.get("use") and cells.get("round"):
            before.append({"photo": cells.get("photo", ""), "use": cells.pop("use")})
    typed = [
        cells
        for cells in before
        if any(text for column, text in cells.items() if column not in _FILLED_IN_BY_US)
    ]
    fresh = [_row_of(outcome, item, folder) for outcome in outcomes for item in outcome.items]
    fresh += ({"photo": name, "question": f"skipped: {cause}"} for name, cause in skips.items())
    planned = [outcome.plan.name for outcome in outcomes if outcome.plan.number == 1]
    current = {_key(cells, planned): cells for cells in fresh}
    for cells in typed:
        now = current.pop(_key(cells, planned), {})
        cells["game"] = now.get("game", cells.get("game", ""))
        # `read` stays as it was answered: an "ok" does not pass to a different reading.
        said_ok = cells.get("correct", "").lower() in ("ok", "yes")
        reads_otherwise = now.get("read", "") not in ("", cells.get("read"))
        if said_ok and reads_otherwise and now["question"]:
            cells["question"] = f"it now reads {now['read']}"
        else:
            cells["question"] = now.get("question", "")
    _write(path, sorted([*typed, *current.values()], key=lambda cells: not cells["question"]))
