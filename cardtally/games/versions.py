"""Which changes a copy of a game has seen.

Each fact of a game has a version vector, which counts how often each writer has changed it. So two
copies can tell whether one state follows the other, or both have changed it.
"""

import re
from dataclasses import dataclass, field, replace

from cardtally.games.ids import derived_id, new_id

Version = dict[str, int]
_RUN = new_id()
_FACT = re.compile(r"(round|entries) [1-9]\d{0,5}|(?!round|entries)[\w ]{1,60}", re.ASCII)


def writer(copy: str) -> str:
    """It is new in every run, so that two copies of a store's file never count as one writer."""
    return derived_id(_RUN, copy)[:8]


def follows(later: Version, earlier: Version) -> bool:
    """Whether `later` has seen every change that `earlier` has."""
    return all(later.get(writer, 0) >= count for writer, count in earlier.items())


def joined(first: Version, second: Version) -> Version:
    return {
        writer: max(first.get(writer, 0), second.get(writer, 0))
        for writer in sorted(first | second)
    }


def advanced(version: Version, writer: str) -> Version:
    return version | {writer: version.get(writer, 0) + 1}


def check_version(version: Version) -> None:
    """Of one that comes from outside."""
    if not all(type(count) is int and 0 < count < 10**12 for count in version.values()):
        raise ValueError("this is not a version")


@dataclass
class History:
    """It outlives its game, so that an older backup cannot bring the game back unasked."""

    base: Version = field(default_factory=dict)
    """The version of every fact that is not listed. Only games from before versions have one."""
    versions: dict[str, Version] = field(default_factory=dict)
    """A deleted fact stays listed."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of each fact as it was when its version was last set."""
    numbers: dict[str, int] = field(default_factory=dict)
    """By a round's id in this store, the number that it has in every copy."""
    copy: str = ""
    """Tells this copy of the game from every other, also from one that was here before."""

    @classmethod
    def unknown(cls, content: object) -> "History":
        """For a copy that does not say what it has seen. Whatever differs in it is a question."""
        return cls({derived_id(content)[:8]: 1})

    def check(self) -> None:
        """Of one that comes from outside."""
        if not all(map(_FACT.fullmatch, self.versions)):
            raise ValueError("this is not the name of a fact")
        for version in (self.base, *self.versions.values()):
            check_version(version)

    def version(self, fact: str) -> Version:
        return self.versions.get(fact, self.base)

    def after(self, version: Version) -> Version:
        """The version of a change that this copy makes to a fact of that version."""
        return advanced(version, writer(self.copy))

    def advance(self, fact: str, seen: Version | None = None) -> None:
        """Count a change to a fact, which also overrules the version `seen`."""
        self.versions[fact] = self.after(joined(self.version(fact), seen or {}))

    def having_seen(self, other: "History") -> "History":
        versions = {
            fact: joined(self.version(fact), other.version(fact))
            for fact in self.versions | other.versions
        }
        return replace(self, base=joined(self.base, other.base), versions=versions)
