"""A taught deck and its file: a zip of `deck.json` and one JPEG per example.

In the store it also holds the deck's fit, which is only a cache and is never imported.
"""

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import dataclass

from cardtally.deck import DECKS, Deck, built_in
from cardtally.errors import InputError, LimitError
from cardtally.files.text import parse_json
from cardtally.labels import BACK, JOKER, UNREAD, is_name, name_key, shown, whole_number
from cardtally.notes import Note, note

VERSION = 3
MOST_EXAMPLES = 600
MOST_BYTES = 50_000_000
_LARGEST_MEMBER = 500_000
_MOST_FORGOTTEN = 2000
_FIT = "fit.npz"
_MOST_NAMED = 8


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
    checked: bool = False
    """Its owner has looked at it again, and says that the label is right."""
    typed: str = ""
    """A label of one's own as it was typed, if that differs from `label`."""


@dataclass(frozen=True)
class TaughtDeck:
    name: str
    deck: str | None
    """The built-in deck that it is a printing of, or None if its labels are its own."""
    examples: tuple[Example, ...] = ()
    forgotten: tuple[str, ...] = ()
    """The ids of examples that somebody removed, which a backup must not bring back."""
    called_whole: bool = False
    """Its owner says that it has a picture of every card."""

    def __post_init__(self) -> None:
        if not (name_key(self.name) and is_name(self.name)):
            cause = note("bad_deck_name")
            raise InputError(f"{cause}, not {shown(self.name)}", cause)
        if self.deck is None and name_key(self.name) in DECKS:
            raise InputError(note("deck_name_built_in", name=self.name))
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

    @property
    def lacks(self) -> Note | None:
        """Why each hand is asked about. An untaught card may look just like a taught one."""
        if self.called_whole:
            return None
        if self.deck is None:
            return note("maybe_untaught", name=self.name)
        if not (missing := self.missing):
            return None
        named = missing if len(missing) <= _MOST_NAMED else [*missing[:_MOST_NAMED], "…"]
        return note("untaught", cards=" ".join(named))

    @property
    def typed(self) -> dict[str, str]:
        return {example.label: example.typed for example in self.examples if example.typed}


def as_typed(typed: str, deck: Deck) -> str:
    """What `Example.typed` keeps of a label that `deck` has accepted."""
    text = " ".join(typed.split())
    plain = deck.art or text == deck.label(typed) or whole_number(text) is not None
    return "" if plain or deck.label(typed) == BACK else text


def _numbers_first(label: str) -> tuple[bool, int, str]:
    number = whole_number(label)
    return number is None or label[0] == "+", number or 0, label


def deck_id(name: str) -> str:
    return hashlib.sha256(name_key(name).encode(errors="replace")).hexdigest()[:16]


def pack(taught: TaughtDeck, fit: bytes = b"") -> bytes:
    listed = [
        {
            "id": e.id,
            "label": e.label,
            "corrected": e.corrected,
            "whole": e.whole,
            "checked": e.checked,
            "typed": e.typed,
            "file": f"{place}.jpg",
        }
        for place, e in enumerate(taught.examples)
    ]
    index = {"version": VERSION, "name": taught.name, "deck": taught.deck, "examples": listed}
    index["forgotten"] = list(taught.forgotten[-_MOST_FORGOTTEN:])
    index["called_whole"] = taught.called_whole
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("deck.json"), json.dumps(index, indent=1))
        for place, example in enumerate(taught.examples):
            archive.writestr(zipfile.ZipInfo(f"{place}.jpg"), example.jpeg)
    _check_size(file.tell(), MOST_BYTES)
    if fit and file.tell() + len(fit) < MOST_BYTES - _LARGEST_MEMBER:
        with zipfile.ZipFile(file, "a") as archive:
            archive.writestr(zipfile.ZipInfo(_FIT), fit)
    return file.getvalue()


def fit_in(data: bytes) -> bytes:
    """Empty if the file has none that can be read."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            stored = archive.getinfo(_FIT).compress_type == zipfile.ZIP_STORED
            return archive.read(_FIT) if stored else b""
    except (zipfile.BadZipFile, KeyError):
        return b""


def _typed(listed: dict[str, object], deck: Deck) -> str:
    """A file cannot show one label as another."""
    typed = str(listed.get("typed", ""))
    same = typed and deck.label(typed) == deck.label(listed["label"])
    return as_typed(typed, deck) if same else ""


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
            index = parse_json(_member(archive, "deck.json").decode("utf-8-sig"))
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
                    bool(e.get("checked")),
                    _typed(e, empty.open_deck),
                )
                for e in listed
            )
            if any(example.label == UNREAD for example in examples):
                raise InputError("an example has no label")
            forgotten = tuple(map(str, index.get("forgotten", ())))
            called_whole = bool(index.get("called_whole"))
            return TaughtDeck(empty.name, base, examples, forgotten, called_whole)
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
