"""A taught deck and its file: a zip of `deck.json` and one JPEG per example."""

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import dataclass

from cardtally.deck import DECKS, Deck, built_in
from cardtally.errors import InputError, LimitError
from cardtally.labels import BACK, JOKER, UNREAD, is_name, name_key, shown, whole_number
from cardtally.notes import note

VERSION = 2
MOST_EXAMPLES = 600
MOST_BYTES = 50_000_000
_LARGEST_MEMBER = 500_000
_MOST_FORGOTTEN = 2000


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
    deck: str | None
    """The built-in deck that it is a printing of, or None if its labels are its own."""
    examples: tuple[Example, ...] = ()
    forgotten: tuple[str, ...] = ()
    """The ids of examples that somebody removed, which a backup must not bring back."""

    def __post_init__(self) -> None:
        if not (name_key(self.name) and is_name(self.name)):
            cause = note("bad_deck_name")
            raise InputError(f"{cause}, not {shown(self.name)}", cause)
        if self.deck is None and name_key(self.name) in DECKS:
            raise InputError(note("deck_name_taken", name=self.name))
        if len(self.examples) > MOST_EXAMPLES:
            raise InputError(note("deck_full", most=MOST_EXAMPLES))

    @property
    def id(self) -> str:
        return deck_id(self.name)

    @property
    def as_deck(self) -> Deck:
        if self.deck:
            return DECKS[self.deck]
        labels = {example.label for example in self.examples} - {BACK}
        return Deck(self.name, tuple(sorted(labels, key=_numbers_first)))

    @property
    def open_deck(self) -> Deck:
        """What a further example's label must belong to."""
        return DECKS[self.deck] if self.deck else Deck(self.name)

    @property
    def missing(self) -> list[str]:
        """Many standard decks have no jokers."""
        known = {JOKER, *(example.label for example in self.examples)}
        return [label for label in self.as_deck.labels if label not in known]


def _numbers_first(label: str) -> tuple[bool, int, str]:
    number = whole_number(label)
    return number is None or label[0] == "+", number or 0, label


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
    index["forgotten"] = list(taught.forgotten[-_MOST_FORGOTTEN:])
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
    # Python unpacks a whole block of bzip2 or LZMA at once, however large it turns out to be.
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(note("not_a_deck"))
    with archive.open(name) as member:
        data = member.read(_LARGEST_MEMBER + 1)
    if len(data) > _LARGEST_MEMBER:
        raise InputError(f"{shown(name)} is larger than the limit of {_LARGEST_MEMBER // 1000} kB")
    return data


def unpack(data: bytes, most: int = MOST_BYTES) -> TaughtDeck:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            index = json.loads(_member(archive, "deck.json"))
            if index["version"] not in range(1, VERSION + 1):
                raise InputError(
                    f"this deck has version {shown(index['version'])}; up to {VERSION} is read"
                )
            base = None if index["deck"] is None else built_in(index["deck"]).name
            empty, listed = TaughtDeck(index["name"], base), index["examples"][: MOST_EXAMPLES + 1]
            sizes = (archive.getinfo(each["file"]).file_size for each in listed)
            _check_size(sum(min(size, _LARGEST_MEMBER) for size in sizes), most)
            examples = tuple(
                Example(
                    str(e["id"]),
                    empty.open_deck.label(e["label"]),
                    _member(archive, e["file"]),
                    bool(e["corrected"]),
                    bool(e["whole"]),
                )
                for e in listed
            )
            if any(example.label == UNREAD for example in examples):
                raise InputError("an example has no label")
            return TaughtDeck(
                empty.name, base, examples, tuple(map(str, index.get("forgotten", ())))
            )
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
