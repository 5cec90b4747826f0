"""`cardtally read`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from cardtally.cli.common import Deck, Json, Taught, WholeTable, print_json, say
from cardtally.errors import InputError, PhotoError
from cardtally.files.saving import write_atomically
from cardtally.hands import format_cards, own_reading
from cardtally.labels import check_deck
from cardtally.public import shared_networks, taught_memory
from cardtally.vision.reading import SURE, Reading


def _describe(name: str, reading: Reading) -> None:
    grouped = any(len(group) > 1 for group in reading.groups)
    cards = format_cards(reading if grouped else replace(reading, groups=()))
    if reading.hands:
        for number in range(len(reading.hands)):
            _describe(f"{name}, hand {number + 1}", own_reading(reading, number))
    else:
        say(f"{name}: {cards or 'no cards'}", "bold")
        for card in reading.cards:
            if card.confidence < SURE and card.alternatives:
                say(f"  {card.label} may be {' or '.join(card.alternatives[:2])}", "yellow")
    if reading.ignored:
        say(f"  left out: {' '.join(card.label for card in reading.ignored)}")
    if reading.needs_review and not reading.hands:
        say(f"  needs review: {'; '.join(map(str, reading.warnings))}", "yellow")


def _targets(photos: list[str], folder: Path) -> list[Path]:
    """A file for each annotated photo, none of them an input and no two the same."""
    taken, targets = {Path(name).resolve() for name in photos}, []
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--annotate {folder} is not a folder")
    for name in photos:
        stem, number = Path(name).stem, 1
        while (
            target := folder / f"{stem}.annotated{f'-{number}' * (number > 1)}.jpg"
        ).resolve() in taken:
            number += 1
        taken.add(target.resolve())
        targets.append(target)
    return targets


def read(
    photos: Annotated[list[str], typer.Argument(metavar="PHOTO...")],
    deck: Deck,
    as_json: Json = False,
    annotate: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save each photo here with its reading drawn on it."),
    ] = None,
    taught: Taught = None,
    table: WholeTable = False,
) -> None:
    """Read the cards in photos."""
    deck = check_deck(deck)
    from cardtally.vision import pipeline
    from cardtally.vision.native.annotate import annotate as draw
    from cardtally.vision.native.photos import PhotoFile, to_jpeg

    memory, failed = taught_memory(taught, deck), False
    targets = _targets(photos, annotate) if annotate else []
    for place, name in enumerate(photos):
        try:
            with PhotoFile.at(Path(name)) as photo:
                reading = pipeline.read(shared_networks(), photo, deck, memory, table)
                if annotate:
                    write_atomically(targets[place], [to_jpeg(draw(photo.image(1400), reading))])
        except PhotoError as error:
            failed = True
            print_json({"photo": name, "error": str(error)}) if as_json else say(
                f"{name}: {error}", "red", errors=True
            )
        else:
            print_json({"photo": name} | reading.to_json()) if as_json else _describe(name, reading)
    raise typer.Exit(int(failed))
