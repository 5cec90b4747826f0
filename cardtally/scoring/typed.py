"""Cards as they are typed in one line."""

import re

from cardtally.deck import Deck
from cardtally.errors import InputError
from cardtally.labels import shown
from cardtally.scoring.hands import Hand, Role
from cardtally.scoring.rules import Rules


def parse_cards(text: str, deck: Deck) -> list[list[str]]:
    """Typed groups of cards, as in `5 5 5 | 1,2,3`."""
    groups = (re.findall(r"[^\s,;]+", group) for group in re.split(r"[|/]", text))
    return [[deck.card(card) for card in group] for group in groups]


def typed_hand(groups: list[list[str]], rules: Rules, role: Role) -> Hand:
    """Skyjo cards are columns only where a separator was typed, as in `5 5 5 |`."""
    filled = tuple(tuple(group) for group in groups if group)
    if rules.hand.grouped(role) and (rules.hand.melds or len(groups) > 1):
        return Hand(groups=filled)
    return Hand(cards=sum(filled, ()))


def swapped(read: str, swaps: str, rules: Rules) -> list[list[str]]:
    """Typed groups with single cards changed: `7>1` replaces one, `7>` removes one, `>1` adds one.

    Of several equal cards, `7#2>1` takes the second.
    """
    groups = parse_cards(read, rules.deck)
    for swap in re.findall(r"[^\s,;]+", re.sub(r"\s*-?>", ">", swaps)):
        if not (match := re.fullmatch(r"([^>#]*)(?:#([1-9]\d?))?>([^>]*)", swap)) or swap == ">":
            raise InputError(f"a change of one card is 7>1, 7> or >1, not {shown(swap)}")
        old, new = ([rules.deck.card(card)] if card else [] for card in (match[1], match[3]))
        places = [(group, at) for group in groups for at, card in enumerate(group) if [card] == old]
        if not old:
            size = rules.hand.group_size or 0
            next((group for group in groups if 0 < len(group) < size), groups[-1]).extend(new)
        elif len(places) < int(match[2] or 1):
            raise InputError(f"{swap} names a card that is not in {shown(read)}")
        elif len({id(group) for group, _ in places}) > 1 and not match[2]:
            raise InputError(f"several groups hold a {old[0]}; say which, as in {old[0]}#2>")
        else:
            group, at = places[int(match[2] or 1) - 1]
            group[at : at + 1] = new
    return groups
