"""A hand as the page edits it, to and from a hand as the rules score it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from cardtally.errors import InputError
from cardtally.games.state import Entry, HandContent, Json, StoredPhoto
from cardtally.hands import in_game, mark
from cardtally.labels import shown
from cardtally.scoring.fields import parse_points
from cardtally.scoring.handfile import MOST_CARDS, check_size, parse_dead_pile
from cardtally.scoring.hands import Hand, Sighting
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import Card

_MOST_MARKS = 60


def read_card(entry: Entry, photos: Sequence[StoredPhoto]) -> Card | None:
    """What the reader saw where an entry's card lies, if it came from a photo."""
    for photo in photos:
        if photo.id == entry.photo and photo.reading and entry.place is not None:
            return (*photo.reading.cards, *photo.reading.ignored)[entry.place]
    return None


def current(content: HandContent, photos: Sequence[StoredPhoto], rules: Rules) -> HandContent:
    """What people entered, plus the cards of photos that were read since.

    So the reader never writes to a hand, and cannot collide with somebody editing it.
    """
    own, accepted = [photo.id for photo in photos], content.accepted
    entries = [entry for entry in content.entries if entry.photo in (None, *own)]
    applied = [key for key in content.applied if key in own]
    for photo in photos:
        if photo.id in applied or photo.reading is None:
            continue
        reading = in_game(photo.reading, rules, photo.role)
        applied, accepted = [*applied, photo.id], []
        first = 1 + max((entry.group for entry in entries if entry.group is not None), default=-1)
        groups = {at: number for number, group in enumerate(reading.groups, first) for at in group}
        entries += (
            Entry(card.label, groups.get(at), at >= len(reading.cards), photo=photo.id, place=at)
            for at, card in enumerate((*reading.cards, *reading.ignored))
        )
    checked = [key for key in content.checked if key in applied]
    kept = {entry.group for entry in entries if entry in content.entries} if content.dirty else ()
    dirty = [group for group in content.dirty if group in kept]
    return replace(
        content, entries=entries, applied=applied, checked=checked, accepted=accepted, dirty=dirty
    )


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
        ]
        plain = all(type(switch) is bool for switch in switches)
        if short and plain and all(type(number) is int and number >= 0 for number in numbers):
            return content
    raise InputError(f"this is not the content of a hand: {shown(sent)}")


def validated(content: HandContent, photos: Sequence[StoredPhoto], rules: Rules) -> HandContent:
    sizes = {
        photo.id: len(photo.reading.cards) + len(photo.reading.ignored)
        for photo in photos
        if photo.reading
    }
    if not set(content.applied) <= set(sizes):
        raise InputError(
            "applied names a photo that this hand does not have, or that is not read yet"
        )
    if len(content.entries) > MOST_CARDS * 4:
        raise InputError(f"a hand lists at most {MOST_CARDS * 4} cards")
    if (content.sum is not None) + (content.points is not None) + content.absent > 1:
        raise InputError("a hand takes only one of sum, points and absent")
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
    check_size(to_hand(content := replace(content, entries=entries, dead_pile=dead_pile)))
    return content


def layout(content: HandContent) -> tuple[dict[int, list[int]], list[int]]:
    """The places in `entries` of each group's cards, and of the loose ones."""
    groups: dict[int, list[int]] = {}
    loose: list[int] = []
    for place, entry in enumerate(content.entries):
        if not entry.ignored:
            (loose if entry.group is None else groups.setdefault(entry.group, [])).append(place)
    return dict(sorted(groups.items())), loose


def to_hand(content: HandContent) -> Hand:
    if not content.has_cards:
        return Hand(
            sum=content.sum, points=content.points, absent=content.absent, kamikaze=content.kamikaze
        )
    groups, loose = layout(content)
    labels = [entry.label for entry in content.entries]
    return Hand(
        cards=tuple(labels[place] for place in loose),
        groups=tuple(tuple(labels[place] for place in places) for places in groups.values()),
        dead_pile=content.dead_pile,
        dirty=frozenset(number for number, group in enumerate(groups) if group in content.dirty),
    )


def sightings(content: HandContent, photos: Sequence[StoredPhoto]) -> tuple[Sighting, ...]:
    """What each photo still gives to the hand, as it has been mended."""
    found = []
    for photo in photos if content.has_cards else ():
        own = [entry for entry in content.entries if entry.photo == photo.id and not entry.ignored]
        groups = (
            tuple(entry.label for entry in own if entry.group == group)
            for group in dict.fromkeys(entry.group for entry in own)
        )
        if photo.reading:
            found.append(
                Sighting(
                    photo.id,
                    tuple(groups),
                    mark(photo.reading.cards),
                    any(e.group is not None for e in own),
                )
            )
    return tuple(found)


def from_hand(hand: Hand) -> HandContent:
    typed = hand.compared and hand.sum is None and not hand.doubts and hand.unread is None
    melded = [Entry(label, number) for number, group in enumerate(hand.groups) for label in group]
    return HandContent(
        entries=[*melded, *map(Entry, hand.cards)],
        sum=hand.sum,
        points=hand.points,
        absent=hand.absent,
        empty=typed and not hand.cards,
        no_melds=typed and not hand.groups,
        kamikaze=hand.kamikaze,
        dead_pile=hand.dead_pile,
        dirty=sorted(hand.dirty),
    )
