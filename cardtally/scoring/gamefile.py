"""Check a game file's content and turn it into a game."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cardtally.errors import InputError, within
from cardtally.labels import LONGEST_NAME, is_name, name_key, shown, whole_number
from cardtally.notes import note
from cardtally.scoring.fields import fields_of, list_of, parse_points, switch
from cardtally.scoring.games import Game
from cardtally.scoring.handfile import Sources, hand_to_json, parse_hand
from cardtally.scoring.hands import Hand, Round
from cardtally.scoring.presets import rules_for

VERSION = 1
MOST_PLAYERS, MOST_ROUNDS = 24, 1000
GAME_KEYS = (
    *("version", "name", "created", "rules", "rules_name", "options", "players", "start"),
    *("starter", "rounds", "later_rounds", "play_on", "ended", "link"),
)
ROUND_KEYS = ("caller", "hands", "table", "seats", "dead_pile_gone", "doubled")


def parse_players(typed: object) -> tuple[str, ...]:
    players: dict[str, str] = {}
    for name in list_of(typed, "players", MOST_PLAYERS):
        if not isinstance(name, str) or not name_key(name):
            raise InputError(f"{note('no_name')}, not {shown(name)}", note("no_name"))
        if not is_name(name):
            cause = note("bad_name", most=LONGEST_NAME)
            raise InputError(f"{shown(name)}: {cause}", cause)
        if name_key(name) in players:
            raise InputError(note("same_name", name=name))
        players[name_key(name)] = name.strip()
    if not players:
        raise InputError("a game needs players")
    return tuple(players.values())


def find_player(typed: object, players: Sequence[str], role: str) -> str:
    for name in players:
        if isinstance(typed, str) and name_key(typed) == name_key(name):
            return name
    raise InputError(f"{role} {shown(typed)} is not one of the players ({', '.join(players)})")


def parse_seats(typed: object, players: Sequence[str]) -> list[str | None]:
    """Whose each hand of a table photo is, clockwise. None dismisses a hand."""
    seats = [
        None if name is None else find_player(name, players, "the seat of")
        for name in list_of(typed, "seats", 2 * MOST_PLAYERS)
    ]
    if twice := [name for name in players if seats.count(name) > 1]:
        raise InputError(f"seats names {twice[0]} twice")
    return seats


def _round(data: object, game: Game, sources: Sources) -> Round:
    fields, players, rules = fields_of(data, "a round", ROUND_KEYS), game.players, game.rules
    caller = find_player(fields["caller"], players, "the caller") if "caller" in fields else None
    typed_hands = fields.get("hands", {} if "table" in fields else None)
    if not isinstance(typed_hands, Mapping):
        raise InputError("hands must be an object with a hand for each player")
    hands: dict[str, Hand] = {}
    for typed, hand in typed_hands.items():
        name = find_player(typed, players, "the hand of")
        with within(name):
            if name in hands:
                raise InputError("the hand is given twice")
            hands[name] = parse_hand({} if hand is None else hand, rules, name == caller, sources)
    out = {caller: Hand()} if caller and rules.hand.out_is_empty else {}
    if "table" in fields:
        seated = [n for n in players if n not in out and not hands.get(n, Hand()).absent]
        seats = parse_seats(fields.get("seats", seated), players)
        said, gone = "seats" in fields, caller if out else None
        hands = sources.table(fields["table"], rules, seats, gone, said) | hands
    elif "seats" in fields:
        raise InputError("seats says whose the hands in a table photo are; give table too")
    if len(hands) == len(players) and all(hand.absent for hand in hands.values()):
        raise InputError(note("all_absent"))
    if (doubled := switch(fields, "doubled")) and not rules.hand.doubling:
        raise InputError(note("no_doubling"))
    return Round(out | hands, caller, switch(fields, "dead_pile_gone"), doubled)


def _start(typed: object, players: Sequence[str]) -> dict[str, int]:
    if not isinstance(typed, Mapping):
        raise InputError(f"start must be an object of players and totals, not {shown(typed)}")
    return {
        find_player(name, players, "the start of"): parse_points(total, f"the start of {name}")
        for name, total in typed.items()
    }


def parse_setup(data: object) -> Game:
    """All of a game file but its rounds."""
    fields = fields_of(data, "a game", GAME_KEYS)
    if whole_number(fields.get("version", VERSION)) != VERSION:
        raise InputError(
            f"this game file has version {shown(fields['version'])}; this cardtally reads {VERSION}"
        )
    if not isinstance(fields.get("rules"), str):
        raise InputError('a game needs "rules", such as "cabo"')
    players = parse_players(fields.get("players", []))
    return Game(
        rules_for(fields["rules"], fields.get("options"), fields.get("rules_name")),
        players,
        starter=find_player(fields["starter"], players, "the starter")
        if "starter" in fields
        else None,
        play_on=switch(fields, "play_on"),
        ended=switch(fields, "ended"),
        start=_start(fields.get("start", {}), players),
    )


def parse_game(data: object, sources: Sources, with_later: bool = False) -> Game:
    """`with_later` appends the `later_rounds`, which were played after the end and do not count."""
    game, fields, rounds = parse_setup(data), fields_of(data, "a game", GAME_KEYS), []
    keys = ("rounds", "later_rounds")[: 1 + with_later]
    for number, played in enumerate(
        (r for key in keys for r in list_of(fields.get(key, []), key, MOST_ROUNDS)), 1
    ):
        with within(f"round {number}"):
            rounds.append(_round(played, game, sources))
    return replace(game, rounds=tuple(rounds))


def game_to_json(game: Game, counted: int) -> dict[str, Any]:
    """A game file with every setting spelt out. Rounds past the first `counted` are set aside."""
    rounds = [
        {
            "caller": played.caller,
            "hands": {name: hand_to_json(hand, game.rules) for name, hand in played.hands.items()},
        }
        | ({"dead_pile_gone": True} if played.dead_pile_gone else {})
        | ({"doubled": True} if played.doubled else {})
        for played in game.rounds
    ]
    optional = {
        "rules_name": game.rules.saved_as,
        "start": dict(game.start),
        "starter": game.starter,
        "play_on": game.play_on,
        "ended": game.ended,
        "later_rounds": rounds[counted:],
    }
    return {
        "version": VERSION,
        "rules": game.rules.name,
        "options": game.rules.settings(),
        "players": list(game.players),
        "rounds": rounds[:counted],
    } | {key: value for key, value in optional.items() if value}
