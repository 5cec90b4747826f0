"""Check that a hand's content fits its photos and its game's rules."""

from collections.abc import Sequence
from dataclasses import replace

from cardtally.checking.contents import HandContent, HandPhoto, to_hand
from cardtally.errors import InputError
from cardtally.scoring.counts import parse_counts
from cardtally.scoring.fields import parse_points
from cardtally.scoring.handfile import check_size
from cardtally.scoring.rules import Rules


def validated(content: HandContent, photos: Sequence[HandPhoto], rules: Rules) -> HandContent:
    """A photo that is not read yet may be `applied`. Its cards then never count."""
    sizes = {photo.id: len(photo.reading.all_cards) if photo.reading else 0 for photo in photos}
    if not set(content.applied) <= set(sizes):
        raise InputError("applied names a photo that this hand does not have")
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
    for name, number in (("sum", content.sum), ("points", content.points)):
        if number is not None:
            parse_points(number, name)
    entries = [replace(each, label=rules.deck.card(each.label)) for each in content.entries]
    content = replace(
        content,
        entries=entries,
        counts=parse_counts(content.counts, rules.hand.counts),
        tally=content.tally and parse_counts(content.tally, rules.hand.tally),
    )
    if content.tally is not None and not rules.hand.tally:
        raise InputError("this game has no tally")
    check_size(to_hand(content))
    return content
