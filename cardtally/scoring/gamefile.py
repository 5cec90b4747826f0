"""Check a game file's content and turn it into a game."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn, Protocol, get_args

from cardtally.errors import InputError, within
from cardtally.labels import UNREAD, name_key, parse_card, shown, whole_number
from cardtally.notes import note
from cardtally.scoring.games import Game
from cardtally.scoring.hands import DeadPile, Hand, Role, Round
from cardtally.scoring.presets import rules_for
from cardtally.scoring.rules import Rules

VERSION = 1
MOST_PLAYERS, MOST_ROUNDS, MOST_CARDS, LONGEST_NAME, LARGEST_SUM = 24, 1000, 150, 60, 100_000


class Photos(Protocol):
    """Reads the photos that a game file names."""

    def hand(self, name: str, rules: Rules, role: Role) -> Hand: ...

    def table(self, name: str, rules: Rules, seats: Sequence[str | None]) -> dict[str, Hand]: ...


class _NoPhotos:
    def hand(self, name: str, rules: Rules, role: object) -> NoReturn:
        raise InputError(note("no_photos_here"))

    def table(self, name: str, rules: Rules, seats: object) -> NoReturn:
        raise InputError(note("no_photos_here"))


GAME_KEYS = (
    *("version", "name", "created", "rules", "options", "players", "start", "starter"),
    *("rounds", "later_rounds", "play_on", "ended"),
)
ROUND_KEYS = ("caller", "hands", "table", "seats", "dead_pile_gone")
_TYPED_KEYS = ("cards", "groups", "sum", "points", "absent")
HAND_KEYS = (*_TYPED_KEYS, "photo", "kamikaze")
SIDE_KEYS = (*_TYPED_KEYS, "table_photos", "hand_photos", "dead_pile", "dirty")
_PHOTO_ROLES: dict[str, Role] = {"photo": "table", "table_photos": "table", "hand_photos": "hand"}
_ALONE = ("absent", "points", "sum", "photo")
MOST_PHOTOS = 20
"""For one side in one round."""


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
            raise InputError(f"{note('no_name')}, not {shown(name)}", note("no_name"))
        if len(name) > LONGEST_NAME or any(
            unicodedata.category(c) in ("Cc", "Cs") for c in name.strip()
        ):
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


def parse_dead_pile(typed: object) -> DeadPile:
    choices: tuple[DeadPile, ...] = get_args(DeadPile)
    for choice in choices:
        if re.sub("[ _-]", "", name_key(str(typed))) == choice.replace("_", ""):
            return choice
    raise InputError(f"dead_pile must be used, unused or not_taken, not {shown(typed)}")


def _cards(data: object, rules: Rules) -> tuple[str, ...]:
    return tuple(parse_card(card, rules.deck) for card in _list(data, "cards", MOST_CARDS))


def _number(typed: object, what: str) -> int:
    value = whole_number(typed)
    if value is None or abs(value) > LARGEST_SUM:
        raise InputError(
            f"{what} must be a whole number within ±{LARGEST_SUM}, not {shown(typed)}",
            note("bad_points", most=LARGEST_SUM),
        )
    return value


def _file_name(typed: object, key: str) -> str:
    if not isinstance(typed, str):
        raise InputError(f"{key} must name a file, not {shown(typed)}")
    return typed


def _with_photos(hand: Hand, fields: Mapping[str, Any], rules: Rules, photos: Photos) -> Hand:
    for key, role in _PHOTO_ROLES.items():
        names, most = fields.get(key, []), 1 if key == "photo" else MOST_PHOTOS
        for name in _list([names] if isinstance(names, str) else names, key, most):
            hand = hand.joined(photos.hand(_file_name(name, key), rules, role))
    return hand


def _hand(data: object, rules: Rules, went_out: bool, photos: Photos) -> Hand:
    shape = rules.hand
    fields = _fields(data, "a hand", SIDE_KEYS if shape.side else HAND_KEYS)
    if not _switch(fields, "absent"):
        fields.pop("absent", None)
    given = [
        key for key in (*_ALONE, "table_photos", "hand_photos", "groups", "cards") if key in fields
    ]
    if kamikaze := _switch(fields, "kamikaze"):
        typed = fields.setdefault("sum", shape.kamikaze_sum)
        shape.check_kamikaze(whole_number(typed) if given in ([], ["sum"]) else None)
    elif not given:
        parts = "groups and cards" if shape.side else "cards, a photo"
        raise InputError(f"the hand is missing; give {parts} or a sum", note("hand_missing"))
    if len(given) > 1 and given[0] in _ALONE:
        raise InputError(f"a hand takes {given[0]} or {given[1]}, not both")
    if "absent" in fields:
        return Hand(absent=True)
    if "points" in fields:
        return Hand(points=_number(fields["points"], "points"))
    if "sum" in fields:
        return Hand(sum=_number(fields["sum"], "sum"), kamikaze=kamikaze)
    if shape.side and "dead_pile" not in fields:
        raise InputError(
            "dead_pile must be given: used, unused or not_taken", note("dead_pile_missing")
        )
    hand = Hand(
        cards=_cards(fields.get("cards", []), rules),
        groups=tuple(
            _cards(group, rules) for group in _list(fields.get("groups", []), "groups", 40)
        ),
        dead_pile=parse_dead_pile(fields["dead_pile"]) if shape.side else None,
        doubts=shape.blanks(
            melds="groups" in fields or "table_photos" in fields,
            cards="cards" in fields or "hand_photos" in fields,
            went_out=went_out,
        ),
    )
    hand = _with_photos(hand, fields, rules, photos)
    dirty = _list(fields.get("dirty", []), "dirty", 40)
    if hand.unread is None and any(
        type(place) is not int or not 0 <= place < len(hand.groups) for place in dirty
    ):
        raise InputError(f"dirty must list places in groups, counted from 0, not {shown(dirty)}")
    return replace(hand, dirty=frozenset(place for place in dirty if type(place) is int))


def parse_seats(typed: object, players: Sequence[str]) -> list[str | None]:
    """Whose each hand of a table photo is, clockwise. None dismisses a hand."""
    seats = [
        None if name is None else find_player(name, players, "the seat of")
        for name in _list(typed, "seats", 2 * MOST_PLAYERS)
    ]
    if twice := [name for name in players if seats.count(name) > 1]:
        raise InputError(f"seats names {twice[0]} twice")
    return seats


def _round(data: object, game: Game, photos: Photos) -> Round:
    fields, players = _fields(data, "a round", ROUND_KEYS), game.players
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
            hands[name] = _hand({} if hand is None else hand, game.rules, name == caller, photos)
    if "table" in fields:
        present = [name for name in players if name not in hands or not hands[name].absent]
        seats = parse_seats(fields.get("seats", present), players)
        hands = photos.table(_file_name(fields["table"], "table"), game.rules, seats) | hands
    elif "seats" in fields:
        raise InputError("seats says whose the hands in a table photo are; give table too")
    return Round(hands, caller, _switch(fields, "dead_pile_gone"))


def _start(typed: object, players: Sequence[str]) -> dict[str, int]:
    if not isinstance(typed, Mapping):
        raise InputError(f"start must be an object of players and totals, not {shown(typed)}")
    return {
        find_player(name, players, "the start of"): _number(total, f"the start of {name}")
        for name, total in typed.items()
    }


def parse_game(data: object, photos: Photos | None = None, with_later: bool = False) -> Game:
    """Without `photos`, a hand that names a photo is refused.

    `with_later` appends the `later_rounds`, which were played after the end and do not count.
    """
    fields = _fields(data, "a game", GAME_KEYS)
    if whole_number(fields.get("version", VERSION)) != VERSION:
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
        start=_start(fields.get("start", {}), players),
    )
    rounds = []
    keys = ("rounds", "later_rounds")[: 1 + with_later]
    for number, played in enumerate(
        (r for key in keys for r in _list(fields.get(key, []), key, MOST_ROUNDS)), 1
    ):
        with within(f"round {number}"):
            rounds.append(_round(played, game, photos or _NoPhotos()))
    return replace(game, rounds=tuple(rounds))


def hand_to_json(hand: Hand, rules: Rules) -> dict[str, Any]:
    if hand.unread is not None:
        return {"cards": [UNREAD]} | (
            {"dead_pile": hand.dead_pile or "used"} if rules.hand.side else {}
        )
    if not hand.compared:
        return {"absent": True} if hand.absent else {"points": hand.points}
    if hand.sum is not None:
        return {"sum": hand.sum} | ({"kamikaze": True} if hand.kamikaze else {})
    data: dict[str, Any] = {"groups": [list(group) for group in hand.groups]} if hand.groups else {}
    if hand.cards or not data or rules.hand.side:
        data["cards"] = list(hand.cards)
    if rules.hand.side:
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
