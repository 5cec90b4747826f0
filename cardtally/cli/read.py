"""`cardtally read`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cardtally.checking.sources import Readings, score_one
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
from cardtally.public import own_decks, own_library
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Reading


def with_values(reading: Reading, rules: Rules | None) -> dict[str, Any]:
    line = reading.to_json()
    if rules:
        for hand, alone in zip(line.get("hands", [line]), reading.each_hand(), strict=True):
            hand["score"] = score_one(alone, rules, Readings()).to_json()
    return line


def _listed(hand: Reading) -> str:
    if all(len(group) == 1 for group in hand.groups):
        return " ".join(hand.labels)
    groups = [" ".join(hand.labels[place] for place in group) for group in hand.groups]
    return " | ".join(groups) if len(groups) > 1 else f"{groups[0]} |"


def _describe_hand(name: str, hand: Reading, rules: Rules | None) -> None:
    """With rules, only what could change the points needs review."""
    say(f"{name}: {_listed(hand) or 'no cards'}", "bold")
    warnings = hand.warnings
    if rules:
        scored = score_one(hand, rules, Readings())
        warnings = tuple(each.bare for each in scored.warnings if scored.needs_review)
        say(f"  {scored.why}")
    for card in hand.cards if not rules else ():
        if card.confidence < SURE and card.alternatives:
            say(f"  {card.label} may be {' or '.join(card.alternatives[:2])}", "yellow")
    if warnings:
        say(f"  needs review: {'; '.join(map(str, warnings))}", "yellow")


def describe(name: str, reading: Reading, rules: Rules | None) -> None:
    if reading.hands:
        for number, hand in enumerate(reading.each_hand(), 1):
            _describe_hand(f"{name}, hand {number}", hand, rules)
    else:
        _describe_hand(name, (reading.each_hand() or [reading])[0], rules)
    scored = range(len(reading.cards)) if reading.hands else reading.own.cards
    if others := [c.label for place, c in enumerate(reading.all_cards) if place not in scored]:
        say(f"  left out: {' '.join(others)}")


def _targets(photos: list[str], folder: Path) -> list[Path]:
    """A file for each annotated photo, none of them an input and no two the same."""
    taken, targets = {Path(name).resolve() for name in photos}, []
    if folder.exists() and not folder.is_dir():
        raise InputError(f"--annotate {folder} is not a folder")
    for name in photos:
        stem, number = Path(name).stem, 1
        target = folder / f"{stem}.annotated.jpg"
        while target.resolve() in taken:
            number += 1
            target = folder / f"{stem}.annotated-{number}.jpg"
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
            if as_json:
                print_json({"photo": name, "error": str(error)})
            else:
                say(f"{name}: {error}", "red", errors=True)
            continue
        if as_json:
            print_json({"photo": name} | with_values(reading, counted))
        else:
            describe(name, reading, counted)
    raise typer.Exit(int(failed))
