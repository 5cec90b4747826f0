"""Write a batch's JSON, CSV, game files and HTML report."""

import base64
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Final

import jinja2

from cardtally.batch import corrections
from cardtally.batch.items import Item, name_in
from cardtally.batch.outcomes import Outcome
from cardtally.batch.readings import Readings
from cardtally.files import scoresheet
from cardtally.files.saving import write_atomically
from cardtally.files.tables import write_table
from cardtally.games.standings import Standings, results, standings
from cardtally.scoring.gamefile import game_to_json

VERSION = 1
NAMES = ("scores.json", "scores.csv", "standings.csv", "report.html", corrections.NAME)
STANDING_COLUMNS: Final = (
    "player",
    "played",
    "won",
    "rounds",
    "points",
    "win_share",
    "average",
    "best",
)


@dataclass(frozen=True)
class Results:
    folder: Path
    outcomes: Sequence[Outcome]
    skipped: Mapping[Path, str]
    """Photos that count in no game, and why."""
    opened: Sequence[str] = ()
    """The ids of the games in the page."""

    @cached_property
    def standings(self) -> list[Standings]:
        scored = ((each.game, each.scored) for each in self.outcomes if each.game and each.scored)
        return standings(results(*each) for each in scored)

    def standings_as_text(self) -> Iterator[tuple[str, list[str], list[list[str]]]]:
        """The name, the headings and the rows of each kind of game, for people to read."""
        headings = [column.replace("_", " ").capitalize() for column in STANDING_COLUMNS]
        for kind in self.standings:
            rows = [
                ["" if row[column] is None else str(row[column]) for column in STANDING_COLUMNS]
                for row in (*kind["players"], *kind["teams"])
            ]
            yield kind["saved_as"] or kind["game"], headings, rows

    @property
    def skips(self) -> dict[str, str]:
        return {name_in(self.folder, path): cause for path, cause in self.skipped.items()}


def _rows(outcomes: Sequence[Outcome]) -> Iterator[Sequence[object]]:
    yield scoresheet.COLUMNS
    for outcome in outcomes:
        if outcome.scored is None:
            cells = {"game": outcome.plan.name, "warnings": "; ".join(outcome.errors)}
            yield [cells.get(column, "") for column in scoresheet.COLUMNS]
        else:
            names = [played.name for played in outcome.plan.rounds]
            yield from scoresheet.score_rows(outcome.plan.name, outcome.scored, names)


def _standing_rows(games: Sequence[Standings]) -> Iterator[Sequence[object]]:
    """A team's games count for its people too, so `kind` tells the rows apart."""
    yield ("game", *STANDING_COLUMNS, "kind")
    for game in games:
        name = game["saved_as"] or game["game"]
        for kind, rows in (("person", game["players"]), ("team", game["teams"])):
            for row in rows:
                yield (name, *(row[column] for column in STANDING_COLUMNS), kind)


def _report(results: Results, readings: Readings) -> Iterator[bytes]:
    """Streamed, so that only one picture is in memory."""

    def picture(outcome: Outcome, item: Item, path: Path) -> str:
        return base64.b64encode(
            readings.get(path, outcome.plan.rules.deck.name, item.table).picture
        ).decode()

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("cardtally.batch", "."), autoescape=True
    )
    hands = [
        (outcome, item) for outcome in results.outcomes for item in outcome.items if item.player
    ]
    settled = [(outcome, item) for outcome, item in hands if not item.question]
    chunks = templates.get_template("report.html").generate(
        results=results,
        doubtful=[(outcome, item) for outcome, item in hands if item.question],
        corrected=[(outcome, item) for outcome, item in settled if item.by_person],
        clear=[(outcome, item) for outcome, item in settled if not item.by_person],
        picture=picture,
        name_of=lambda path: name_in(results.folder, path),
    )
    return (chunk.encode(errors="replace") for chunk in chunks)


def _write_game_files(folder: Path, outcomes: Sequence[Outcome]) -> None:
    written: set[str] = set()
    for outcome in outcomes:
        if outcome.game and outcome.scored:
            name = re.sub(r"[^\w #()-]", "_", outcome.plan.name)[:100]
            while name.casefold() in written:
                name += "_"
            written.add(name.casefold())
            late = sum(warning.code == "after_end" for warning in outcome.scored.warnings)
            file = game_to_json(outcome.game, len(outcome.game.rounds) - late)
            text = json.dumps(file | {"name": outcome.plan.name[:60]}, indent=1)
            write_atomically(folder / f"{name}.game.json", [text.encode()])
    for path in folder.glob("*.game.json"):
        if path.name.removesuffix(".game.json").casefold() not in written:
            path.unlink()


def write_outputs(out: Path, results: Results, readings: Readings) -> None:
    scores, table, ranking, report, questions = (out / name for name in NAMES)
    everything = {
        "version": VERSION,
        "games": [outcome.to_json() for outcome in results.outcomes],
        "standings": results.standings,
        "skipped": results.skips,
    }
    write_atomically(
        scores, (chunk.encode() for chunk in json.JSONEncoder(indent=1).iterencode(everything))
    )
    write_atomically(table, write_table(_rows(results.outcomes)))
    write_atomically(ranking, write_table(_standing_rows(results.standings)))
    _write_game_files(out / "games", results.outcomes)
    write_atomically(report, _report(results, readings))
    corrections.update(questions, results.outcomes, results.skips, results.folder)
