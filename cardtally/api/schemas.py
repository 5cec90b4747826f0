"""What the routes take and give."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from cardtally.deck import LONGEST_LABEL
from cardtally.games.operations import Operation
from cardtally.games.readiness import Status
from cardtally.games.records import ID_PATTERN
from cardtally.notes import Note
from cardtally.scoring.fields import LARGEST_SUM
from cardtally.scoring.hands import DeadPile, HandShape, Role
from cardtally.scoring.melds import Canasta
from cardtally.scoring.rules import Sentence

Id = Annotated[str, Field(pattern=ID_PATTERN)]
Place = Annotated[int, Field(ge=0)]
Name = str
Doubted = dict[str, Note]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Refusal(BaseModel):
    error: str
    note: Note | None = Field(
        default=None, description="The cause as a code and values, for translating."
    )


class CardOut(BaseModel):
    label: str
    confidence: float
    alternatives: list[str]
    corners: list[tuple[float, float]]


class PlaceOut(BaseModel):
    code: str
    at: tuple[float, float]


class Doubts(BaseModel):
    needs_review: bool
    warnings: list[str]
    notes: list[Note]
    places: list[PlaceOut] = Field(
        description="Where a card may have been missed or counted twice."
    )


class TableHandOut(Doubts):
    cards: list[int]
    groups: list[list[int]]


class ReadingOut(Doubts):
    deck: str | None
    surroundings: str = Field(default="", description="Of a whole table, for telling its side.")
    cards: list[CardOut]
    groups: list[list[int]]
    ignored: list[CardOut]
    hands: list[TableHandOut] | None = Field(
        default=None, description="Of a whole table, clockwise."
    )


class ReadOut(ReadingOut):
    photo: str


class FrameOut(BaseModel):
    reading: ReadingOut
    values: list[int | None] = Field(description="Of each hand that it shows.")
    rules: dict[str, Any] | None = Field(description="Those that gave them, as a rules file.")
    summary: str = Field(description="To be passed back with later frames, and with the photo.")
    new: bool = Field(description="These are other cards than those that were taken last.")
    steady: bool = Field(description="Enough frames agree, so it is time to take the photo.")
    advice: str | None = Field(description="The code of what would help.")


class HandScoreOut(BaseModel):
    value: int | None
    why: str
    reasons: list[Note]
    warnings: list[str]
    notes: list[Note]
    needs_review: bool


class RoundScoreOut(BaseModel):
    caller: str | None
    points: dict[str, int | None]
    totals: dict[str, int]
    why: dict[str, str]
    reasons: dict[str, list[Note]]
    counted: bool


class ScoreOut(BaseModel):
    rounds: list[RoundScoreOut]
    totals: dict[str, int]
    standings: list[str]
    finished: bool
    winners: list[str]
    warnings: list[str]
    notes: list[Note]
    needs_review: bool
    tie: Note | None = Field(description="How equal best totals were settled.")


class SettingOut(BaseModel):
    value: Any
    kind: str
    meaning: str
    choices: list[str]
    least: int


class RulesOut(BaseModel):
    name: str
    title: str
    saved_as: str
    game: str
    deck: str | None
    most_players: int
    highest_wins: bool
    labels: list[str] = Field(description="The cards in play.")
    suitless: list[str] = Field(description="Ranks whose suit cannot change their value.")
    hand: HandShape
    explained: list[Sentence]
    settings: dict[str, SettingOut]


class NewGame(Request):
    id: Id | None = Field(
        default=None, description="Chosen by the client, so that a repeated request makes one game."
    )
    round: Id | None = Field(default=None, description="An id for its first round.")
    rules: str
    rules_name: str = Field(default="", description="What these rules were saved as.")
    options: dict[str, Any] = {}
    players: list[str]
    name: str = ""
    start: dict[str, int] = {}
    starter: str | None = None
    taught: str | None = Field(default=None, description="The name of a taught deck.")


class GameChange(Request):
    """Only the fields that are given change."""

    play_on: bool = False
    ended: bool = False
    taught: str | None = None
    name: str = ""
    players: list[str] = Field(
        default=[],
        description="Everyone in the old order: a changed name renames, a further one joins.",
    )
    start: dict[str, int] = {}
    starter: str | None = None
    options: dict[str, Any] = Field(
        default={}, description="House rules. They rescore the whole game."
    )
    stamp: str | None = Field(
        default=None, description="Of the game as it was seen. Another gives 409."
    )


Operated = Annotated[Operation, Field(discriminator="kind")]


class Operations(Request):
    operations: list[Operated]


class Preview(GameChange):
    operations: list[Operated] = []


class WaitingRound(BaseModel):
    id: str
    number: int
    cause: Note | None = Field(description="Null if it only needs confirming.")


class RoundBrief(BaseModel):
    id: str
    confirmed: bool
    edited: bool


class GameOut(BaseModel):
    id: str
    name: str
    created: str
    rules: RulesOut
    players: list[str]
    starter: str | None
    taught: str | None
    play_on: bool
    ended: bool
    rounds: list[RoundBrief] = Field(
        description="In order. The score covers those up to the last confirmed one."
    )
    open_round: str | None
    stamp: str
    start: dict[str, int]
    deck_gone: bool = Field(description="The taught deck has been deleted.")
    seated: bool = Field(description="A table photo has shown where the players sit.")
    waiting: list[WaitingRound]
    remarks: list[str] = Field(description="What a batch found wrong.")
    stale_reports: bool = Field(description="It has changed since a batch wrote its reports.")
    score: ScoreOut


class Link(Request):
    link: str


class LinkOut(BaseModel):
    link: str
    qr: str | None = Field(description="A data URL, or null if the link is too long for one.")


class SharedOut(BaseModel):
    id: str
    name: str
    created: str | None
    players: list[str]
    start: dict[str, int]
    rules: RulesOut
    score: ScoreOut
    compared: Literal["new", "same", "newer", "older", "different"] = Field(
        description="The link beside the copy that is here."
    )


class Freed(BaseModel):
    freed: int


class GameBrief(BaseModel):
    id: str
    name: str
    created: str
    rules: str
    title: str
    saved_as: str
    players: list[str]
    totals: dict[str, int]
    stale_reports: bool
    rounds: int
    finished: bool
    winners: list[str]
    taught: str | None
    waiting: list[WaitingRound]
    remarks: list[str]


class PlayerStanding(BaseModel):
    player: str
    played: int
    won: int
    rounds: int
    points: int = Field(description="The sum of their totals.")
    win_share: float | None = Field(description="This and the next two are of finished games.")
    average: float | None
    best: int | None


class Standings(BaseModel):
    game: str
    saved_as: str
    players: list[PlayerStanding]


class Revision(BaseModel):
    revision: int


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
    kind: Literal["run", "set", "illegal"]
    canasta: Canasta | None
    points: int


class HandOut(BaseModel):
    id: str = Field(description="It stays with the hand when that goes to another player.")
    player: str
    version: int
    content: HandContent
    photos: list[PhotoOut]
    status: Status
    problem: Note | None
    doubts: list[Note] = Field(description="All that somebody has yet to look at.")
    warnings: list[Note] = Field(
        description="What the rules find odd. It does not block the round."
    )
    unsure: list[int] = Field(description="Places in `entries` of cards that were hard to read.")
    value: int | None = Field(description="Before any caller rule.")
    points: int | None = Field(description="For the round, once every hand has a value.")
    reasons: list[Note]
    struck: list[int] = Field(description="Places in `entries` of cards that leave or cancel.")
    melds: list[MeldOut]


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


class Changed(BaseModel):
    game: GameOut
    rounds: list[RoundOut] = Field(description="Those that the operations named.")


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


class ExampleOut(BaseModel):
    id: str
    label: str
    corrected: bool


class DeckOut(BaseModel):
    id: str
    name: str
    deck: str | None = Field(description="Null if its labels are its own.")
    labels: list[str]
    examples: list[ExampleOut]
    missing: list[str] = Field(description="The labels that have no example.")


class Relabelling(Request):
    label: str


class Face(Request):
    label: str
    jpeg: str = Field(json_schema_extra={"format": "base64"})
    whole: bool = True


class Lesson(Request):
    name: str
    deck: str | None = Field(default=None, description="Null for labels of one's own.")
    faces: list[Face]
    new: bool = Field(default=False, description="Give 409 if a deck has this name.")
