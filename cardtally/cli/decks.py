"""`cardtally teach` and `cardtally decks`."""

import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from cardtally.cli.common import Json, console, print_json, say, table
from cardtally.decks.archive import MOST_BYTES, TaughtDeck, pack
from cardtally.errors import InputError, within
from cardtally.files.saving import write_atomically
from cardtally.files.text import read_bytes
from cardtally.public import own_decks, teach_deck

app = typer.Typer(help="List and manage taught decks.")


def _summary(taught: TaughtDeck) -> dict[str, object]:
    corrections = sum(example.corrected for example in taught.examples)
    return {
        "name": taught.name,
        "deck": taught.deck,
        "examples": len(taught.examples),
        "corrections": corrections,
    }


def _say_what_it_lacks(taught: TaughtDeck) -> None:
    if taught.missing:
        say(f"It has no picture of: {' '.join(taught.missing)}")
    if taught.lacks:
        say(
            "Each hand will need review, since an untaught card may look like a taught one. "
            f"If there are no other cards, run: cardtally decks whole {shlex.quote(taught.name)}"
        )


@contextmanager
def _progress_bar() -> Iterator[Callable[[float], None]]:
    from rich.progress import Progress

    errors = console(errors=True)
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("Learning what tells the cards apart", total=None)
        yield lambda share: bar.update(task, total=1, completed=share)


def teach(
    folder: Annotated[
        Path, typer.Argument(help="One picture per card, named by its label: 7.jpg, BACK.jpg.")
    ],
    name: Annotated[str, typer.Option(help="What to call it. Teaching a name again adds to it.")],
    deck: Annotated[
        str | None,
        typer.Option(help="The built-in deck whose labels it has. Without one, they are its own."),
    ] = None,
    whole: Annotated[
        bool, typer.Option("--whole", help="The deck has no other cards, so trust its readings.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Teach a deck from pictures of its cards."""
    with _progress_bar() as progress:
        doubts = teach_deck(folder, name, deck, whole=whole, progress=progress).doubts
    for label, cause in doubts.items():
        say(f"Check the picture of {label}: {cause}", "yellow", errors=True)
    taught = own_decks().get(name)
    at_a_terminal = sys.stdin.isatty() and sys.stdout.isatty() and not as_json
    question = f"Do these {len(taught.examples)} pictures show every kind of card?"
    if taught.lacks and at_a_terminal and typer.confirm(question):
        taught = own_decks().call_whole(name, True)
    if as_json:
        return print_json(_summary(taught))
    flag = "--taught" if deck else "--deck"
    say(f"{taught.name} has {len(taught.examples)} examples. Use it with {flag}.")
    _say_what_it_lacks(taught)
    return None


@app.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        list_decks(as_json)


@app.command("list")
def list_decks(as_json: Json = False) -> None:
    """List the taught decks."""
    decks = [_summary(taught) for taught in own_decks().decks()]
    listing = table("Name", "Deck", "Examples", "Corrections", numbers=["Examples", "Corrections"])
    for summary in decks:
        listing.add_row(*("its own" if cell is None else str(cell) for cell in summary.values()))
    print_json(decks) if as_json else console().print(
        listing if decks else "No deck has been taught."
    )


@app.command("export")
def export_deck(name: str, file: Path) -> None:
    """Save a deck and its examples as one file."""
    if file.exists():
        raise InputError(f"{file} exists; name a new file")
    write_atomically(file, [pack(own_decks().get(name))])
    say(f"Saved {file}")


@app.command("import")
def import_deck(
    file: Path, name: Annotated[str | None, typer.Option(help="A new name for it.")] = None
) -> None:
    """Bring in an exported deck."""
    with within(file):
        say(f"Imported {own_decks().bring_in(read_bytes(file, MOST_BYTES), name).name}")


@app.command("delete")
def delete_deck(name: str) -> None:
    """Delete a deck and its examples."""
    own_decks().delete(name)
    say(f"Deleted {name}")


@app.command("whole")
def call_whole(
    name: str, no: Annotated[bool, typer.Option("--no", help="Take that back.")] = False
) -> None:
    """Say that a deck has a picture of every card, so that its readings are trusted."""
    taught = own_decks().call_whole(name, not no)
    say(f"{taught.name} is {'not ' if taught.lacks else ''}whole")


@app.command("undo")
def undo(name: str) -> None:
    """Forget the latest correction that a deck learnt."""
    store = own_decks()
    corrections = [example for example in store.get(name).examples if example.corrected]
    if not corrections:
        raise InputError(f"{name} has learnt no correction")
    store.forget(name, [corrections[-1].id])
    say(f"Forgot the correction to {corrections[-1].label}")
