"""The editable file of open questions. Whatever was typed into it is kept."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from cardtally.batch.outcomes import Outcome, name_in
from cardtally.batch.plan import PlannedGame, files_stamp
from cardtally.batch.sheets import rows_of, sitting_of, yes_or_no
from cardtally.errors import within
from cardtally.files.photo_names import natural, photo_path
from cardtally.files.saving import write_atomically
from cardtally.files.tables import write_table

NAME = "corrections.csv"
_PLACE = ("game", "round", "player", "part")
_OURS = (*_PLACE, "photo", "read", "question", "file", "dealt_to")
_ANSWERS = ("correct", "caller", "dead_pile", "use", "seats", "doubled")


def _key(cells: dict[str, str]) -> object:
    """A row is about a hand or a round, or with neither about a photo."""
    if not cells.get("round"):
        return cells.get("photo")
    return tuple(natural(sitting_of(cells.get(column, ""))) for column in _PLACE)


def wishes(path: Path, folder: Path) -> dict[Path, bool]:
    """The photos that the user wants used, or left out."""
    found = {}
    for row in rows_of(path, ["round"]):
        if row["use"] and row["photo"]:
            with within(f"{path}, line {row.line}"):
                found[photo_path(folder, row["photo"])] = yes_or_no(row["use"])
    return found


def _write(path: Path, rows: Sequence[dict[str, str]]) -> None:
    columns = list(dict.fromkeys([*_OURS, *_ANSWERS, *(name for cells in rows for name in cells)]))
    write_atomically(
        path,
        write_table([columns, *([cells.get(column, "") for column in columns] for cells in rows)]),
    )


def follow_photos(path: Path, games: Sequence[PlannedGame], folder: Path) -> bool:
    """A sitting gets another name as the roll grows. Rename its rows, and say if there were any."""
    known = {natural(""), *(natural(game.name) for game in games)}
    homes = {
        name_in(folder, photo): game.name
        for game in games
        if game.splits
        for photo in (*game.photos(), *filter(None, (played.table for played in game.rounds)))
    }
    rows, renamed = [row.cells for row in rows_of(path, ["round"])], dict[str, str]()
    for cells in sorted(rows, key=lambda cells: natural(cells.get("round", ""))):
        old = sitting_of(cells.get("game", ""))
        if natural(old) not in known and cells.get("photo") in homes:
            renamed.setdefault(old, homes[cells["photo"]])
    for cells in rows:
        if new := renamed.get(sitting_of(cells.get("game", ""))):
            cells["game"] = new
    if renamed:
        _write(path, rows)
    return bool(renamed)


def update(path: Path, outcomes: Sequence[Outcome], skips: Mapping[str, str], folder: Path) -> None:
    """List every hand, those with a question first, so that any of them can be corrected."""
    before = [row.cells for row in rows_of(path, ["round"])] if path.exists() else []
    for cells in list(before):
        if cells.get("use") and cells.get("round"):  # the wish stays with the photo, not its place
            before.append({"photo": cells.get("photo", ""), "use": cells.pop("use")})
    typed = [
        cells
        for cells in before
        if any(text for column, text in cells.items() if column not in _OURS)
    ]
    fresh = [
        dict(
            zip(
                _OURS,
                (
                    outcome.plan.name,
                    item.round,
                    item.player,
                    item.part,
                    " ".join(name_in(folder, photo) for photo in item.photos),
                    item.read,
                    item.question,
                    files_stamp(item.photos),
                    item.dealt_to,
                ),
                strict=True,
            )
        )
        for outcome in outcomes
        for item in outcome.items
    ]
    fresh += ({"photo": name, "question": f"skipped: {cause}"} for name, cause in skips.items())
    current = {_key(cells): cells for cells in fresh}
    for cells in typed:
        now = current.pop(_key(cells), {})
        cells["game"] = now.get("game", cells.get("game", ""))
        # `read` stays as it was answered: an "ok" does not pass to a different reading.
        changed = now.get("read", "") not in ("", cells.get("read")) and cells.get(
            "correct", ""
        ).lower() in ("ok", "yes")
        cells["question"] = (
            f"it now reads {now['read']}"
            if changed and now["question"]
            else now.get("question", "")
        )
    _write(path, sorted([*typed, *current.values()], key=lambda cells: not cells["question"]))
