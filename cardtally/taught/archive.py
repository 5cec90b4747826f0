"""A taught deck and its file: a zip of `deck.json` and one JPEG per example."""

import hashlib
import io
import json
import unicodedata
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from cardtally.errors import InputError, within
from cardtally.files.text import load_json
from cardtally.labels import UNREAD, check_deck, name_key, parse_label, shown

if TYPE_CHECKING:
    from cardtally.vision.memory import Memory

VERSION = 1
MOST_EXAMPLES = 600
MOST_BYTES = 50_000_000
_LARGEST_MEMBER = 500_000


@dataclass(frozen=True)
class Example:
    id: str
    label: str
    jpeg: bytes
    """The card's face, straightened and cut at its edges."""
    corrected: bool = False
    """It comes from a correction in review, not from teaching."""
    whole: bool = True
    """False if other cards covered all but its top left corner."""


@dataclass(frozen=True)
class TaughtDeck:
    name: str
    deck: str
    examples: tuple[Example, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < len(name_key(self.name)) <= 60 or any(
            unicodedata.category(c) in ("Cc", "Cs") for c in self.name
        ):
            raise InputError(
                f"a deck's name is one line of 1 to 60 characters, not {shown(self.name)}"
            )
        if len(self.examples) > MOST_EXAMPLES:
            raise InputError(f"a taught deck holds at most {MOST_EXAMPLES} examples")

    @property
    def id(self) -> str:
        return deck_id(self.name)

    def check(self) -> None:
        """Refuse a damaged picture now, not at the table."""
        _ = self.memory

    @cached_property
    def memory(self) -> "Memory":
        from cardtally.vision.memory import Memory, Template

        templates = []
        for example in self.examples:
            with within(f"the example of {example.label}"):
                templates.append(
                    Template.from_jpeg(
                        example.jpeg, example.label, example.corrected, example.whole
                    )
                )
        return Memory(templates)


def deck_id(name: str) -> str:
    return hashlib.sha256(name_key(name).encode(errors="replace")).hexdigest()[:16]


def pack(taught: TaughtDeck) -> bytes:
    listed = [
        {
            "id": e.id,
            "label": e.label,
            "corrected": e.corrected,
            "whole": e.whole,
            "file": f"{place}.jpg",
        }
        for place, e in enumerate(taught.examples)
    ]
    index = {"version": VERSION, "name": taught.name, "deck": taught.deck, "examples": listed}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("deck.json"), json.dumps(index, indent=1))
        for place, example in enumerate(taught.examples):
            archive.writestr(zipfile.ZipInfo(f"{place}.jpg"), example.jpeg)
    return file.getvalue()


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        data = member.read(_LARGEST_MEMBER + 1)
    if len(data) > _LARGEST_MEMBER:
        raise InputError(f"{shown(name)} is larger than the limit of {_LARGEST_MEMBER // 1000} kB")
    return data


def unpack(data: bytes) -> TaughtDeck:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            index = load_json(_member(archive, "deck.json"))
            if index["version"] != VERSION:
                raise InputError(
                    f"this deck has version {shown(index['version'])}, but only {VERSION} is read"
                )
            deck = check_deck(index["deck"])
            examples = tuple(
                Example(
                    str(e["id"]),
                    parse_label(e["label"], deck),
                    _member(archive, e["file"]),
                    bool(e["corrected"]),
                    bool(e["whole"]),
                )
                for e in index["examples"][: MOST_EXAMPLES + 1]
            )
            if any(example.label == UNREAD for example in examples):
                raise InputError("an example has no label")
            return TaughtDeck(index["name"], deck, examples)
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
        ValueError,
        OSError,
        EOFError,
    ):
        raise InputError("this is not a deck that cardtally exported, or it is damaged") from None
