"""A stored round and its hands."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from cardtally.api.schemas.common import Id, Place, Request
from cardtally.api.schemas.readings import ReadingOut
from cardtally.checking.hands import Status
from cardtally.deck import LONGEST_LABEL
from cardtally.notes import Note
from cardtally.scoring.fields import LARGEST_SUM
from cardtally.scoring.hands import DeadPile, Role
from cardtally.scoring.melds import Canasta


class Entry(Request):
    """A card as people have left it."""

    label: str = Field(max_length=LONGEST_LABEL)
    group: Place | None = Field(
        default=None, description="A Skyjo column or a Buraco meld; null for a loose card."
    )
    ignored: bool = False
    face_up: bool = Field(default=False, description="It was wrongly read as face down.")
    photo: Id | None = None
    place: Place | None = Field(
        default=None, description="Counts through the photo's read cards, then its ignored ones."
    )
    answered: bool = Field(default=False, description="Somebody has chosen its label.")
    partner: bool = Field(default=False, description="A team's second member holds it.")


class HandContent(Request):
    entries: list[Entry] = []
    applied: list[Id] = Field(
        default=[], max_length=60, description="Photos whose cards `entries` accounts for."
    )
    checked: list[Id] = Field(
        default=[], max_length=60, description="Doubtful photos that somebody looked at."
    )
    sum: int | None = Field(
        default=None,
        ge=-LARGEST_SUM,
        le=LARGEST_SUM,
        strict=True,
        description="Replaces the cards.",
    )
    points: int | None = Field(
        default=None,
        ge=-LARGEST_SUM,
        le=LARGEST_SUM,
        strict=True,
        description="The round's final score, from paper.",
    )
    absent: bool = Field(default=False, description="The player sits the round out.")
    entering: bool = Field(default=False, description="More cards are to come.")
    accepted: list[Annotated[str, Field(max_length=40)]] | None = Field(
        default=None,
        max_length=20,
        description="Codes of dismissed doubts that are about no one photo.",
    )
    empty: bool = Field(default=False, description="It is meant that no cards are left in hand.")
    no_melds: bool = Field(default=False, description="It is meant that nothing was melded.")
    kamikaze: bool = False
    dead_pile: DeadPile | None = None
    dirty: list[Place] = Field(
        default=[], max_length=60, description="Melds that count as dirty canastas."
    )
    partner_empty: bool = Field(default=False, description="As `empty`, of a team's second member.")
    counts: dict[str, int] = Field(default={}, description="The rules' `hand.counts` name them.")
    tally: dict[str, int] | None = Field(
        default=None, description="Replaces the cards. The rules' `hand.tally` names its numbers."
    )


class HandChange(Request):
    version: int = Field(description="The version that was edited. Any other gives 409.")
    content: HandContent
    photos: list[Id] | None = Field(
        default=None,
        max_length=200,
        description="Those that were seen. A sum that would hide another gives 409.",
    )


class PhotoOut(BaseModel):
    id: str
    image: str = Field(description="The id of its picture: its own, or a table photo's.")
    freed: bool = Field(description="Its picture was deleted to free space.")
    role: Role
    status: Literal["waiting", "read", "failed"]
    reading: ReadingOut | None = Field(
        description="What the model read. Corrections never change it."
    )


class MeldOut(BaseModel):
    group: int
    kind: Literal["run", "set", "red_threes", "illegal"]
    canasta: Canasta | None
    points: int


class CheckedHandOut(BaseModel):
    player: str
    parts: list[Role] = Field(description="Where there are several, each takes its own photos.")
    content: HandContent
    status: Status
    problem: Note | None
    doubts: list[Note] = Field(description="All that somebody has yet to look at.")
    warnings: list[Note] = Field(
        description="What the rules find odd. It does not block the round."
    )
    unsure: list[int] = Field(description="Places in `entries` of cards that are asked about.")
    repeated: list[int] = Field(description="Those of cards that another photo shows too.")
    value: int | None = Field(description="Before any caller rule.")
    points: int | None = Field(description="For the round, once every hand has a value.")
    reasons: list[Note]
    struck: list[int] = Field(description="Places in `entries` of cards that leave or cancel.")
    melds: list[MeldOut]


class HandOut(CheckedHandOut):
    id: str = Field(description="It stays with the hand when that goes to another player.")
    version: int
    photos: list[PhotoOut]


class ReadPhoto(Request):
    id: Id
    role: Role
    reading: dict[str, Any] = Field(description="An answer of `/read`.")


class HandCheck(Request):
    rules: str
    options: dict[str, Any] = {}
    content: HandContent = HandContent()
    photos: list[ReadPhoto] = Field(default=[], max_length=20)


class SeatedHand(Request):
    cards: list[Place] = Field(
        max_length=400, description="Through the photo's cards, then its ignored ones."
    )
    player: Place | None = Field(description="Null for cards that are nobody's.")


class TableOut(BaseModel):
    photo: PhotoOut
    hands: list[SeatedHand]
    settled: bool = Field(description="It is known whose each hand is.")


class TableChange(Request):
    photo: Id
    version: int = Field(description="The round's.")
    hands: list[SeatedHand] = Field(max_length=100)
    settled: bool = Field(default=True, description="A person has checked these names.")


class RoundOut(BaseModel):
    version: int = Field(description="Of the caller and the table photo.")
    needs_caller: bool
    table: TableOut | None
    id: str
    number: int
    caller: int | None
    called: bool = Field(description="The caller, or that there was none, has been given.")
    dead_pile_gone: bool
    doubled: bool
    confirmed: bool
    edited: bool = Field(
        description="It has changed since it was confirmed; the confirmed state still counts."
    )
    ready: bool
    stamp: str = Field(description="Names this state of the round, for confirming it.")
    hands: list[HandOut]
    notes: list[Note]


class RoundChange(Request):
    """Only the fields that are given change."""

    caller: Place | None = Field(default=None, description="A player's place, or null for nobody.")
    dead_pile_gone: bool = False
    doubled: bool = False
    version: int | None = Field(
        default=None, description="If given, replacing a newer caller gives 409."
    )


class Confirmation(Request):
    stamp: str
