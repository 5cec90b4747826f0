"""A game as it is stored."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from cardtally.checking.contents import HandContent, HandPhoto
from cardtally.errors import ConflictError, NotFoundError
from cardtally.notes import note
from cardtally.scoring.games import Game

Json = dict[str, Any]


@dataclass(kw_only=True)
class Versioned:
    """Something that two phones may change at once."""

    version: int = 0
    editor: str | None = None
    since: int = 0
    """The version from which only `editor` has changed it."""

    def check(self, editor: str | None, version: int, code: str = "hand_changed") -> None:
        """A phone knows of its own changes, also of those whose answers have not reached it."""
        own = editor is not None and editor == self.editor and self.since <= version
        if version != self.version and not own:
            raise ConflictError(note(code))

    def changed_by(self, editor: str | None) -> None:
        if editor is None or editor != self.editor:
            self.editor, self.since = editor, self.version
        self.version += 1


@dataclass
class StoredHand(Versioned):
    content: HandContent = field(default_factory=HandContent)
    photos: list[str] = field(default_factory=list)
    """Its own. With none, it has its part of the table photo, if there is one."""
    origin: str = ""
    """What a batch made it from."""
    moved_from: int | None = None
    """The version that it had before it went to another player, if it is unchanged since."""

    @property
    def blank(self) -> bool:
        return not self.photos and self.content == HandContent()

    def changed_by(self, editor: str | None) -> None:
        super().changed_by(editor)
        self.moved_from = None


@dataclass(frozen=True)
class TablePart:
    """One hand in a photo of the whole table."""

    photo: str
    """The id under which its reading is stored, as if it had been photographed alone."""
    cards: list[int]
    """Places in the table's cards, and then its ignored ones."""
    hand: str


@dataclass(frozen=True)
class TablePhoto:
    photo: str
    parts: list[TablePart] | None = None
    """None until it is read."""
    settled: bool = False
    """It is known whose each hand is."""
    arranged: str = ""
    """Changes whenever a person, and not the reader, says whose the hands are."""

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "TablePhoto":
        parts = data["parts"] and [TablePart(**part) for part in data["parts"]]
        return replace(cls(**data), parts=parts)


@dataclass
class Draft(Versioned):
    """Its version is that of the caller and the table photo; each hand has its own.

    A hand keeps its id when it goes to another player, so what was entered moves with its cards.
    """

    owners: list[str] = field(default_factory=list)
    """The id of each player's hand."""
    hands: dict[str, StoredHand] = field(default_factory=dict)
    """Also those that are nobody's. One that is not listed is blank."""
    caller: int | None = None
    called: bool = False
    dead_pile_gone: bool = False
    doubled: bool = False
    table: TablePhoto | None = None

    def hand(self, key: str) -> StoredHand:
        return self.hands.setdefault(key, StoredHand())

    @property
    def seats(self) -> list[StoredHand]:
        """Each player's hand."""
        return [self.hand(key) for key in self.owners]

    @property
    def parts(self) -> list[TablePart]:
        return (self.table.parts or []) if self.table else []

    def photos_of(self, key: str) -> list[str]:
        return self.hand(key).photos or [part.photo for part in self.parts if part.hand == key]

    def player_of(self, key: str) -> int | None:
        return self.owners.index(key) if key in self.owners else None

    def key_of(self, player: int) -> str:
        if not 0 <= player < len(self.owners):
            raise NotFoundError(f"there is no player {player}; places are counted from 0")
        return self.owners[player]

    def seat_players(self, count: int, absent: bool) -> None:
        """Whoever has joined since gets a hand."""
        for player in range(len(self.owners), count):
            self.owners.append(key := f"p{player}")
            while key in self.owners[:-1] or any(part.hand == key for part in self.parts):
                self.owners[-1] = key = key + "x"
            self.hands[key] = StoredHand(HandContent(absent=absent))

    def move_hands(self, owners: list[str]) -> None:
        """A hand that changes players gets a version that no hand had, so a change that was meant
        for a player's old hand cannot land on their new one."""
        newest = 1 + max((hand.version for hand in self.hands.values()), default=0)
        for place, key in enumerate(owners):
            if self.owners[place : place + 1] != [key]:
                hand = self.hand(key)
                hand.moved_from = hand.version if hand.moved_from is None else hand.moved_from
                hand.version = newest
        self.owners = list(owners)

    @property
    def scored_state(self) -> tuple[object, ...]:
        """All that bears on the score."""
        hands = [(self.hand(key).content, self.photos_of(key)) for key in self.owners]
        settled = self.table and self.table.settled
        return self.caller, self.called, self.dead_pile_gone, self.doubled, settled, hands

    @property
    def blank(self) -> bool:
        return all(hand.blank for hand in self.seats) and not self.called and self.table is None

    @property
    def photos(self) -> list[str]:
        table = [self.table.photo, *(part.photo for part in self.parts)] if self.table else []
        return [*(key for hand in self.hands.values() for key in hand.photos), *table]

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Draft":
        hands = {
            key: StoredHand(**{**hand, "content": HandContent.from_json(hand["content"])})
            for key, hand in data["hands"].items()
        }
        table = data["table"] and TablePhoto.from_json(data["table"])
        return cls(**{**data, "hands": hands, "table": table})


@dataclass(frozen=True)
class StoredPhoto(HandPhoto):
    image: str
    """Whose picture it shows: its own, or that of the table it is a part of."""
    freed: bool = False
    """Its picture was deleted to free space."""


@dataclass
class StoredRound:
    id: str
    draft: Draft
    confirmed: Draft | None
    deleted: bool = False

    @property
    def edited(self) -> bool:
        return self.confirmed is not None and self.confirmed.scored_state != self.draft.scored_state

    @property
    def has_entries(self) -> bool:
        """Its draft is not what counts."""
        return self.confirmed is None or self.edited

    @property
    def photos(self) -> list[str]:
        return [*self.draft.photos, *(self.confirmed.photos if self.confirmed else ())]


@dataclass
class Extras:
    """What is kept of a game besides its game file."""

    seating: list[float | None] = field(default_factory=list)
    """For each player, the direction of their hand from the table's middle in the game before."""
    remarks: list[str] = field(default_factory=list)
    """What a batch found wrong."""
    origin: str = ""
    """The rules that a batch last gave it."""
    learnt: list[str] = field(default_factory=list)
    """The taught decks that its corrections went to."""
    reported: int | None = None
    """Its revision when a batch last wrote its reports."""
    after: str = ""
    """The game that it was started from by playing again."""


@dataclass
class StoredGame:
    id: str
    name: str
    created: str
    setup: Game
    """Without rounds."""
    taught: str | None
    extras: Extras = field(default_factory=Extras)
    player_ids: tuple[str, ...] = ()
    """They stay through renaming, and are the same in every copy of the game."""
