"""A hand as the page edits it, to and from a hand as the rules score it."""

from collections.abc import Sequence

from cardtally.api.records import Seat, StoredPhoto
from cardtally.api.schemas import Entry, HandContent
from cardtally.errors import InputError
from cardtally.labels import parse_label
from cardtally.scoring.gamefile import MOST_CARDS
from cardtally.scoring.hands import Hand
from cardtally.scoring.rules import Rules
from cardtally.tally import in_game
from cardtally.vision.reading import Reading


def _grouped(rules: Rules, photo: StoredPhoto) -> bool:
    return rules.game == "skyjo" or (rules.game == "buraco" and photo.role == "table")


def reading_in_game(photo: StoredPhoto, rules: Rules) -> Reading | None:
    return in_game(photo.reading, rules, _grouped(rules, photo)) if photo.reading else None


def current(seat: Seat, photos: Sequence[StoredPhoto], rules: Rules) -> HandContent:
    """What people entered, plus the cards of photos that were read since.

    So the reader never writes to a hand, and cannot collide with somebody editing it.
    """
    content = seat.content
    entries = [entry for entry in content.entries if entry.photo in (None, *seat.photos)]
    applied = [key for key in content.applied if key in seat.photos]
    for photo in photos:
        if photo.id in applied or (reading := reading_in_game(photo, rules)) is None:
            continue
        applied.append(photo.id)
        first = 1 + max((entry.group for entry in entries if entry.group is not None), default=-1)
        entries += (
            Entry(
                label=reading.labels[place],
                group=first + number if _grouped(rules, photo) else None,
                photo=photo.id,
                place=place,
            )
            for number, group in enumerate(reading.groups)
            for place in group
        )
        entries += (
            Entry(label=card.label, ignored=True, photo=photo.id, place=place)
            for place, card in enumerate(reading.ignored, len(reading.cards))
        )
    checked = [key for key in content.checked if key in applied]
    dirty = [
        group
        for group in content.dirty
        if any(e.group == group and e in content.entries for e in entries)
    ]
    return content.model_copy(
        update={"entries": entries, "applied": applied, "checked": checked, "dirty": dirty}
    )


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
    entries = []
    for entry in content.entries:
        if entry.photo is not None and not (
            entry.photo in content.applied
            and entry.place is not None
            and entry.place < sizes[entry.photo]
        ):
            raise InputError("a card points to no card of an applied photo")
        entries.append(entry.model_copy(update={"label": parse_label(entry.label, rules.deck)}))
    if content.kamikaze and (rules.game != "cabo" or content.sum != 50):
        raise InputError("only a Cabo hand given as a sum of 50 can be marked as a kamikaze")
    return content.model_copy(update={"entries": entries})


def layout(content: HandContent) -> tuple[dict[int, list[int]], list[int]]:
    """The places in `entries` of each group's cards, and of the loose ones."""
    groups: dict[int, list[int]] = {}
    loose: list[int] = []
    for place, entry in enumerate(content.entries):
        if not entry.ignored:
            (loose if entry.group is None else groups.setdefault(entry.group, [])).append(place)
    return dict(sorted(groups.items())), loose


def to_hand(content: HandContent) -> Hand:
    if content.sum is not None:
        return Hand(sum=content.sum, kamikaze=content.kamikaze)
    groups, loose = layout(content)
    labels = [entry.label for entry in content.entries]
    return Hand(
        cards=tuple(labels[place] for place in loose),
        groups=tuple(tuple(labels[place] for place in places) for places in groups.values()),
        dead_pile=content.dead_pile,
        dirty=frozenset(number for number, group in enumerate(groups) if group in content.dirty),
    )


def from_hand(hand: Hand) -> HandContent:
    typed = hand.sum is None and not hand.doubts and hand.unread is None
    entries = [
        Entry(label=label, group=number)
        for number, group in enumerate(hand.groups)
        for label in group
    ]
    return HandContent(
        entries=entries + [Entry(label=label) for label in hand.cards],
        sum=hand.sum,
        empty=typed and not hand.cards,
        no_melds=typed and not hand.groups,
        kamikaze=hand.kamikaze,
        dead_pile=hand.dead_pile,
        dirty=sorted(hand.dirty),
    )
