"""Write a batch's JSON, CSV and HTML report."""

import base64
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import jinja2

from cardtally.batch import corrections
from cardtally.batch.cache import Cache
from cardtally.batch.outcomes import Outcome
from cardtally.files import scoresheet
from cardtally.files.saving import write_atomically
from cardtally.files.tables import write_table

VERSION = 1
NAMES = ("scores.json", "scores.csv", "report.html", corrections.NAME)


def _rows(outcomes: Sequence[Outcome]) -> Iterator[Sequence[object]]:
    yield scoresheet.COLUMNS
    for outcome in outcomes:
        if outcome.scored is None:
            yield (
                outcome.plan.name,
                *[""] * (len(scoresheet.COLUMNS) - 2),
                "; ".join(outcome.errors),
            )
        else:
            yield from scoresheet.score_rows(
                outcome.plan.name, outcome.scored, [played.name for played in outcome.plan.rounds]
            )


def _report(
    outcomes: Sequence[Outcome], cache: Cache, name_of: Callable[[Path], str]
) -> Iterator[bytes]:
    """Streamed, so that only one picture is in memory."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("cardtally.batch", "."), autoescape=True
    )
    hands = [
        (outcome.plan.name, item) for outcome in outcomes for item in outcome.items if item.player
    ]
    chunks = templates.get_template("report.html").generate(
        outcomes=outcomes,
        doubtful=[hand for hand in hands if hand[1].question],
        clear=[hand for hand in hands if not hand[1].question],
        picture=lambda path: base64.b64encode(cache.get(path).picture).decode(),
        name_of=name_of,
    )
    return (chunk.encode(errors="replace") for chunk in chunks)


def write_outputs(
    out: Path, outcomes: Sequence[Outcome], cache: Cache, name_of: Callable[[Path], str]
) -> None:
    scores, table, report, questions = (out / name for name in NAMES)
    games = {"version": VERSION, "games": [outcome.to_json() for outcome in outcomes]}
    write_atomically(
        scores, (chunk.encode() for chunk in json.JSONEncoder(indent=1).iterencode(games))
    )
    write_atomically(table, write_table(_rows(outcomes)))
    write_atomically(report, _report(outcomes, cache, name_of))
    corrections.update(questions, outcomes, name_of)
