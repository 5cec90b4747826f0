"""`cardtally read`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from cardtally.cli.common import (
    Deck,
    Json,
    Options,
    Taught,
    WholeTable,
    parse_options,
    print_json,
    say,
)
from cardtally.errors import InputError, PhotoError
from cardtally.files.rules import named_rules
from cardtally.files.saving import write_atomically
from cardtally.hands import Readings, format_cards, own_reading, score_one
from cardtally.public import own_decks, own_library
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Reading


def _with_values(reading: Reading, rules: Rules | None) -> dict[str, Any]:
    line = reading.to_json()
    for number, hand in enumerate(line.get("hands", [line]) if rules else ()):
        own = own_reading(reading, number) if reading.hands else reading
        hand["score"] = rules and score_one(own, rules, Readings()).to_json()
    return line


def _describe(name: str, reading: Reading, rules: Rules | None) -> None:
    grouped = any(len(group) > 1 for group in reading.groups)
    cards = format_cards(reading if grouped else replace(reading, groups=()))
    if reading.hands:
        for number in range(len(reading.hands)):
            _describe(f"{name}, hand {number + 1}", own_reading(reading, number), rules)
    else:
        say(f"{name}: {cards or 'no cards'}", "bold")
        if rules:
            say(f"  {score_one(reading, rules, Readings()).why}")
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
    deck: Deck = None,
    as_json: Json = False,
    annotate: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save each photo here with its reading drawn on it."),
    ] = None,
    taught: Taught = None,
    table: WholeTable = False,
    rules: Annotated[
        str | None, typer.Option(help="A preset or a rules file, to give each hand's value too.")
    ] = None,
    option: Options = None,
) -> None:
    """Read the cards in photos. With no deck named, the photo tells it, and a table from a hand."""
    counted = named_rules(rules, parse_options(option)) if rules else None
    deck = deck or (counted and counted.deck.name) or None
    own_decks().resolve(deck, taught)  # a deck that is missing is no photo's fault
    from cardtally.vision.native.annotate import annotate as draw
    from cardtally.vision.native.photos import PhotoFile, to_jpeg

    library, failed = own_library(), False
    targets = _targets(photos, annotate) if annotate else []
    for place, name in enumerate(photos):
        try:
            with PhotoFile.at(Path(name)) as photo:
                reading = library.read(photo, deck, taught, table or None)
                if annotate:
                    write_atomically(targets[place], [to_jpeg(draw(photo.image(1400), reading))])
        except PhotoError as error:
            failed = True
            print_json({"photo": name, "error": str(error)}) if as_json else say(
                f"{name}: {error}", "red", errors=True
            )
        else:
            print_json({"photo": name} | _with_values(reading, counted)) if as_json else _describe(
                name, reading, counted
            )
    raise typer.Exit(int(failed))
