"""One hand of a game file, to and from a hand as the rules score it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, get_args

from cardtally.errors import InputError
from cardtally.labels import UNREAD, name_key, shown, whole_number
from cardtally.notes import note
from cardtally.scoring.fields import fields_of, list_of, parse_points, switch
from cardtally.scoring.hands import DeadPile, Hand, Role
from cardtally.scoring.rules import Rules

MOST_CARDS, MOST_GROUPS, MOST_PHOTOS = 150, 40, 20
"""Of one hand or side in one round."""
_TYPED_KEYS = ("cards", "groups", "sum", "points", "absent", "reading")
HAND_KEYS = (*_TYPED_KEYS, "photo", "kamikaze")
_SIDE_SOURCES = ("table_photos", "hand_photos", "table_readings", "hand_readings")
SIDE_KEYS = (*_TYPED_KEYS, *_SIDE_SOURCES, "dead_pile", "dirty")


class Sources(Protocol):
    """Turns the photos that a game file names, and the readings that it holds, into hands."""

    def hand(self, source: object, rules: Rules, role: Role) -> Hand: ...

    def table(
        self, source: object, rules: Rules, seats: Sequence[str | None], out: str | None, said: bool
    ) -> dict[str, Hand]:
        """`out` went out, and so may have no hand. `seats` are `said`, or the players' order."""


def parse_dead_pile(typed: object) -> DeadPile:
    choices: tuple[DeadPile, ...] = get_args(DeadPile)
    for choice in choices:
        if re.sub("[ _-]", "", name_key(str(typed))) == choice.replace("_", ""):
            return choice
    raise InputError(f"dead_pile must be used, unused or not_taken, not {shown(typed)}")


def check_size(hand: Hand) -> Hand:
    if len(hand.all_cards) > MOST_CARDS or len(hand.groups) > MOST_GROUPS:
        raise InputError(note("too_many_cards", most=MOST_CARDS, groups=MOST_GROUPS))
    return hand


def _cards(data: object, rules: Rules) -> tuple[str, ...]:
    return tuple(map(rules.deck.card, list_of(data, "cards", MOST_CARDS)))


def _with_groups(hand: Hand, data: object, rules: Rules) -> Hand:
    """A reading's own `groups` count through its cards from 0, and are easily passed by mistake."""
    groups = [list_of(g, "cards", MOST_CARDS) for g in list_of(data, "groups", MOST_GROUPS)]
    numbers = sorted(card for group in groups for card in group if type(card) is int)
    if len(numbers) == sum(map(len, groups)) > 1 and numbers == list(range(len(numbers))):
        if rules.deck.labels and not {*map(str, numbers)} <= {*rules.deck.labels}:
            raise InputError(note("places_as_cards"))
        hand = replace(hand, doubts=(*hand.doubts, note("places_as_cards")))
    return replace(hand, groups=tuple(_cards(group, rules) for group in groups))


def _with_sources(hand: Hand, fields: Mapping[str, Any], rules: Rules, sources: Sources) -> Hand:
    for key in (key for key in ("photo", "reading", *_SIDE_SOURCES) if key in fields):
        given = fields[key] if isinstance(fields[key], list | tuple) else [fields[key]]
        for source in list_of(given, key, MOST_PHOTOS if key in _SIDE_SOURCES else 1):
            if isinstance(source, str) != ("photo" in key):
                wanted = "name a file" if "photo" in key else "be a line of `read`"
                raise InputError(f"{key} must {wanted}, not {shown(source)}")
            role: Role = "hand" if key.startswith("hand") else "table"
            hand = hand.joined(sources.hand(source, rules, role))
    return hand


def parse_hand(data: object, rules: Rules, went_out: bool, sources: Sources) -> Hand:
    shape = rules.hand
    fields = fields_of(data, "a hand", SIDE_KEYS if shape.side else HAND_KEYS)
    if not switch(fields, "absent"):
        fields.pop("absent", None)
    alone = ("absent", "points", "sum", "photo", *["reading"] * (not shape.side))
    keys = dict.fromkeys((*alone, "reading", *_SIDE_SOURCES, "groups", "cards"))
    given = [key for key in keys if key in fields]
    if kamikaze := switch(fields, "kamikaze"):
        typed = fields.setdefault("sum", shape.kamikaze_sum)
        shape.check_kamikaze(whole_number(typed) if given in ([], ["sum"]) else None)
    elif not given and not (went_out and shape.out_is_empty):
        parts = "groups and cards" if shape.side else "cards, a photo, a reading"
        raise InputError(f"the hand is missing; give {parts} or a sum", note("hand_missing"))
    if len(given) > 1 and given[0] in alone:
        raise InputError(f"a hand takes {given[0]} or {given[1]}, not both")
    if "absent" in fields:
        return Hand(absent=True)
    if "points" in fields:
        return Hand(points=parse_points(fields["points"], "points"))
    if "sum" in fields:
        return Hand(sum=parse_points(fields["sum"], "sum"), kamikaze=kamikaze)
    if shape.side and "dead_pile" not in fields:
        cause = "dead_pile must be given: used, unused or not_taken"
        raise InputError(cause, note("dead_pile_missing"))
    in_hand = [key for key in given if key == "cards" or key.startswith("hand")]
    hand = Hand(
        cards=_cards(fields.get("cards", []), rules),
        dead_pile=parse_dead_pile(fields["dead_pile"]) if shape.side else None,
        doubts=shape.blanks(melds=given != in_hand, cards=bool(in_hand), went_out=went_out),
    )
    hand = check_size(_with_groups(hand, fields.get("groups", []), rules))
    hand = _with_sources(hand, fields, rules, sources)
    dirty = list_of(fields.get("dirty", []), "dirty", MOST_GROUPS)
    if hand.unread is None and any(
        type(place) is not int or not 0 <= place < len(hand.groups) for place in dirty
    ):
        raise InputError(f"dirty must list places in groups, counted from 0, not {shown(dirty)}")
    return replace(hand, dirty=frozenset(place for place in dirty if type(place) is int))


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
