"""Options and output that the commands share."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from cardtally.errors import InputError
from cardtally.files.text import load_json
from cardtally.labels import name_key, shown
from cardtally.scoring.games import GameScore

Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Deck = Annotated[
    str | None,
    typer.Option("--deck", help="standard, skyjo, skyjo-action, cabo, uno, or your own."),
]
Taught = Annotated[
    str | None, typer.Option("--taught", metavar="NAME", help="Read with a taught deck.")
]
WholeTable = Annotated[
    bool, typer.Option("--table", help="Each photo shows the whole table, with every hand.")
]
Options = Annotated[
    list[str] | None,
    typer.Option(
        "--option", "-o", metavar="NAME=VALUE", help="A house rule; `cardtally rules` lists them."
    ),
]
Teams = Annotated[
    list[str] | None,
    typer.Option("--team", metavar="NAME=A,B", help="The people behind a player. May be repeated."),
]


def console(errors: bool = False) -> Console:
    """Prints names as they are: nothing in them is taken for markup."""
    return Console(stderr=errors, markup=False, emoji=False, highlight=False)


def say(text: object, style: str | None = None, errors: bool = False) -> None:
    printable = "".join(
        c if c.isprintable() else "\ufffd" for c in " ".join(str(text).splitlines())
    )
    console(errors).print(printable, style=style, soft_wrap=True)


def print_json(data: object) -> None:
    print(json.dumps(data), flush=True)


def parse_options(typed: Sequence[str] | None) -> dict[str, Any]:
    options = {}
    for option in typed or ():
        name, equals, value = option.partition("=")
        if not equals:
            raise InputError(f"an option is NAME=VALUE, such as penalty=5, not {shown(option)}")
        options[name] = (
            load_json(value.encode(errors="replace")) if value.startswith("{") else value
        )
    return options


def parse_team_options(typed: Sequence[str] | None) -> dict[str, tuple[str, ...]]:
    teams: dict[str, tuple[str, ...]] = {}
    for team in typed or ():
        name, equals, people = team.partition("=")
        if not equals:
            raise InputError(f"a team is NAME=A,B, such as We=Ana,Ben, not {shown(team)}")
        if name_key(name) in map(name_key, teams):
            raise InputError(f"--team names {shown(name)} twice")
        teams[name] = tuple(people.split(","))
    return teams


def table(*columns: str, numbers: Sequence[str] = ()) -> Table:
    made = Table(box=None, pad_edge=False)
    for column in columns:
        made.add_column(column, justify="right" if column in numbers else "left", overflow="fold")
    return made


def print_standings(scored: GameScore) -> None:
    standings = table("Player", "Total", "", numbers=["Total"])
    for name in scored.standings:
        standings.add_row(name, str(scored.totals[name]), "wins" if name in scored.winners else "")
    if any(played.counted for played in scored.rounds):
        console().print(standings)
    if scored.tie and scored.tie not in scored.warnings:
        say(
            f"The winner: {scored.tie}."
            if scored.tie.code == "winner_named"
            else f"A tie: {scored.tie}."
        )
    for warning in scored.warnings:
        say(f"Warning: {warning}", "yellow")
    if scored.needs_review:
        say("This score needs review.", "bold yellow")
    elif not scored.finished:
        say("The game goes on.")
