"""What a merge cannot decide, and what people answered."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from cardtally.games.ids import derived_id
from cardtally.games.versions import Version
from cardtally.notes import Note
from cardtally.schemas.parsing import TypedDict, parse
from cardtally.schemas.scores import RulesOut, rules_out
from cardtally.scoring.rules import Rules

Choice = Literal["mine", "theirs", "both"]
About = Literal["round", "option", "setting", "player", "game", "rules"]
EITHER: tuple[Choice, ...] = ("mine", "theirs")


class QuestionOut(TypedDict):
    """Both copies have changed one thing."""

    id: str
    about: About
    subject: str
    """A round's number, the name of an option or a player, or a game file's field."""
    player: str | None
    """Whose setting it is, as with `start`."""
    mine: Any
    """Its value here; null if it is deleted or not set. A round has `hands`, `caller`, `doubled`,
    `open` and `has_photos`. A hand has its `player`, and one of `sum`, `points`, `kamikaze` and
    `absent` once it has a value."""
    theirs: Any
    rules: RulesOut
    choices: list[Choice]
    """With `both`, two rounds are kept."""
    cause: Note | None
    """Why the two copies' changes do not fit together."""


@dataclass(frozen=True)
class Question:
    id: str
    about: About
    subject: str
    mine: Any
    theirs: Any
    rules: Rules
    choices: tuple[Choice, ...] = EITHER
    player: str | None = None
    cause: Note | None = None

    def to_json(self) -> QuestionOut:
        return {
            "id": self.id,
            "about": self.about,
            "subject": self.subject,
            "player": self.player,
            "mine": self.mine,
            "theirs": self.theirs,
            "rules": rules_out(self.rules),
            "choices": list(self.choices),
            "cause": self.cause,
        }


def question_id(owner: str, fact: str, mine: Version, theirs: Version) -> str:
    """An answer holds only for the two states that were shown."""
    return derived_id(owner, fact, sorted(mine.items()), sorted(theirs.items()))


@dataclass(frozen=True)
class Answers:
    by_id: Mapping[str, Choice] = field(default_factory=dict)
    otherwise: Choice | None = None

    @classmethod
    def parse(cls, sent: object) -> "Answers":
        return cls(parse(dict[str, Choice], sent, "answers"))

    def to(self, question: Question) -> Choice | None:
        choice = self.by_id.get(question.id, self.otherwise)
        return choice if choice in question.choices else None
