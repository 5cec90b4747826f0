"""`cardtally batch`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardtally.cli.common import (
    Json,
    Options,
    Taught,
    console,
    parse_options,
    print_json,
    print_standings,
    say,
)
from cardtally.cli.serve import DEFAULT_PORT, Port, serve
from cardtally.errors import InputError
from cardtally.files.saving import home
from cardtally.scoring.gamefile import parse_players
from cardtally.scoring.presets import rules_for
from cardtally.taught.shelf import Shelf

if TYPE_CHECKING:
    from cardtally.batch.outcomes import Outcome


@contextmanager
def _progress(new: int, known: int) -> Iterator[Callable[[], None]]:
    from rich.progress import MofNCompleteColumn, Progress

    say(f"Photos to read: {new}; already read: {known}", errors=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console(errors=True), disable=not new, refresh_per_second=4
    ) as bar:
        task = bar.add_task("Reading", total=new)
        yield lambda: bar.advance(task)


def _describe(outcome: "Outcome") -> None:
    console().print()
    say(outcome.plan.name, "bold")
    for error in outcome.errors:
        say(f"Not scored: {error}", "red")
    for remark in outcome.plan.remarks:
        say(f"Warning: {remark}", "yellow")
    if outcome.scored:
        print_standings(outcome.scored)
        if outcome.without_caller:
            say(f"No caller was given for: {', '.join(outcome.without_caller)}", "yellow")


def batch(
    folder: Annotated[
        Path,
        typer.Argument(
            help="Photos at GAME/ROUND/PLAYER.jpg, one game, one round, or a manifest CSV."
        ),
    ],
    rules: Annotated[str, typer.Option(help="The preset.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write JSON, CSV, a report and corrections.csv here."),
    ] = None,
    as_json: Json = False,
    option: Options = None,
    manifest: Annotated[
        Path | None, typer.Option(help="A CSV that lists the photos, relative to FOLDER.")
    ] = None,
    players: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="Deal a camera roll out to these players.")
    ] = None,
    play_on: Annotated[
        bool, typer.Option("--play-on", help="Count rounds past the end of a game.")
    ] = False,
    taught: Taught = None,
    workers: Annotated[
        int | None, typer.Option(min=1, max=256, help="Processes; by default one per core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read on this Dask cluster.")
    ] = None,
    review: Annotated[
        bool, typer.Option("--review", help="Then open the games in the web page.")
    ] = False,
    port: Port = DEFAULT_PORT,
) -> None:
    """Score a folder of stored photos."""
    from cardtally.batch.run import Batch, run_batch

    chosen = rules_for(rules, parse_options(option))
    if folder.is_file():
        if manifest or folder.suffix.lower() not in (".csv", ".tsv", ".txt"):
            raise InputError(f"{folder} is neither a folder nor a manifest")
        folder, manifest = folder.parent, folder
    job = Batch(
        folder,
        chosen,
        out,
        manifest,
        parse_players(players.split(",")) if players is not None else (),
        Shelf(home()).get(taught, chosen.deck) if taught else None,
        play_on,
        workers,
        scheduler,
    )
    outcomes = run_batch(job, _progress)
    for outcome in outcomes:
        print_json(outcome.to_json()) if as_json else _describe(outcome)
    if out:
        say(
            f"The report is {out / 'report.html'}; corrections go in {out / 'corrections.csv'}",
            errors=True,
        )
    if review:
        from cardtally.batch.review import open_for_review

        say(f"Games opened in the page: {open_for_review(job, outcomes, home())}", errors=True)
        serve(port=port)
    raise typer.Exit(int(any(outcome.errors for outcome in outcomes)))
