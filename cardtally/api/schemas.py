"""What the routes take and give."""

from typing import Annotated, Any, Literal

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from cardtally.notes import Note
from cardtally.scoring.gamefile import LARGEST_SUM
from cardtally.scoring.hands import DeadPile
from cardtally.scoring.melds import Canasta

ID_PATTERN = r"^[A-Za-z0-9_-]{8,64}$"
Id = Annotated[str, Field(pattern=ID_PATTERN)]
Place = Annotated[int, Field(ge=0)]
Role = Literal["table", "hand"]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Refusal(BaseModel):
    error: str


class CardOut(BaseModel):
    label: str
    confidence: float
    alternatives: list[str]
    corners: list[tuple[float, float]]


class ReadingOut(BaseModel):
    needs_review: bool
    warnings: list[str]
    notes: list[Note]
    cards: list[CardOut]
    groups: list[list[int]]
    ignored: list[CardOut]


class ReadOut(ReadingOut):
    photo: str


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


class SettingOut(BaseModel):
    value: Any
    kind: str
    meaning: str
    choices: list[str]
    least: int


class RulesOut(BaseModel):
    name: str
    title: str
    game: str
    deck: str
    most_players: int
    highest_wins: bool
    labels: list[str] = Field(description="The cards in play.")
    settings: dict[str, SettingOut]


class NewGame(Request):
    id: Id | None = Field(
        default=None, description="Chosen by the client, so that a repeated request makes one game."
    )
    rules: str
    options: dict[str, Any] = {}
    players: list[str]
    starter: str | None = None
    taught: str | None = Field(default=None, description="The name of a taught deck.")


class GameChange(Request):
    """Only the fields that are given change."""

    play_on: bool = False
    ended: bool = False
    taught: str | None = None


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
    score: ScoreOut


class GameBrief(BaseModel):
    id: str
    name: str
    created: str
    rules: str
    players: list[str]
    rounds: int
    finished: bool
    winners: list[str]


class Entry(Request):
    """A card as people have left it."""

    label: str = Field(max_length=12)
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


class PhotoOut(BaseModel):
    id: str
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
    player: str
    version: int
    content: HandContent
    photos: list[PhotoOut]
    status: Literal["missing", "reading", "unsettled", "doubtful", "ready"]
    problem: Note | None
    value: int | None = Field(description="Before any caller rule.")
    points: int | None = Field(description="For the round, once every hand has a value.")
    reasons: list[Note]
    struck: list[int] = Field(description="Places in `entries` of cards that leave or cancel.")
    melds: list[MeldOut]


class RoundOut(BaseModel):
    id: str
    number: int
    caller: int | None
    called: bool = Field(description="The caller, or that there was none, has been given.")
    dead_pile_gone: bool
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


class Confirmation(Request):
    stamp: str


class ExampleOut(BaseModel):
    id: str
    label: str
    corrected: bool


class DeckOut(BaseModel):
    id: str
    name: str
    deck: str
    examples: list[ExampleOut]


class Face(Request):
    label: str
    jpeg: Base64Bytes = Field(max_length=400_000)
    whole: bool = True


class Lesson(Request):
    name: str
    deck: str
    faces: list[Face] = Field(min_length=1, max_length=120)
