"""Reasons, warnings and refusals, kept as data so that the page can translate them."""

import json
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import resources

LANGUAGES = ("en", "da", "de", "fr", "it", "pt")


@cache
def sentences(language: str) -> dict[str, str]:
    """The page reads the same files."""
    file = resources.files("cardtally") / "sentences" / f"{language}.json"
    return dict(json.loads(file.read_bytes()))


@dataclass(frozen=True)
class Note:
    """A sentence as a code and its values. `str()` gives it in English.

    A value `hand` says which hand of a table photo it is about, counted from 1, and a value
    `photo` which photo to check.
    """

    code: str
    values: dict[str, str | int] = field(default_factory=dict)
    round: int | None = None
    player: str | None = None

    def text(self, language: str) -> str:
        said = sentences(language)
        where = []
        if self.round is not None:
            where.append(said["in_round"].format(number=self.round))
        if self.player is not None:
            where.append(self.player)
        if "hand" in self.values:
            where.append(said["in_hand"].format(number=self.values["hand"]))
        text = said[self.code].format_map(self.values)
        if "photo" in self.values:
            text = said["doubtful"].format(photo=self.values["photo"], cause=text)
        return f"{', '.join(where)}: {text}" if where else text

    def about(self, photo: str) -> "Note":
        return replace(self, values=self.values | {"photo": photo})

    @property
    def bare(self) -> "Note":
        """Without the round, the player and the photo that it is about."""
        return Note(self.code, {name: v for name, v in self.values.items() if name != "photo"})

    def __str__(self) -> str:
        return self.text("en")


def note(code: str, **values: str | int) -> Note:
    return Note(code, values)
