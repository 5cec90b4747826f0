"""A taught deck and its file: a zip of `deck.json` and one JPEG per example."""

import hashlib
import io
import json
import unicodedata
import zipfile
import zlib
from dataclasses import dataclass

from cardtally.errors import InputError, LimitError
from cardtally.files.text import load_json
from cardtally.labels import DECKS, JOKER, UNREAD, check_deck, name_key, parse_label, shown
from cardtally.notes import note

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
                f"{note('bad_deck_name')}, not {shown(self.name)}", note("bad_deck_name")
            )
        if len(self.examples) > MOST_EXAMPLES:
            raise InputError(note("deck_full", most=MOST_EXAMPLES))

    @property
    def id(self) -> str:
        return deck_id(self.name)

    @property
    def wanted(self) -> tuple[str, ...]:
        """The labels of a whole deck. Many have no jokers."""
        return tuple(label for label in DECKS[self.deck] if label != JOKER)

    @property
    def missing(self) -> list[str]:
        known = {example.label for example in self.examples}
        return [label for label in self.wanted if label not in known]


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
    _check_size(file.tell(), MOST_BYTES)
    return file.getvalue()


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise LimitError(note("file_large", size=size // 10**6, most=most // 10**6))


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        data = member.read(_LARGEST_MEMBER + 1)
    if len(data) > _LARGEST_MEMBER:
        raise InputError(f"{shown(name)} is larger than the limit of {_LARGEST_MEMBER // 1000} kB")
    return data


def unpack(data: bytes, most: int = MOST_BYTES) -> TaughtDeck:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            index = load_json(_member(archive, "deck.json"))
            if index["version"] != VERSION:
                raise InputError(
                    f"this deck has version {shown(index['version'])}, but only {VERSION} is read"
                )
            deck, listed = check_deck(index["deck"]), index["examples"][: MOST_EXAMPLES + 1]
            sizes = (archive.getinfo(each["file"]).file_size for each in listed)
            _check_size(sum(min(size, _LARGEST_MEMBER) for size in sizes), most)
            examples = tuple(
                Example(
                    str(e["id"]),
                    parse_label(e["label"], deck),
                    _member(archive, e["file"]),
                    bool(e["corrected"]),
                    bool(e["whole"]),
                )
                for e in listed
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
        raise InputError(note("not_a_deck")) from None
