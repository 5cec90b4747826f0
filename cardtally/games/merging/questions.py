"""What a merge cannot decide, and what people answered."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, get_args

from cardtally.errors import InputError
from cardtally.games.ids import derived_id
from cardtally.games.state import Json
from cardtally.games.versions import Version
from cardtally.notes import Note
from cardtally.scoring.rules import Rules

Choice = Literal["mine", "theirs", "both"]
About = Literal["round", "option", "setting", "player", "game", "rules"]
EITHER: tuple[Choice, ...] = ("mine", "theirs")


@dataclass(frozen=True)
class Question:
    """The API's schema describes each field."""

    id: str
    about: About
    subject: str
    mine: Any
    theirs: Any
    rules: Rules
    choices: tuple[Choice, ...] = EITHER
    player: str | None = None
    cause: Note | None = None

    def to_json(self) -> Json:
        return vars(self) | {
            "rules": self.rules.to_json(),
            "choices": list(self.choices),
            "cause": self.cause and asdict(self.cause),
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
        if not isinstance(sent, dict) or any(c not in get_args(Choice) for c in sent.values()):
            raise InputError("answers gives mine, theirs or both for each question's id")
        return cls(sent)

    def to(self, question: Question) -> Choice | None:
        choice = self.by_id.get(question.id, self.otherwise)
        return choice if choice in question.choices else None
