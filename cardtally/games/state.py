"""A game as it is stored."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from cardtally.errors import ConflictError, NotFoundError
from cardtally.notes import note
from cardtally.scoring.games import Game
from cardtally.scoring.hands import DeadPile, Role
from cardtally.vision.reading import Reading

Json = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """A card as people have left it."""

    label: str
    group: int | None = None
    ignored: bool = False
    face_up: bool = False
    photo: str | None = None
    place: int | None = None


@dataclass(frozen=True)
class HandContent:
    """What people entered for a hand. The API's schema describes each field."""

    entries: list[Entry] = field(default_factory=list)
    applied: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    accepted: list[str] | None = None
    sum: int | None = None
    points: int | None = None
    absent: bool = False
    entering: bool = False
    empty: bool = False
    no_melds: bool = False
    kamikaze: bool = False
    dead_pile: DeadPile | None = None
    dirty: list[int] = field(default_factory=list)

    @property
    def has_cards(self) -> bool:
        """Its cards and photos count, and nothing stands in for them."""
        return self.sum is None and self.points is None and not self.absent

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "HandContent":
        return cls(**{**data, "entries": [Entry(**entry) for entry in data.get("entries", ())]})


@dataclass(kw_only=True)
class Versioned:
    """Something that two phones may change at once."""

    version: int = 0
    editor: str | None = None
    since: int = 0
    """The version from which only `editor` has changed it."""

    def seen_by(self, editor: str | None, version: int) -> bool:
        """A phone knows of its own changes, also of those whose answers have not reached it."""
        own = editor is not None and editor == self.editor and self.since <= version
        return version == self.version or own

    def check(self, editor: str | None, version: int, code: str = "hand_changed") -> None:
        if not self.seen_by(editor, version):
            raise ConflictError(note(code))

    def changed_by(self, editor: str | None) -> None:
        if editor is None or editor != self.editor:
            self.editor, self.since = editor, self.version
        self.version += 1


@dataclass
class Seat(Versioned):
    content: HandContent = field(default_factory=HandContent)
    photos: list[str] = field(default_factory=list)
    origin: str = ""
    """What a batch made this hand from."""


@dataclass(frozen=True)
class TablePart:
    """One hand in a photo of the whole table."""

    photo: str
    """The id under which its reading is stored, as if it had been photographed alone."""
    cards: list[int]
    """Places in the table's cards, and then its ignored ones."""
    player: int | None


@dataclass(frozen=True)
class TablePhoto:
    photo: str
    parts: list[TablePart] | None = None
    """None until it is read."""
    settled: bool = False
    """It is known whose each hand is."""


@dataclass
class Draft(Versioned):
    """Its version is that of the caller and the table photo; each seat has its own."""

    seats: list[Seat]
    caller: int | None = None
    called: bool = False
    dead_pile_gone: bool = False
    table: TablePhoto | None = None

    @property
    def facts(self) -> tuple[object, ...]:
        return self.caller, self.called, self.dead_pile_gone, self.table

    @property
    def essence(self) -> tuple[object, ...]:
        """All that bears on the score."""
        return self.facts, [(seat.content, seat.photos) for seat in self.seats]

    @property
    def blank(self) -> bool:
        empty = all(not seat.photos and seat.content == HandContent() for seat in self.seats)
        return empty and not self.called and self.table is None

    @property
    def photos(self) -> list[str]:
        table = [self.table.photo, *(p.photo for p in self.table.parts or ())] if self.table else []
        return [*(key for seat in self.seats for key in seat.photos), *table]

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def loads(cls, text: str) -> "Draft":
        data = json.loads(text)
        data["seats"] = [
            Seat(**{**seat, "content": HandContent.from_json(seat["content"])})
            for seat in data["seats"]
        ]
        if table := data.get("table"):
            parts = table["parts"] and [TablePart(**part) for part in table["parts"]]
            data["table"] = replace(TablePhoto(**table), parts=parts)
        return cls(**data)


@dataclass(frozen=True)
class StoredPhoto:
    id: str
    role: Role
    status: Literal["waiting", "read", "failed"]
    reading: Reading | None
    image: str
    """Whose picture it shows: its own, or that of the table it is a part of."""


@dataclass
class StoredRound:
    id: str
    draft: Draft
    confirmed: Draft | None

    @property
    def edited(self) -> bool:
        return self.confirmed is not None and self.confirmed.essence != self.draft.essence

    def seat(self, player: int) -> Seat:
        if not 0 <= player < len(self.draft.seats):
            raise NotFoundError(f"there is no player {player}; places are counted from 0")
        return self.draft.seats[player]


@dataclass
class Extras:
    """What is kept of a game besides its game file."""

    seating: list[float | None] = field(default_factory=list)
    """For each player, the direction of their hand from the middle of the last table photo."""
    remarks: list[str] = field(default_factory=list)
    """What a batch found wrong."""
    origin: str = ""
    """The rules that a batch last gave it."""
    learnt: list[str] = field(default_factory=list)
    """The taught decks that its corrections went to."""


@dataclass
class StoredGame:
    id: str
    name: str
    created: str
    setup: Game
    """Without rounds."""
    taught: str | None
    extras: Extras = field(default_factory=Extras)
