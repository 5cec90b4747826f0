"""Stored games, and their links."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from cardtally.api.schemas.common import Id, Request
from cardtally.api.schemas.rounds import RoundOut
from cardtally.api.schemas.scores import RulesOut, ScoreOut
from cardtally.games.merging.questions import About, Choice
from cardtally.games.merging.receiving import Compared
from cardtally.games.operations import Operation
from cardtally.notes import Note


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
    teams: dict[str, list[str]] = Field(default={}, description="The people behind players.")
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
    teams: dict[str, list[str]] = {}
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
    round_notes: list[Note] = Field(description="For the open round: who deals, and the like.")
    teams: dict[str, list[str]]
    stamp: str
    start: dict[str, int]
    deck_gone: bool = Field(description="The taught deck has been deleted.")
    seated: bool = Field(description="A table photo has shown where the players sit.")
    waiting: list[WaitingRound]
    remarks: list[str] = Field(description="What a batch found wrong.")
    stale_reports: bool = Field(description="It has changed since a batch wrote its reports.")
    score: ScoreOut


class Link(Request):
    """A `link` or a `file`."""

    link: str | None = Field(default=None, description="Alone, or in a whole address or message.")
    file: str | None = Field(default=None, description="The text of an exported game file.")
    answers: dict[str, Choice] = Field(default={}, description="By the ids of the questions.")


class QuestionOut(BaseModel):
    """Both copies have changed one thing."""

    id: str
    about: About
    subject: str = Field(
        description="A round's number, the name of an option or a player, or a game file's field."
    )
    player: str | None = Field(description="Whose setting it is, as with `start`.")
    mine: Any = Field(
        description="Its value here; null if it is deleted or not set. A round has `hands`, "
        "`caller`, `doubled`, `open` and `has_photos`. A hand has its `player`, and one of "
        "`sum`, `points`, `kamikaze` and `absent` once it has a value."
    )
    theirs: Any
    rules: RulesOut
    choices: list[Choice] = Field(description="With `both`, two rounds are kept.")
    cause: Note | None = Field(description="Why the two copies' changes do not fit together.")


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
    compared: Compared = Field(
        description="Beside the copy here: `newer` brings something, `different` has questions."
    )
    questions: list[QuestionOut] = Field(description="Those that have no answer yet.")


class Freed(BaseModel):
    freed: int


class GameBrief(BaseModel):
    teams: dict[str, list[str]]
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


class Revision(BaseModel):
    revision: int


class Changed(BaseModel):
    game: GameOut
    rounds: list[RoundOut] = Field(description="Those that the operations named.")
