"""Check the content of a hand that a client sends."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from cardtally.checking.contents import HandContent, HandPhoto, to_hand
from cardtally.errors import InputError
from cardtally.games.state import Json
from cardtally.labels import shown
from cardtally.scoring.counts import parse_counts
from cardtally.scoring.fields import parse_points
from cardtally.scoring.handfile import MOST_CARDS, check_size, parse_dead_pile
from cardtally.scoring.rules import Rules

_MOST_MARKS = 60


def parse(sent: Json) -> HandContent:
    """With the types that the schema asks for, on every transport."""
    with suppress(TypeError, AttributeError):
        content = HandContent.from_json(sent)
        texts = (*content.applied, *content.checked, *content.accepted)
        numbers = [*content.dirty, *(n or 0 for e in content.entries for n in (e.group, e.place))]
        short = all(len(text) <= 64 and text.isascii() for text in texts)
        switches = [
            *(content.absent, content.entering, content.empty, content.no_melds, content.kamikaze),
            *(switch for entry in content.entries for switch in (entry.ignored, entry.face_up)),
            *(switch for entry in content.entries for switch in (entry.answered, entry.partner)),
            content.partner_empty,
        ]
        plain = all(type(switch) is bool for switch in switches) and all(
            isinstance(numbers, dict) for numbers in (content.counts, content.tally or {})
        )
        if short and plain and all(type(number) is int and number >= 0 for number in numbers):
            return content
    raise InputError(f"this is not the content of a hand: {shown(sent)}")


def validated(content: HandContent, photos: Sequence[HandPhoto], rules: Rules) -> HandContent:
    """A photo that is not read yet may be `applied`. Its cards then never count."""
    sizes = {photo.id: len(photo.reading.all_cards) if photo.reading else 0 for photo in photos}
    if not set(content.applied) <= set(sizes):
        raise InputError("applied names a photo that this hand does not have")
    if len(content.entries) > MOST_CARDS * 4:
        raise InputError(f"a hand lists at most {MOST_CARDS * 4} cards")
    typed = [each for each in (content.sum, content.points, content.tally) if each is not None]
    if len(typed) + content.absent > 1:
        raise InputError("a hand takes only one of sum, points, tally and absent")
    for entry in content.entries:
        if entry.photo is not None and not (
            entry.photo in content.applied and entry.place in range(sizes[entry.photo])
        ):
            raise InputError("a card points to no card of an applied photo")
    if content.kamikaze:
        rules.hand.check_kamikaze(content.sum)
    for name in ("sum", "points"):
        if (number := getattr(content, name)) is not None and number != parse_points(number, name):
            raise InputError(f"{name} must be a number")
    if max(len(content.checked), len(content.accepted), len(content.dirty)) > _MOST_MARKS:
        raise InputError(f"checked, accepted and dirty each list at most {_MOST_MARKS}")
    entries = [replace(each, label=rules.deck.card(each.label)) for each in content.entries]
    dead_pile = content.dead_pile and parse_dead_pile(content.dead_pile)
    content = replace(
        content,
        entries=entries,
        dead_pile=dead_pile,
        counts=parse_counts(content.counts, rules.hand.counts),
        tally=content.tally and parse_counts(content.tally, rules.hand.tally),
    )
    if content.tally is not None and not rules.hand.tally:
        raise InputError("this game has no tally")
    check_size(to_hand(content))
    return content
