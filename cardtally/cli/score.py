"""`cardtally score`, `cardtally sample` and `cardtally rules`."""

import json
import os
import re
import zipfile
from pathlib import Path
from typing import Annotated, Any

import typer

from cardtally.cli.common import (
    Json,
    Options,
    Taught,
    Teams,
    console,
    parse_options,
    parse_team_options,
    print_json,
    print_standings,
    say,
    table,
)
from cardtally.errors import InputError, within
from cardtally.files.rules import named_rules
from cardtally.files.text import load_json, read_bytes
from cardtally.labels import name_key, shown
from cardtally.public import score_game
from cardtally.scoring.games import GameScore
from cardtally.scoring.presets import PRESETS
from cardtally.scoring.rules import Rules
from cardtally.scoring.typed import parse_cards, typed_hand

_COUNTS = {count.name for rules in PRESETS.values() for count in rules.hand.counts}
_PARTS = "|".join(("table", "hand", "dead_pile", *sorted(_COUNTS))).replace("_", "[_-]")
_HAND = re.compile(rf"(.+?)(?:\.({_PARTS})\d*)?=(.*)", re.DOTALL | re.IGNORECASE)
_SAMPLE = Path(__file__).parents[1] / "sample" / "game.json"


def _is_photo(text: str) -> bool:
    return bool(re.search(r"\.[A-Za-z]\w{1,4}$", text)) or os.path.isfile(text)


def _add_to_hand(hand: dict[str, Any], part: str, text: str, rules: Rules) -> None:
    side = rules.hand.melds
    if part in _COUNTS:
        hand[part] = {"yes": 1, "no": 0}.get(text.lower(), text)
        return
    if number := re.fullmatch("(sum|points):(.*)", text, re.IGNORECASE | re.DOTALL):
        if part:
            raise InputError("a sum is the side's whole round score; give it as NAME=sum:30")
        fields: dict[str, Any] = {number[1]: number[2]}
    elif part == "dead_pile" or text.lower() in ("kamikaze", "absent"):
        fields = {"dead_pile": text} if part else {text: True}
    elif _is_photo(text):
        key = f"{part or 'table'}_photos"
        fields = (
            {key: [*hand.pop(key, []), os.path.expanduser(text)]}
            if side
            else {"photo": os.path.expanduser(text)}
        )
    elif not text.strip():
        raise InputError("the hand is blank; for a hand with no cards write none")
    else:
        groups = [] if text.lower() == "none" else parse_cards(text, rules.deck)
        melded = side and part != "hand"
        typed = typed_hand(groups, rules, "hand" if side and not melded else "table")
        fields = {"groups": typed.groups} if melded or typed.groups else {"cards": typed.cards}
    if hand.keys() & fields.keys() or (hand.keys() - _COUNTS and not side):
        raise InputError("the hand is given twice")
    hand |= fields


def _one_round(
    hands: list[str],
    name: str,
    caller: str | None,
    options: dict[str, Any],
    table: str | None,
    doubled: bool,
) -> dict[str, Any]:
    """With a `table` photo, a name alone is a seat at it."""
    rules = named_rules(name, options)
    typed: dict[str, dict[str, Any]] = {}
    players: list[str] = []
    for argument in hands:
        if table and "=" not in argument:
            if argument not in typed:
                players.append(argument)
            continue
        if not (match := _HAND.fullmatch(argument)):
            raise InputError(
                f"a hand is NAME=PHOTO, NAME=3,4,5 or NAME=sum:18, not {shown(argument)}"
            )
        if match[1] not in players:
            players.append(match[1])
        with within(match[1]):
            if match[1].lower().endswith(".caller"):
                raise InputError("name the caller with --caller")
            _add_to_hand(
                typed.setdefault(match[1], {}),
                (match[2] or "").lower().replace("-", "_"),
                match[3],
                rules,
            )
    if caller and rules.hand.out_is_empty and name_key(caller) not in map(name_key, players):
        players.append(caller)
    return {
        "rules": rules.name,
        "rules_name": rules.saved_as,
        "options": rules.settings(),
        "players": players,
        "rounds": [{"caller": caller, "hands": typed, "table": table, "doubled": doubled}],
    }


def _game_file(path: Path) -> Any:
    if path.suffix.lower() == ".zip" and zipfile.is_zipfile(path):
        raise InputError(
            "a zip is no game file; restore a backup in the app and export the game from there, "
            "or give a zip of photos to cardtally batch"
        )
    return load_json(read_bytes(path))


def _print(scored: GameScore, as_json: bool) -> None:
    if as_json:
        print_json(scored.to_json())
        return
    rounds = table("Round", "Player", "Points", "Why", numbers=["Round", "Points"])
    for number, played in enumerate(scored.rounds, 1):
        for place, (name, points) in enumerate(played.points.items()):
            caller = " (caller)" if name == played.caller else ""
            rounds.add_row(
                "" if place else str(number),
                name + caller,
                "?" if points is None else str(points),
                played.why[name],
            )
    console().print(rounds, "")
    print_standings(scored)


def score(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="GAME.json | NAME=HAND...",
            help="A hand is a photo, cards (3,4,5), groups (5,5,5/1,2,3), sum:18, "
            "points:13, none, kamikaze or absent. "
            "With melds, give NAME.table= and NAME.hand=, and in Buraco NAME.dead_pile=.",
        ),
    ],
    rules: Annotated[
        str | None, typer.Option(help="A preset or a rules file, for one round given as arguments.")
    ] = None,
    caller: Annotated[str | None, typer.Option(help="Who called, finished or went out.")] = None,
    option: Options = None,
    as_json: Json = False,
    taught: Taught = None,
    starter: Annotated[
        str | None, typer.Option(help="Who started; in Buraco that wins a tie.")
    ] = None,
    table_photo: Annotated[
        str | None,
        typer.Option(
            "--table",
            metavar="PHOTO",
            help="One photo of every hand. Give the names clockwise, from the hand nearest to you.",
        ),
    ] = None,
    doubled: Annotated[bool, typer.Option("--doubled", help="The round counts twice.")] = False,
    team: Teams = None,
) -> None:
    """Score a game file, or one round given as arguments."""
    path = Path(inputs[0])
    if rules is None and (len(inputs) > 1 or ("=" in inputs[0] and not os.path.exists(path))):
        raise InputError("give one game file, or --rules and a NAME=HAND for each player")
    if (rules is None or path.suffix.lower() == ".json") and (
        rules or caller or option or starter or table_photo or doubled or team
    ):
        raise InputError(
            "a game file names its own rules, callers and options; leave out those flags"
        )
    if rules:
        game = _one_round(inputs, rules, caller, parse_options(option), table_photo, doubled)
        game |= {"starter": starter, "teams": parse_team_options(team)}
        scored = score_game(game, photos=Path(), taught=taught)
    else:
        with within(path):
            scored = score_game(_game_file(path), photos=path.parent, taught=taught)
    _print(scored, as_json)


def sample(as_json: Json = False) -> None:
    """Score the bundled round of Cambio from its three pictures."""
    say(f"Scoring {_SAMPLE}", errors=True)
    score([str(_SAMPLE)], as_json=as_json)


def rules(
    name: Annotated[str | None, typer.Argument(help="One preset, or a rules file.")] = None,
    as_json: Json = False,
) -> None:
    """List the presets and their settings."""
    presets = [named_rules(name, {})] if name else list(PRESETS.values())
    if as_json:
        print_json([preset.to_json() for preset in presets])
        return
    for preset in presets:
        say(
            f"{preset.name}: {preset.saved_as or preset.title}, {preset.deck.name or 'no'} deck",
            "bold",
        )
        settings = table("  Option", "Value", "Meaning")
        for option, about in preset.described().items():
            value = preset.settings()[option]
            text = (
                " ".join(f"{k}={v}" for k, v in value.items())
                if about.kind == "values"
                else json.dumps(value).strip('"')
            )
            choices = f" ({', '.join(about.choices)})" if about.choices else ""
            settings.add_row(f"  {option}", text, about.meaning + choices)
        console().print(settings, "")
