"""Check a game file's content and turn it into a game."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

from cardtally.errors import InputError, within
from cardtally.labels import name_key, parse_label, shown, whole_number
from cardtally.notes import Note, note
from cardtally.scoring.games import Game
from cardtally.scoring.hands import DeadPile, Hand, Round
from cardtally.scoring.presets import rules_for
from cardtally.scoring.rules import Rules

VERSION = 1
MOST_PLAYERS, MOST_ROUNDS, MOST_CARDS, LONGEST_NAME, LARGEST_SUM = 24, 1000, 150, 60, 100_000

PhotoHand = Callable[[str, Rules, bool], Hand]
"""Reads the photo of a name under some rules; the flag asks for its cards as groups."""

_GAME_KEYS = (
    "version",
    "name",
    "rules",
    "options",
    "players",
    "rounds",
    "later_rounds",
    "starter",
    "play_on",
    "ended",
)
_ROUND_KEYS = ("caller", "hands", "dead_pile_gone")
_HAND_KEYS = ("cards", "groups", "sum", "photo", "kamikaze")
_SIDE_KEYS = ("cards", "groups", "sum", "table_photos", "hand_photos", "dead_pile", "dirty")


def _fields(data: object, what: str, known: Sequence[str]) -> dict[str, Any]:
    """An object's fields by their plain names. A null field is an absent one."""
    if not isinstance(data, Mapping):
        raise InputError(f"{what} must be an object with {', '.join(known)}, not {shown(data)}")
    fields: dict[str, Any] = {}
    for key, value in data.items():
        name = name_key(str(key)).replace(" ", "_").replace("-", "_")
        if name not in known:
            raise InputError(f"{what} has no field {shown(key)}; it takes {', '.join(known)}")
        if name in fields:
            raise InputError(f"{what} gives {name} twice")
        fields[name] = value
    return {name: value for name, value in fields.items() if value is not None}


def _list(data: object, what: str, most: int) -> Sequence[Any]:
    if not isinstance(data, list | tuple):
        raise InputError(f"{what} must be a list, not {shown(data)}")
    if len(data) > most:
        raise InputError(f"{what} has {len(data)} entries; the limit is {most}")
    return data


def _switch(fields: Mapping[str, Any], name: str) -> bool:
    value = fields.get(name, False)
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {shown(value)}")
    return value


def parse_players(typed: object) -> tuple[str, ...]:
    players: dict[str, str] = {}
    for name in _list(typed, "players", MOST_PLAYERS):
        if not isinstance(name, str) or not name_key(name):
            raise InputError(f"a player needs a name, not {shown(name)}")
        if len(name) > LONGEST_NAME or any(
            unicodedata.category(c) in ("Cc", "Cs") for c in name.strip()
        ):
            raise InputError(
                f"{shown(name)}: a name is one line of at most {LONGEST_NAME} characters"
            )
        if name_key(name) in players:
            raise InputError(f"two players are called {name}")
        players[name_key(name)] = name.strip()
    if not players:
        raise InputError("a game needs players")
    return tuple(players.values())


def find_player(typed: object, players: Sequence[str], role: str) -> str:
    for name in players:
        if isinstance(typed, str) and name_key(typed) == name_key(name):
            return name
    raise InputError(f"{role} {shown(typed)} is not one of the players ({', '.join(players)})")


def parse_dead_pile(typed: object) -> DeadPile:
    choices: tuple[DeadPile, ...] = get_args(DeadPile)
    for choice in choices:
        if re.sub("[ _-]", "", name_key(str(typed))) == choice.replace("_", ""):
            return choice
    raise InputError(f"dead_pile must be used, unused or not_taken, not {shown(typed)}")


def _cards(data: object, rules: Rules) -> tuple[str, ...]:
    return tuple(parse_label(card, rules.deck) for card in _list(data, "cards", MOST_CARDS))


def _with_photos(
    hand: Hand, fields: Mapping[str, Any], rules: Rules, read: PhotoHand | None
) -> Hand:
    for key, grouped in (
        ("photo", rules.game == "skyjo"),
        ("table_photos", True),
        ("hand_photos", False),
    ):
        names = fields.get(key, [])
        for name in _list(
            [names] if isinstance(names, str) else names, key, 1 if key == "photo" else 20
        ):
            if read is None:
                raise InputError("photos cannot be named here; give cards or a sum")
            if not isinstance(name, str):
                raise InputError(f"{key} must name a file, not {shown(name)}")
            hand = hand.joined(read(name, rules, grouped))
    return hand


def _left_blank(sources: Sequence[str], went_out: bool) -> tuple[Note, ...]:
    """What a Buraco side left out is scored as nothing, but not silently."""
    parts = {"no_melds_given": {"groups", "table_photos"}}
    parts |= {} if went_out else {"no_cards_left_given": {"cards", "hand_photos"}}
    return tuple(note(code) for code, keys in parts.items() if keys.isdisjoint(sources))


def _hand(data: object, rules: Rules, went_out: bool, read: PhotoHand | None) -> Hand:
    side = rules.game == "buraco"
    fields = _fields(data, "a hand", _SIDE_KEYS if side else _HAND_KEYS)
    sources = [
        key
        for key in ("sum", "photo", "table_photos", "hand_photos", "groups", "cards")
        if key in fields
    ]
    kamikaze = _switch(fields, "kamikaze")
    if kamikaze and (
        rules.game != "cabo"
        or sources not in ([], ["sum"])
        or whole_number(fields.get("sum", 50)) != 50
    ):
        raise InputError("only a Cabo hand given as a sum of 50 can be marked as a kamikaze")
    if not sources and not kamikaze:
        raise InputError(
            f"the hand is missing; give {'groups and cards' if side else 'cards, a photo'} or a sum"
        )
    if len(sources) > 1 and sources[0] in ("sum", "photo"):
        raise InputError(f"a hand takes {sources[0]} or {sources[1]}, not both")
    if "sum" in fields or kamikaze:
        value = whole_number(fields.get("sum", 50))
        if value is None or abs(value) > LARGEST_SUM:
            raise InputError(
                f"sum must be a whole number within ±{LARGEST_SUM}, not {shown(fields['sum'])}"
            )
        return Hand(sum=value, kamikaze=kamikaze)
    if side and "dead_pile" not in fields:
        raise InputError(str(note("dead_pile_missing")))
    hand = Hand(
        cards=_cards(fields.get("cards", []), rules),
        groups=tuple(
            _cards(group, rules) for group in _list(fields.get("groups", []), "groups", 40)
        ),
        dead_pile=parse_dead_pile(fields["dead_pile"]) if side else None,
        doubts=_left_blank(sources, went_out) if side else (),
    )
    hand = _with_photos(hand, fields, rules, read)
    dirty = _list(fields.get("dirty", []), "dirty", 40)
    if hand.unread is None and any(
        type(place) is not int or not 0 <= place < len(hand.groups) for place in dirty
    ):
        raise InputError(f"dirty must list places in groups, counted from 0, not {shown(dirty)}")
    return replace(hand, dirty=frozenset(place for place in dirty if type(place) is int))


def _round(data: object, game: Game, read: PhotoHand | None) -> Round:
    fields = _fields(data, "a round", _ROUND_KEYS)
    caller = (
        find_player(fields["caller"], game.players, "the caller") if "caller" in fields else None
    )
    if not isinstance(fields.get("hands"), Mapping):
        raise InputError("hands must be an object with a hand for each player")
    hands: dict[str, Hand] = {}
    for typed, hand in fields["hands"].items():
        name = find_player(typed, game.players, "the hand of")
        with within(name):
            if name in hands:
                raise InputError("the hand is given twice")
            hands[name] = _hand({} if hand is None else hand, game.rules, name == caller, read)
    return Round(hands, caller, _switch(fields, "dead_pile_gone"))


def parse_game(data: object, read: PhotoHand | None = None, with_later: bool = False) -> Game:
    """Without `read`, a hand that names a photo is refused.

    `with_later` appends the `later_rounds`, which were played after the end and do not count.
    """
    fields = _fields(data, "a game", _GAME_KEYS)
    if fields.get("version", VERSION) != VERSION:
        raise InputError(
            f"this game file has version {shown(fields['version'])}; this cardtally reads {VERSION}"
        )
    if not isinstance(fields.get("rules"), str):
        raise InputError('a game needs "rules", such as "cabo"')
    if not isinstance(options := fields.get("options", {}), Mapping):
        raise InputError(f"options must be an object, not {shown(options)}")
    players = parse_players(fields.get("players", []))
    game = Game(
        rules_for(fields["rules"], options),
        players,
        starter=find_player(fields["starter"], players, "the starter")
        if "starter" in fields
        else None,
        play_on=_switch(fields, "play_on"),
        ended=_switch(fields, "ended"),
    )
    rounds = []
    keys = ("rounds", "later_rounds")[: 1 + with_later]
    for number, played in enumerate(
        (r for key in keys for r in _list(fields.get(key, []), key, MOST_ROUNDS)), 1
    ):
        with within(f"round {number}"):
            rounds.append(_round(played, game, read))
    return replace(game, rounds=tuple(rounds))


def hand_to_json(hand: Hand, rules: Rules) -> dict[str, Any]:
    if hand.sum is not None:
        return {"sum": hand.sum} | ({"kamikaze": True} if hand.kamikaze else {})
    data: dict[str, Any] = {"groups": [list(group) for group in hand.groups]} if hand.groups else {}
    if hand.cards or not data or rules.game == "buraco":
        data["cards"] = list(hand.cards)
    if rules.game == "buraco":
        data |= {"dead_pile": hand.dead_pile} | (
            {"dirty": sorted(hand.dirty)} if hand.dirty else {}
        )
    return data


def game_to_json(game: Game, counted: int) -> dict[str, Any]:
    """A game file with every setting spelt out. Rounds past the first `counted` are set aside."""
    rounds = [
        {
            "caller": played.caller,
            "hands": {name: hand_to_json(hand, game.rules) for name, hand in played.hands.items()},
        }
        | ({"dead_pile_gone": True} if played.dead_pile_gone else {})
        for played in game.rounds
    ]
    optional = {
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
