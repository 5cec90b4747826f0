"""A hand as people enter and mend it, to and from a hand as the rules score it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, get_args

from cardtally.labels import BACK, UNREAD
from cardtally.notes import Note
from cardtally.schemas.parsing import Id, Label, Limit, Place
from cardtally.scoring.handfile import MOST_CARDS, tallied_parts
from cardtally.scoring.hands import DeadPile, Hand, HandShape, Role
from cardtally.scoring.rules import Rules
from cardtally.scoring.sightings import Sighting
from cardtally.vision.reading import SURE, Card, Reading

_FEW = Limit(most=60)
_Code = Annotated[str, Limit(pattern=r"^[ -~]{0,64}$")]


@dataclass(frozen=True)
class Entry:
    """A card as people have left it."""

    label: Label
    group: Place | None = None
    """A Skyjo column or a Buraco meld; null for a loose card."""
    ignored: bool = False
    face_up: bool = False
    """It was wrongly read as face down."""
    photo: Id | None = None
    place: Place | None = None
    """Counts through the photo's read cards, then its ignored ones."""
    answered: bool = False
    """Somebody has chosen its label."""
    partner: bool = False
    """A team's second member holds it."""


@dataclass(frozen=True)
class HandContent:
    """What people entered for a hand."""

    entries: Annotated[list[Entry], Limit(most=4 * MOST_CARDS)] = field(default_factory=list)
    applied: Annotated[list[Id], _FEW] = field(default_factory=list)
    """Photos whose cards `entries` accounts for."""
    checked: Annotated[list[Id], _FEW] = field(default_factory=list)
    """Doubtful photos that somebody looked at."""
    accepted: Annotated[list[_Code], _FEW] = field(default_factory=list)
    """Codes of dismissed doubts that are about no one photo."""
    sum: int | None = None
    """Replaces the cards."""
    points: int | None = None
    """The round's final score, from paper."""
    absent: bool = False
    """The player sits the round out."""
    entering: bool = False
    """More cards are to come."""
    empty: bool = False
    """It is meant that no cards are left in hand."""
    no_melds: bool = False
    """It is meant that nothing was melded."""
    kamikaze: bool = False
    dead_pile: DeadPile | None = None
    dirty: Annotated[list[Place], _FEW] = field(default_factory=list)
    """Melds that count as dirty canastas."""
    partner_empty: bool = False
    """As `empty`, of a team's second member."""
    counts: dict[str, int] = field(default_factory=dict)
    """The rules' `hand.counts` name them."""
    tally: dict[str, int] | None = None
    """Replaces the cards. The rules' `hand.tally` names its numbers."""

    @property
    def has_cards(self) -> bool:
        """Its cards and photos count, and nothing stands in for them."""
        return (self.sum, self.points, self.tally) == (None, None, None) and not self.absent

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "HandContent":
        given = {name: value for name, value in data.items() if value is not None}
        return cls(**{**given, "entries": [Entry(**entry) for entry in data.get("entries", ())]})


@dataclass(frozen=True)
class HandPhoto:
    id: str
    role: Role
    status: Literal["waiting", "read", "failed"]
    reading: Reading | None
    name: str = field(default="", kw_only=True)
    """What a warning calls it, if it is a file."""


@dataclass(frozen=True)
class GivenHand:
    content: HandContent = field(default_factory=HandContent)
    photos: Sequence[HandPhoto] = ()


def read_card(entry: Entry, photos: Sequence[HandPhoto]) -> Card | None:
    """What the reader saw where an entry's card lies, if it came from a photo."""
    for photo in photos:
        if photo.id == entry.photo and photo.reading and entry.place is not None:
            return photo.reading.all_cards[entry.place]
    return None


def _rivals(card: Card) -> tuple[str, ...]:
    return card.alternatives if card.confidence < SURE and card.label not in (BACK, UNREAD) else ()


def _labels(reading: Reading, rules: Rules, grouped: bool) -> list[str]:
    """The rules settle a doubtful card that cannot be what it was read as. A clear one stays."""
    cards, labels = reading.all_cards, []
    for card in cards:
        possible = (label for label in (card.label, *_rivals(card)) if rules.copies(label))
        labels.append(next(possible, card.label) if _rivals(card) else card.label)
    for group in reading.own.groups if grouped else ():
        if rules.melds_legal([labels[place] for place in group]):
            continue
        mends: dict[int, str] = {}
        for place in group:
            for label in filter(rules.copies, _rivals(cards[place])):
                if rules.melds_legal([label if at == place else labels[at] for at in group]):
                    mends.setdefault(place, label)
        if len(mends) == 1:  # of two cards that could be at fault, a person must choose
            ((place, label),) = mends.items()
            labels[place] = label
    return labels


def _entries_of(photo: HandPhoto, reading: Reading, rules: Rules, first_group: int) -> list[Entry]:
    """Cards outside the hand are ignored, but keep their groups in case they are wanted."""
    grouped = rules.hand.grouped(photo.role)
    groups = [group for hand in (reading.own, *reading.others) for group in hand.groups]
    numbers = {at: number for number, group in enumerate(groups, first_group) for at in group}
    return [
        Entry(
            label,
            numbers.get(place) if grouped else None,
            ignored=place not in reading.own.cards,
            photo=photo.id,
            place=place,
            partner=photo.role == "partner",
        )
        for place, label in enumerate(_labels(reading, rules, grouped))
    ]


def current(content: HandContent, photos: Sequence[HandPhoto], rules: Rules) -> HandContent:
    """What people entered, plus the cards of photos that were read since.

    So the reader never writes to a hand, and cannot collide with somebody editing it.
    """
    own, accepted = [photo.id for photo in photos], content.accepted
    entries = [entry for entry in content.entries if entry.photo in (None, *own)]
    applied = [key for key in content.applied if key in own]
    kept = {entry.group for entry in entries}
    for photo in photos:
        if photo.id not in applied and photo.reading is not None:
            applied, accepted = [*applied, photo.id], []
            last = max((entry.group for entry in entries if entry.group is not None), default=-1)
            entries += _entries_of(photo, photo.reading, rules, last + 1)
    checked = [key for key in content.checked if key in applied]
    dirty = [group for group in content.dirty if group in kept]
    return replace(
        content, entries=entries, applied=applied, checked=checked, accepted=accepted, dirty=dirty
    )


def layout(content: HandContent) -> tuple[dict[int, list[int]], list[int]]:
    """The places in `entries` of each group's cards, and of the loose ones."""
    groups: dict[int, list[int]] = {}
    loose: list[int] = []
    for place, entry in enumerate(content.entries):
        if not entry.ignored:
            (loose if entry.group is None else groups.setdefault(entry.group, [])).append(place)
    return dict(sorted(groups.items())), loose


def blanks(content: HandContent, shape: HandShape, went_out: bool) -> tuple[Note, ...]:
    if content.tally is not None:
        return shape.blanks((), tallied_parts(content.tally), went_out)
    if not content.has_cards:
        return ()
    filled: set[Role] = set()
    for entry in content.entries:
        if not entry.ignored:
            held: Role = "partner" if entry.partner else "hand"
            filled.add(held if entry.group is None else "table")
    meant: dict[Role, bool] = {
        "table": content.no_melds,
        "hand": content.empty,
        "partner": content.partner_empty,
    }
    return shape.blanks(filled, [part for part, empty in meant.items() if empty], went_out)


def to_hand(content: HandContent) -> Hand:
    hand = Hand(counts=content.counts, dead_pile=content.dead_pile)
    if not content.has_cards:
        return replace(
            hand,
            sum=content.sum,
            points=content.points,
            absent=content.absent,
            kamikaze=content.kamikaze,
            tally=content.tally,
        )
    groups, loose = layout(content)
    labels = [entry.label for entry in content.entries]
    return replace(
        hand,
        cards=tuple(labels[place] for place in loose),
        groups=tuple(tuple(labels[place] for place in places) for places in groups.values()),
        dirty=frozenset(number for number, group in enumerate(groups) if group in content.dirty),
    )


def from_hand(hand: Hand, said: Collection[Role] | None = None) -> HandContent:
    """`said` are the parts that are meant as they are. By default all are, unless in doubt."""
    if said is None:
        typed = hand.compared and (hand.sum, hand.tally, hand.unread) == (None, None, None)
        return from_hand(hand, get_args(Role) if typed and not hand.doubts else ())
    melded = [Entry(label, number) for number, group in enumerate(hand.groups) for label in group]
    return HandContent(
        entries=[*melded, *map(Entry, hand.cards)],
        sum=hand.sum,
        points=hand.points,
        absent=hand.absent,
        empty="hand" in said and not hand.cards,
        no_melds="table" in said and not hand.groups,
        partner_empty="partner" in said and hand.team,
        kamikaze=hand.kamikaze,
        dead_pile=hand.dead_pile,
        dirty=sorted(hand.dirty),
        counts=dict(hand.counts),
        tally=None if hand.tally is None else dict(hand.tally),
    )


def sighting(content: HandContent, photo: HandPhoto, reading: Reading) -> Sighting:
    """What a photo still gives to the hand, as it has been mended."""
    own = [entry for entry in content.entries if entry.photo == photo.id and not entry.ignored]
    groups = (
        tuple(entry.label for entry in own if entry.group == group)
        for group in dict.fromkeys(entry.group for entry in own)
    )
    return Sighting(
        photo.name or photo.id,
        tuple(groups),
        hash(frozenset(reading.all_cards[entry.place or 0].corners for entry in own)),
        melds=any(entry.group is not None for entry in own),
        checked=photo.id in content.checked,
    )


def format_cards(content: HandContent) -> str:
    """As they would be typed."""
    hand = to_hand(content)
    groups = " | ".join(" ".join(group) for group in hand.groups)
    if len(hand.groups) == 1:
        groups += " |"
    return " ".join(filter(None, (groups, *hand.cards)))
