"""Ask about a card only if the points could change."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from cardtally.checking.contents import Entry, HandContent, HandPhoto, layout, read_card, to_hand
from cardtally.errors import RuleError
from cardtally.labels import BACK, RANKS, UNREAD, rank_of
from cardtally.notes import Note, note
from cardtally.scoring.rounds import hand_value
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Card

MAX_RISK = 0.05
"""A card is asked about if the points are wrong with a greater chance than this."""
_ILLEGAL_ODDS = 0.01
"""How much rarer a hand is that breaks the rules, than one that keeps them."""
_DOUBLE_STEP = 1.6
"""Two cards of a meld lie so much farther apart than the others, if one was missed between them."""
_LADDER = (*RANKS, "A")
_NO_CARD = ""


@dataclass(frozen=True)
class _Outcome:
    at_stake: object
    value: int


def _outcome(content: HandContent, rules: Rules) -> _Outcome | None:
    """None if the rules give the hand no value. What is still to be said does not matter here."""
    hand = replace(to_hand(content), dead_pile=content.dead_pile or "used", went_out=True)
    try:
        value = hand_value(rules, hand).value
    except RuleError:
        return None
    return _Outcome(rules.at_stake(hand), value)


def _read_as(content: HandContent, place: int, label: str) -> HandContent:
    entries = list(content.entries)
    entries[place] = replace(entries[place], label=label, ignored=label == _NO_CARD)
    return replace(content, entries=entries)


def _chances(card: Card, rules: Rules) -> dict[str, float]:
    """What the reader does not give to any label is shared by all."""
    chances = defaultdict(float, zip(card.alternatives, card.odds, strict=False))
    chances[card.label], chances[_NO_CARD] = card.confidence, card.phantom
    unknown = max(0.0, 1 - sum(chances.values()))
    others = [each for each in rules.deck.labels if each != card.label and rules.copies(each)]
    for label in others or [UNREAD]:
        chances[label] += unknown / max(1, len(others))
    return chances


def _about_a_card(
    content: HandContent, place: int, card: Card, rules: Rules, now: _Outcome | None
) -> Note | None:
    label = content.entries[place].label
    plain = note("unsure_card", card=label, entry=place)
    if now is None:
        return plain
    chances = _chances(card, rules)
    outcomes = {each: _outcome(_read_as(content, place, each), rules) for each in chances}
    for each, outcome in outcomes.items():
        if outcome is None and each != UNREAD:
            chances[each] *= _ILLEGAL_ODDS
    differing = [each for each, outcome in outcomes.items() if outcome != now]
    if sum(chances[each] for each in differing) <= MAX_RISK * sum(chances.values()):
        return None
    named = [each for each in (card.label, *card.alternatives, _NO_CARD) if each in differing]
    rival = max(named, key=chances.__getitem__, default=UNREAD)
    if (other := outcomes.get(rival)) is None or (rival == _NO_CARD and card.phantom < MAX_RISK):
        return plain
    at_stake: dict[str, str | int] = {"value": now.value, "other": other.value}
    if rival == _NO_CARD:
        return Note("is_card", plain.values | at_stake)
    code = "card_or" if other.value == now.value else "which_card"
    return Note(code, plain.values | at_stake | {"cards": rival})


def _between(first: str, second: str, meld: Sequence[str]) -> str | None:
    """The card that could lie between two of a run or a set, if the meld lacks one there."""
    if rank_of(first) == rank_of(second) in RANKS:
        return rank_of(first)
    for low, middle, high in zip(_LADDER, _LADDER[1:], _LADDER[2:], strict=False):
        if {first, second} == {low + first[-1], high + first[-1]}:
            return None if middle in map(rank_of, meld) else middle + first[-1]
    return None


def _parallel(first: Card, second: Card) -> bool:
    tops = [complex(*card.corners[1]) - complex(*card.corners[0]) for card in (first, second)]
    turn = tops[0] * tops[1].conjugate()
    return abs(turn.real) > abs(turn.imag)


def _step(first: Card, second: Card) -> float:
    """Between their indices, since the rest of a covered card's outline is a guess."""
    return min(math.dist(first.corners[0], second.corners[end]) for end in (0, 2))


def _wide_steps(cards: Sequence[Card]) -> Iterator[int]:
    """The places of cards that the next one lies twice as far from as the steps on either side."""
    steps = [_step(*two) for two in itertools.pairwise(cards)]
    for place, step in enumerate(steps):
        beside = [steps[at] for at in (place - 1, place + 1) if 0 <= at < len(steps)]
        if beside and step > _DOUBLE_STEP * fmean(beside) and _parallel(*cards[place : place + 2]):
            yield place


def _about_gaps(
    content: HandContent, photo: HandPhoto, rules: Rules, now: _Outcome
) -> Iterator[Note]:
    """A set stays legal when one of its cards was missed, and so may a run that has a wild."""
    for group, members in layout(content)[0].items():
        places = [place for place in members if content.entries[place].photo == photo.id]
        labels = [content.entries[place].label for place in places]
        cards = [card for at in places if (card := read_card(content.entries[at], [photo]))]
        for at in _wide_steps(cards):
            meld = [content.entries[place].label for place in members]
            if (hidden := _between(labels[at], labels[at + 1], meld)) is None:
                continue
            whole = replace(content, entries=[*content.entries, Entry(hidden, group)])
            if other := _outcome(whole, rules):
                about = {"card": hidden, "cards": " ".join(labels[at : at + 2])}
                at_stake = {"value": now.value, "other": other.value, "entry": places[at]}
                yield Note("gap_in_run", {**about, **at_stake})


def questions(content: HandContent, photo: HandPhoto, rules: Rules) -> list[Note]:
    """About the cards of one photo. Each has the place of its card in `entries`, as `entry`."""
    now, asked = _outcome(content, rules), []
    for place, entry in enumerate(content.entries):
        card = read_card(entry, [photo])
        settled = entry.ignored or entry.answered or entry.label in (BACK, UNREAD)
        if card and card.confidence < SURE and not settled:
            asked.append(_about_a_card(content, place, card, rules, now))
    if now and rules.hand.melds:
        asked += _about_gaps(content, photo, rules, now)
    return [question for question in asked if question]
