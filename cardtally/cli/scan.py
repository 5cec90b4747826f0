"""`cardtally scan`."""

from pathlib import Path
from typing import Annotated

import typer

from cardtally import public
from cardtally.cli.common import Deck, Json, Options, Taught, parse_options, print_json, say
from cardtally.cli.read import describe, with_values
from cardtally.files.rules import named_rules


def scan(
    video: Path,
    deck: Deck = None,
    rules: Annotated[
        str | None, typer.Option(help="A preset or a rules file, to give each hand's value too.")
    ] = None,
    as_json: Json = False,
    taught: Taught = None,
    option: Options = None,
) -> None:
    """Read each hand that the viewfinder would take from a video file."""
    from cardtally.vision.native.videos import Video

    counted = named_rules(rules, parse_options(option)) if rules else None
    deck = deck or (counted and counted.deck.name) or None
    public.own_decks().resolve(deck, taught)
    clip, found = Video(video), False
    for number, reading in public.scan(clip.frames(), deck, taught=taught):
        frame, found = number * clip.step, True
        if as_json:
            print_json({"photo": str(video), "frame": frame} | with_values(reading, counted))
        else:
            describe(f"Frame {frame}", reading, counted)
    if not found:
        say("No hand lay still, sharp, face up and wholly in the picture.", errors=True)
