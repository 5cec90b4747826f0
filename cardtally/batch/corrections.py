"""The editable file of open questions. Whatever was typed into it is kept."""

from collections.abc import Callable, Sequence
from pathlib import Path

from cardtally.batch.outcomes import Outcome
from cardtally.batch.plan import files_stamp
from cardtally.batch.sheets import rows_of
from cardtally.files.photo_names import natural
from cardtally.files.saving import write_atomically
from cardtally.files.tables import write_table

NAME = "corrections.csv"
_PLACE = ("game", "round", "player", "part")
_OURS = (*_PLACE, "photo", "read", "question", "file")
_ANSWERS = ("correct", "caller", "dead_pile")


def _key(cells: dict[str, str]) -> str:
    return repr([natural(cells.get(column, "")) for column in _PLACE])


def update(path: Path, outcomes: Sequence[Outcome], name_of: Callable[[Path], str]) -> None:
    """List every hand, those with a question first, so that any of them can be corrected."""
    before = [row.cells for row in rows_of(path, ["round"])] if path.exists() else []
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
                    " ".join(map(name_of, item.photos)),
                    item.read,
                    item.question,
                    files_stamp(item.photos),
                ),
                strict=True,
            )
        )
        for outcome in outcomes
        for item in outcome.items
    ]
    current = {_key(cells): cells for cells in fresh}
    for cells in typed:
        now = current.pop(_key(cells), {})
        # `read` stays as it was answered: an "ok" does not pass to a different reading.
        changed = now.get("read", "") not in ("", cells.get("read")) and cells.get(
            "correct", ""
        ).lower() in ("ok", "yes")
        cells["question"] = (
            f"it now reads {now['read']}"
            if changed and now["question"]
            else now.get("question", "")
        )
    rows = sorted([*typed, *current.values()], key=lambda cells: not cells["question"])
    columns = list(
        dict.fromkeys([*_OURS, *_ANSWERS, *(column for cells in typed for column in cells)])
    )
    write_atomically(
        path,
        write_table([columns, *([cells.get(column, "") for column in columns] for cells in rows)]),
    )
