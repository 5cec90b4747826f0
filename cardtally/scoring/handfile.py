"""One hand of a game file, to and from a hand as the rules score it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, get_args

from cardtally.errors import InputError
from cardtally.labels import UNREAD, name_key, shown, whole_number
from cardtally.notes import note
from cardtally.scoring.counts import HAND_POINTS, TABLE_POINTS, parse_counts
from cardtally.scoring.fields import fields_of, list_of, parse_points, switch
from cardtally.scoring.games import Game
from cardtally.scoring.hands import DeadPile, Hand, HandShape, Role
from cardtally.scoring.rules import Rules

MOST_CARDS, MOST_GROUPS, MOST_PHOTOS = 150, 40, 20
"""Of one hand in one round."""
_INSTEAD_OF_CARDS = ("absent", "points", "sum", "tally")
_SOURCES_OF_A_PART = ("table_photos", "hand_photos", "table_readings", "hand_readings")


class Sources(Protocol):
    """Turns the photos that a game file names, and the readings that it holds, into hands."""

    def hand(
        self,
        typed: Hand,
        said: Collection[Role],
        photos: Sequence[tuple[object, Role]],
        rules: Rules,
    ) -> Hand:
        """The hand with its photos' cards. `said` are the parts that the file speaks of."""

    def table(
        self,
        source: object,
        game: Game,
        seats: Sequence[str | None] | None,
        absent: Collection[str],
        caller: str | None,
    ) -> dict[str, Hand]:
        """The hands in a photo of the whole table. `seats` say whose they are, if that is known."""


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


def hand_keys(shape: HandShape) -> list[str]:
    keys = ["cards", "groups", "sum", "points", "absent", "reading"]
    if shape.in_parts:
        keys += (key for key in _SOURCES_OF_A_PART if key.partition("_")[0] in shape.parts)
    if not shape.melds:
        keys += ("photo", "kamikaze")
    if shape.dead_pile:
        keys += ("dead_pile", "dirty")
    if shape.tally:
        keys.append("tally")
    return keys + [count.name for count in shape.counts]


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


def _role(key: str, shape: HandShape) -> Role:
    held = key == "cards" or key.startswith("hand")
    return "hand" if held and shape.in_parts else shape.parts[0]


def _photos(fields: Mapping[str, Any], shape: HandShape) -> list[tuple[object, Role]]:
    photos = []
    for key in (key for key in ("photo", "reading", *_SOURCES_OF_A_PART) if key in fields):
        given = fields[key] if isinstance(fields[key], list | tuple) else [fields[key]]
        for source in list_of(given, key, MOST_PHOTOS if key in _SOURCES_OF_A_PART else 1):
            if isinstance(source, str) != ("photo" in key):
                wanted = "name a file" if "photo" in key else "be a line of `read`"
                raise InputError(f"{key} must {wanted}, not {shown(source)}")
            photos.append((source, _role(key, shape)))
    return photos


def _ways_given(fields: Mapping[str, Any], shape: HandShape) -> list[str]:
    """The keys that give the hand's cards, or the one that stands in for them."""
    alone = [*_INSTEAD_OF_CARDS, *(() if shape.in_parts else ("photo", "reading"))]
    keys = dict.fromkeys((*alone, "photo", "reading", *_SOURCES_OF_A_PART, "groups", "cards"))
    given = [key for key in keys if key in fields]
    if len(given) > 1 and given[0] in alone:
        raise InputError(f"a hand takes {given[0]} or {given[1]}, not both")
    return given


def parse_tally(data: object, shape: HandShape) -> dict[str, int]:
    names = [count.name for count in shape.tally]
    return parse_counts(fields_of(data, "a tally", names), shape.tally)


def tallied_parts(tally: Mapping[str, int]) -> list[Role]:
    parts: list[Role] = ["table"] if TABLE_POINTS in tally else []
    return [*parts, "hand", "partner"] if HAND_POINTS in tally else parts


def parse_hand(data: object, rules: Rules, blank: Hand, sources: Sources) -> Hand:
    """`blank` says whether it is a team's hand, and the caller's."""
    shape = rules.hand.of(blank.team)
    fields = fields_of(data, "a hand", hand_keys(shape))
    if not switch(fields, "absent"):
        fields.pop("absent", None)
    given = _ways_given(fields, shape)
    if kamikaze := switch(fields, "kamikaze"):
        typed = fields.setdefault("sum", shape.kamikaze_sum)
        shape.check_kamikaze(whole_number(typed) if given in ([], ["sum"]) else None)
    elif not given and not (blank.went_out and rules.hand.out_is_empty):
        parts = "groups and cards" if shape.melds else "cards, a photo, a reading"
        raise InputError(f"the hand is missing; give {parts} or a sum", note("hand_missing"))
    if "absent" in fields:
        return replace(blank, absent=True)
    if "points" in fields:
        return replace(blank, points=parse_points(fields["points"], "points"))
    counts = {each.name: fields[each.name] for each in shape.counts if each.name in fields}
    hand = replace(blank, counts=parse_counts(counts, shape.counts))
    if "sum" in fields:
        return replace(hand, sum=parse_points(fields["sum"], "sum"), kamikaze=kamikaze)
    if shape.dead_pile and "dead_pile" not in fields:
        cause = "dead_pile must be given: used, unused or not_taken"
        raise InputError(cause, note("dead_pile_missing"))
    if shape.dead_pile:
        hand = replace(hand, dead_pile=parse_dead_pile(fields["dead_pile"]))
    if "tally" in fields:
        tally = parse_tally(fields["tally"], shape)
        blanks = shape.blanks((), tallied_parts(tally), hand.went_out)
        return replace(hand, tally=tally, doubts=blanks)
    hand = replace(hand, cards=_cards(fields.get("cards", []), rules))
    hand = check_size(_with_groups(hand, fields.get("groups", []), rules))
    dirty = list_of(fields.get("dirty", []), "dirty", MOST_GROUPS)
    hand = replace(hand, dirty=frozenset(place for place in dirty if type(place) is int))
    said = {_role(key, shape) for key in given}
    if "hand" in said:
        said.add("partner")  # a file gives all that a team holds at once
    if photos := _photos(fields, shape):
        hand = sources.hand(hand, said, photos, rules)
    else:
        hand = replace(hand, doubts=shape.blanks((), said, hand.went_out) + hand.doubts)
    places = range(len(hand.groups))
    if hand.unread is None and any(type(each) is not int or each not in places for each in dirty):
        raise InputError(f"dirty must list places in groups, counted from 0, not {shown(dirty)}")
    return hand


def hand_to_json(hand: Hand, rules: Rules) -> dict[str, Any]:
    shape = rules.hand
    if hand.unread is None and not hand.compared:
        return {"absent": True} if hand.absent else {"points": hand.points}
    data: dict[str, Any] = {}
    if hand.unread is not None:
        data["cards"] = [UNREAD]
    elif hand.sum is not None:
        data["sum"] = hand.sum
    elif hand.tally is not None:
        data["tally"] = dict(hand.tally)
    else:
        if hand.groups or shape.melds:
            data["groups"] = [list(group) for group in hand.groups]
        if hand.cards or not hand.groups or shape.melds:
            data["cards"] = list(hand.cards)
    if hand.kamikaze:
        data["kamikaze"] = True
    if shape.dead_pile and "sum" not in data:
        data["dead_pile"] = hand.dead_pile or "used"
    if hand.dirty and "groups" in data:
        data["dirty"] = sorted(hand.dirty)
    return data | {name: number for name, number in hand.counts.items() if number}
