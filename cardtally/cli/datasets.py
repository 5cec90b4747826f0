"""`cardtally evaluate` and `cardtally dataset`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from cardtally.cli.common import Json, Taught, WholeTable, console, print_json, say, table
from cardtally.deck import DECKS, built_in
from cardtally.errors import InputError, PhotoError
from cardtally.files.saving import write_atomically
from cardtally.labels import name_key
from cardtally.machine import cores, home
from cardtally.public import own_library

app = typer.Typer(help="Make labelled sets of photos.", no_args_is_help=True)
Data = Annotated[
    list[Path] | None,
    typer.Option(
        "--data",
        metavar="DIR",
        help="A folder with faces/DECK/PRINTING/ and backgrounds/. May be repeated.",
    ),
]
_FIGURES = {
    "exact_tables": "Exact tables",
    "exact_hands": "Exact hands",
    "cards_right": "Cards right",
    "wrong_unflagged": "Wrong and not flagged",
    "right_flagged": "Right but flagged",
    "groups_right": "Groups right",
}


def evaluate(
    folder: Annotated[Path, typer.Argument(help="Photos and their labels.jsonl.")],
    deck: Annotated[
        str | None, typer.Option(help="Read every photo as this deck, whatever its label says.")
    ] = None,
    failures: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw the wrong hands here.")
    ] = None,
    models: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Measure these ONNX files, not the shipped ones."),
    ] = None,
    taught: Taught = None,
    as_json: Json = False,
    whole_table: WholeTable = False,
) -> None:
    """Measure the reader on a labelled set."""
    from cardtally.datasets.evaluation import (
        Comparison,
        TableComparison,
        summarise,
        summarise_tables,
    )
    from cardtally.datasets.labelled import load_set
    from cardtally.models.network import SHIPPED
    from cardtally.models.runtime import load_networks
    from cardtally.vision.native.annotate import annotate
    from cardtally.vision.native.photos import PhotoFile, to_jpeg

    library, errors = own_library(load_networks(min(cores(), 4), models or SHIPPED)), []
    compared: list[Any] = []
    for truth in (truth for truth in load_set(folder) if truth.hands or not whole_table):
        # A foreign deck is read as each of ours.
        for name in (
            [name_key(deck)]
            if deck
            else [truth.deck]
            if truth.deck in DECKS or library.store.find(truth.deck)
            else [name for name, each in DECKS.items() if not each.read_as]
        ):
            try:
                with PhotoFile.at(truth.photo) as photo:
                    reading = library.read(photo, name, taught, whole_table)
                    compared.append(
                        TableComparison(truth, reading)
                        if whole_table
                        else Comparison.of(truth, name, reading)
                    )
                    if failures and not compared[-1].exact:
                        picture = annotate(photo.image(1400), reading, caption=compared[-1].fault)
                        write_atomically(
                            failures / f"{truth.photo.stem}.{name}.jpg", [to_jpeg(picture)]
                        )
            except PhotoError as error:
                errors.append(f"{truth.photo.name}: {error}")
                say(errors[-1], "red", errors=True)
    figures = summarise_tables(compared) if whole_table else summarise(compared)
    wrong = [each for each in compared if not each.exact]
    if as_json:
        listed = [
            {"photo": o.truth.photo.name, "fault": o.fault, "needs_review": o.reading.needs_review}
            for o in wrong
        ]
        print_json(figures | {"failures": listed, "errors": errors})
    else:
        for outcome in wrong:
            say(
                f"{outcome.truth.photo.name}: {outcome.fault}",
                None if outcome.reading.needs_review else "red",
            )
        summary = table("Figure", "Count", "Share", numbers=["Count", "Share"])
        for key, (count, whole) in figures.items():
            if whole:
                summary.add_row(_FIGURES[key], f"{count}/{whole}", f"{count / whole:.1%}")
        console().print(summary)
    raise typer.Exit(int(bool(errors)))


def _check_new(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} is not an empty folder; name a new one")


@app.command()
def generate(
    out: Path,
    deck: Annotated[str, typer.Option(help="standard, skyjo, cabo or uno.")],
    count: Annotated[int, typer.Option(min=1, max=1_000_000)] = 20,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    layout: Annotated[
        list[str] | None,
        typer.Option(
            help="single, row, grid, scatter, fan, melds, table, columns, crossed, pair, stairs, "
            "splay, ribbon, heap, backs, piles, whole_table; or as seen from a chair, "
            "seat_row, seat_fan, seat_melds, seat_sets, seat_ten or seat_lines."
        ),
    ] = None,
    size: Annotated[
        int, typer.Option(min=128, max=6000, help="The longer side, in pixels.")
    ] = 1600,
    harshness: Annotated[
        float, typer.Option(min=0, max=1, help="From good photos to the worst in training.")
    ] = 0.5,
    data: Data = None,
    faces: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Use only this deck: pictures named by label."),
    ] = None,
    yolo: Annotated[
        bool, typer.Option("--yolo", help="Also write YOLO boxes and data.yaml.")
    ] = False,
) -> None:
    """Compose labelled scenes. The same seed and art give the same set."""
    from cardtally.datasets.sets import Recipe, write_set

    _check_new(out)
    write_set(
        Recipe(built_in(deck).name, tuple(layout or ()), size, harshness, tuple(data or ()), faces),
        out,
        count,
        seed,
        yolo,
    )
    say(f"Wrote {count} scenes to {out}")


@app.command()
def export(out: Path) -> None:
    """Write the photos of confirmed rounds, with their reviewed cards, as a labelled set."""
    from cardtally.datasets.labelled import write_labels
    from cardtally.games.database import Database
    from cardtally.games.transfer import reviewed_photos
    from cardtally.games.views import Sheet

    _check_new(out)
    lines = []
    with closing(Database(home())) as database:
        with database.transaction() as records:
            games = records.revisions()
        for game in games:
            with database.transaction() as records:
                for key, jpeg, line in reviewed_photos(records, Sheet.load(records, game)):
                    write_atomically(out / f"{key}.jpg", [jpeg])
                    lines.append({"photo": f"{key}.jpg"} | line)
    if not lines:
        raise InputError("no confirmed round has a photo yet")
    write_labels(out, lines)
    say(f"Wrote {len(lines)} photos to {out}")
