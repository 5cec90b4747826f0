"""Every change that can be made to a game, other than adding a photo, as typed data."""

from typing import Annotated, Any, Literal, NotRequired

from cardtally.checking.contents import HandContent
from cardtally.schemas.parsing import Limit, Place, TypedDict


class SetName(TypedDict):
    kind: Literal["set_name"]
    name: str
    was: NotRequired[str]


class SetOption(TypedDict):
    """A house rule. It rescores the whole game."""

    kind: Literal["set_option"]
    option: str
    value: Any
    was: NotRequired[Any]
    """Here and in the other settings: if somebody has set a third value, the change is refused."""


class SetTaught(TypedDict):
    kind: Literal["set_taught"]
    taught: str | None
    was: NotRequired[str | None]


class SetEnd(TypedDict):
    """End a game early, or play on past its end."""

    kind: Literal["set_ended", "set_play_on"]
    value: bool


class SetStarter(TypedDict):
    kind: Literal["set_starter"]
    player: int | None
    was: NotRequired[int | None]


class SetWinner(TypedDict):
    """End the game with the winner whom the players name."""

    kind: Literal["set_winner"]
    player: int


class SetTeam(TypedDict):
    """Name the people behind a player. With none, it is one person again."""

    kind: Literal["set_team"]
    player: int
    people: list[str]
    was: NotRequired[list[str]]


class RenamePlayer(TypedDict):
    kind: Literal["rename_player"]
    player: int
    name: str
    was: NotRequired[str]


class SetStart(TypedDict):
    kind: Literal["set_start"]
    player: int
    total: int
    was: NotRequired[int]


class AddPlayer(TypedDict):
    """They sit out the rounds that are confirmed."""

    kind: Literal["add_player"]
    name: str
    total: int


class RemovePlayer(TypedDict):
    """Only whoever joined last, with their hands."""

    kind: Literal["remove_player"]
    name: str


class UpdateFromLink(TypedDict):
    """Merge a link into its game. It is refused if both have changed the same thing."""

    kind: Literal["update_from_link"]
    link: str
    replace: NotRequired[bool]
    """Take the link's side there instead."""


class SetHand(TypedDict):
    kind: Literal["set_hand"]
    round: str
    hand: str | int
    """Its id, which follows it to another player; or a player's place."""
    version: int
    content: HandContent
    photos: NotRequired[Annotated[list[str], Limit(most=200)] | None]
    """Those that were seen. A sum that would hide another is refused."""


class RemovePhoto(TypedDict):
    kind: Literal["remove_photo"]
    round: str
    hand: str | int
    photo: str


class GiveHand(TypedDict):
    """Two players swap hands, so that `player` has this one."""

    kind: Literal["give_hand"]
    round: str
    hand: str
    player: int


class SetCaller(TypedDict):
    kind: Literal["set_caller"]
    round: str
    player: int | None
    version: NotRequired[int | None]
    """The round's. If it is given, a newer caller is not replaced."""


class SetFact(TypedDict):
    kind: Literal["set_dead_pile_gone", "set_doubled"]
    round: str
    value: bool


class SeatedHand(TypedDict):
    cards: Annotated[list[Place], Limit(most=400)]
    """Through the photo's cards, then its ignored ones."""
    player: Place | None
    """Null for cards that are nobody's."""


class AssignHands(TypedDict):
    """Say anew which cards of the table photo are a hand, and whose."""

    kind: Literal["assign_hands"]
    round: str
    photo: str
    version: int
    hands: list[SeatedHand]
    settled: bool


class Confirm(TypedDict):
    kind: Literal["confirm"]
    round: str
    stamp: NotRequired[str]
    """Of the round as it was seen. If it has changed since, the change is refused."""


class WholeRound(TypedDict):
    """`revert` drops the edits made since a round was confirmed."""

    kind: Literal["revert", "delete_round", "remove_table"]
    round: str


class Undo(TypedDict):
    kind: Literal["undo"]
    change: str


GameOperation = (
    SetName
    | SetOption
    | SetTaught
    | SetEnd
    | SetStarter
    | SetWinner
    | SetTeam
    | RenamePlayer
    | SetStart
    | AddPlayer
    | RemovePlayer
)
RoundOperation = (
    SetHand | RemovePhoto | GiveHand | SetCaller | SetFact | AssignHands | Confirm | WholeRound
)
Operation = GameOperation | RoundOperation | UpdateFromLink | Undo
