"""`cardtally batch`."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardtally.cli.common import (
    Json,
    Options,
    Taught,
    Teams,
    WholeTable,
    console,
    parse_options,
    parse_team_options,
    print_json,
    print_standings,
    say,
    table,
)
from cardtally.cli.serve import DEFAULT_PORT, Port, serve
from cardtally.errors import InputError
from cardtally.files.rules import named_rules
from cardtally.machine import home
from cardtally.public import own_decks
from cardtally.scoring.gamefile import parse_players

if TYPE_CHECKING:
    from cardtally.batch.outcomes import Outcome
    from cardtally.batch.outputs import Results


@contextmanager
def _progress(new: int, known: int) -> Iterator[Callable[[], None]]:
    from rich.progress import MofNCompleteColumn, Progress

    if not new:
        yield lambda: None
        return
    say(f"Photos to read: {new}; already read: {known}", errors=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console(errors=True), refresh_per_second=4) as bar:
        task = bar.add_task("Reading", total=new)
        yield lambda: bar.advance(task)


def _describe(outcome: "Outcome") -> None:
    console().print()
    say(outcome.plan.name, "bold")
    for error in outcome.errors:
        say(f"Not scored: {error}", "red")
    for remark in outcome.plan.remarks:
        say(f"Warning: {remark}", "yellow")
    if scored := outcome.as_named:
        print_standings(scored)
        if outcome.without_caller:
            say(f"No caller was given for: {', '.join(outcome.without_caller)}", "yellow")


def _print_standings(results: "Results") -> None:
    for name, headings, rows in results.standings_as_text():
        listing = table(*headings, numbers=headings[1:])
        for row in rows:
            listing.add_row(*row)
        console().print()
        say(f"Standings over all games of {name}", "bold")
        console().print(listing)


def _page_has_game(port: int, game: str) -> bool:
    """Whether a page already runs on this machine's port, over the same store."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=5)) as connection:
        try:
            connection.request("GET", f"/api/v1/games/{game}")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False


def batch(
    folder: Annotated[
        Path,
        typer.Argument(
            help="Photos at GAME/ROUND/PLAYER.jpg, one game, one round, a zip, or a manifest CSV."
        ),
    ],
    rules: Annotated[
        str, typer.Option(help="A preset or rules file, or one for each deck, as in skyjo,cabo.")
    ],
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
    whole_table: WholeTable = False,
    pause: Annotated[
        int,
        typer.Option(
            min=1,
            max=1_000_000,
            metavar="MINUTES",
            help="A longer pause in a camera roll ends a game.",
        ),
    ] = 90,
    team: Teams = None,
) -> None:
    """Score a folder of stored photos."""
    from cardtally.batch.archives import unpacked
    from cardtally.batch.run import Batch, run_batch

    first, *others = rules.split(",")
    chosen = (named_rules(first, parse_options(option)), *(named_rules(n, {}) for n in others))
    if len({each.deck for each in chosen}) < len(chosen):
        raise InputError("--rules takes one preset for each deck; name the others in games.csv")
    deck = own_decks().get(taught) if taught else None
    if deck and all(deck.deck != each.deck.art for each in chosen):
        own_decks().printing_of(chosen[0].deck.art, deck.name)  # refuses it
    if folder.is_file() and folder.suffix.lower() == ".zip":
        folder = unpacked(folder, home() / "cache" / "unpacked")
    elif folder.is_file():
        if manifest or folder.suffix.lower() not in (".csv", ".tsv", ".txt"):
            raise InputError(f"{folder} is not a folder, a zip or a manifest")
        folder, manifest = folder.parent, folder
    job = Batch(
        folder,
        chosen,
        out,
        manifest,
        parse_players(players.split(",")) if players is not None else (),
        deck,
        play_on,
        workers,
        scheduler,
        whole_table,
        timedelta(minutes=pause),
        review,
        parse_team_options(team),
    )
    results = run_batch(job, _progress)
    for name, cause in results.skips.items():
        say(f"Skipped {name}: {cause}", errors=True)
    for outcome in results.outcomes:
        if as_json:
            print_json(outcome.to_json())
        else:
            _describe(outcome)
    if not as_json and len(results.outcomes) > 1:
        _print_standings(results)
    if out:
        say(
            f"The report is {out / 'report.html'}; corrections go in {out / 'corrections.csv'}",
            errors=True,
        )
    if review:
        say(f"Games opened in the page: {len(results.opened)}", errors=True)
        if results.opened and _page_has_game(port, results.opened[0]):
            say(f"They are in the page that runs at http://127.0.0.1:{port}/", "bold", errors=True)
        else:
            serve(port=port)
    raise typer.Exit(1 if any(outcome.errors for outcome in results.outcomes) else 0)
