"""The one place where a reading becomes a hand."""

import re
from dataclasses import replace

from cardtally.labels import BACK, UNREAD, parse_label
from cardtally.notes import note
from cardtally.scoring.buraco import Buraco
from cardtally.scoring.hands import Hand
from cardtally.scoring.melds import best_meld
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Reading

_CLOSE_CALL = 2
"""How many of a doubtful card's alternatives the rules may choose from."""


def _relabelled(reading: Reading, place: int, label: str) -> Reading:
    card = reading.cards[place]
    others = (card.label, *(other for other in card.alternatives if other != label))
    changed = replace(card, label=label, alternatives=others)
    return replace(reading, cards=(*reading.cards[:place], changed, *reading.cards[place + 1 :]))


def _options(reading: Reading, places: tuple[int, ...]) -> list[tuple[int, str]]:
    cards = ((place, reading.cards[place]) for place in places)
    return [
        (place, label)
        for place, card in cards
        if card.confidence < SURE and card.label not in (BACK, UNREAD)
        for label in card.alternatives[:_CLOSE_CALL]
    ]


def in_game(reading: Reading, rules: Rules, melded: bool) -> Reading:
    """Let the rules settle close calls, which stay in doubt. A clear card never changes."""
    for place, label in _options(reading, tuple(range(len(reading.cards)))):
        if rules.copies(reading.labels[place]) == 0:
            reading = _relabelled(reading, place, label)
    if not (melded and isinstance(rules, Buraco)):
        return reading

    def legal(candidate: Reading, group: tuple[int, ...]) -> bool:
        return best_meld([candidate.labels[place] for place in group], rules.sets) is not None

    for group in reading.groups:
        if not legal(reading, group):
            mended = (_relabelled(reading, *option) for option in _options(reading, group))
            reading = next((candidate for candidate in mended if legal(candidate, group)), reading)
    if all(legal(reading, group) for group in reading.groups):
        return reading
    return replace(reading, warnings=(*reading.warnings, note("odd_meld")))


def hand_from(reading: Reading, photo: str, rules: Rules, grouped: bool) -> Hand:
    """With `grouped`, the cards are Skyjo's columns or Buraco's melds."""
    reading = in_game(reading, rules, grouped)
    labels, causes = reading.labels, "; ".join(map(str, reading.warnings))
    if not labels or BACK in labels or UNREAD in labels:
        return Hand(photos=(photo,), unread=f"{photo}: {causes}")
    return Hand(
        cards=() if grouped else labels,
        groups=tuple(tuple(labels[place] for place in group) for group in reading.groups)
        if grouped
        else (),
        photos=(photo,),
        doubts=(note("doubtful", photo=photo, cause=causes),) * reading.needs_review,
    )


def parse_cards(text: str, deck: str) -> list[list[str]]:
    """Typed groups of cards, as in `5 5 5 | 1,2,3`."""
    groups = (re.findall(r"[^\s,;]+", group) for group in re.split(r"[|/]", text))
    return [[parse_label(card, deck) for card in group] for group in groups]


def typed_hand(groups: list[list[str]], rules: Rules, melded: bool) -> Hand:
    """Skyjo cards are columns only where a separator was typed, as in `5 5 5 |`."""
    filled = tuple(tuple(group) for group in groups if group)
    if melded or (rules.game == "skyjo" and len(groups) > 1):
        return Hand(groups=filled)
    return Hand(cards=sum(filled, ()))


def format_cards(reading: Reading, grouped: bool) -> str:
    if not grouped:
        return " ".join(reading.labels)
    groups = [" ".join(reading.labels[place] for place in group) for group in reading.groups]
    return " | ".join(groups) + " |" * (len(groups) == 1)
