"""Read a photo, score a hand or a game, teach a deck. The image libraries load on first use."""

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

from cardtally import live
from cardtally.checking.rounds import check_camera
from cardtally.checking.sources import Readings, as_hand, score_one
from cardtally.deck import built_in
from cardtally.errors import InputError, within
from cardtally.files.photo_names import photo_path
from cardtally.files.rules import is_rules_file, named_rules
from cardtally.labels import shown
from cardtally.notes import Note
from cardtally.schemas.files import GameDict, HandDict
from cardtally.scoring.gamefile import parse_game
from cardtally.scoring.games import GameScore, score
from cardtally.scoring.rounds import HandScore
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import Reading, TableHand

if TYPE_CHECKING:
    from PIL.Image import Image

    from cardtally.arrays import Pixels
    from cardtally.decks.library import DeckLibrary
    from cardtally.decks.store import DeckStore
    from cardtally.models.network import Networks
    from cardtally.vision.native.photos import PhotoFile
    from cardtally.vision.native.pictures import ArrayPicture

PhotoSource: TypeAlias = "bytes | str | os.PathLike[str] | BinaryIO | Image | Pixels"
Folder: TypeAlias = str | os.PathLike[str] | None
_MOST_THREADS = 4


@cache
def shared_networks() -> "Networks":
    from cardtally.machine import cores
    from cardtally.models.runtime import load_networks

    return load_networks(min(cores(), _MOST_THREADS))


@cache
def decks_at(home: Path) -> "DeckStore":
    from filelock import FileLock

    from cardtally.decks.store import DeckStore
    from cardtally.vision.native.photos import PillowCodec

    return DeckStore(home / "decks", PillowCodec(), FileLock(home / "decks.lock"))


def own_decks() -> "DeckStore":
    from cardtally.machine import home

    return decks_at(home())


def own_library(networks: "Networks | None" = None) -> "DeckLibrary":
    from cardtally.decks.library import DeckLibrary
    from cardtally.decks.teaching import Teacher
    from cardtally.vision.native.photos import PillowCodec

    return DeckLibrary(own_decks(), Teacher(networks or shared_networks(), PillowCodec()))


@contextmanager
def _opened(photo: PhotoSource) -> Iterator["PhotoFile | ArrayPicture"]:
    from cardtally.vision.imaging import MOST_BYTES
    from cardtally.vision.native.photos import PhotoFile, from_pixels

    if isinstance(photo, str | os.PathLike):
        with PhotoFile.at(Path(photo)) as opened:
            yield opened
    elif isinstance(photo, io.TextIOBase):
        raise InputError("the photo was opened as text; open it with mode 'rb'")
    elif isinstance(photo, bytes | bytearray | memoryview):
        yield PhotoFile(io.BytesIO(photo))
    elif hasattr(photo, "read"):
        yield PhotoFile(io.BytesIO(photo.read(MOST_BYTES + 1)))
    else:
        yield from_pixels(photo)


def read_photo(
    photo: PhotoSource,
    deck: str | None = None,
    *,
    taught: str | None = None,
    table: bool | None = None,
) -> Reading:
    """Read the cards in a file's bytes, a path, an open file, a Pillow image or an RGB array.

    `deck` is a built-in deck or one of your own, and `taught` a taught printing of a built-in one.
    With `table`, the photo shows several players' hands. With no deck named, the deck and
    `table` are told from the photo. Raises `PhotoError` if it is no photo.
    """
    with _opened(photo) as opened:
        return own_library().read(opened, deck, taught, table)


def scan(
    frames: Iterable[PhotoSource], deck: str | None = None, *, taught: str | None = None
) -> Iterator[tuple[int, Reading]]:
    """Each hand that a viewfinder would take from a video's frames, with its frame's number.

    It waits until a few frames in a row agree, and while a card is face down, the picture is
    blurred or the hand reaches the frame's edge. A hand that stays in view is taken once.
    """
    library = own_library()
    seen: list[str] = []
    taken: list[str] = []
    for number, frame in enumerate(frames):
        with _opened(frame) as photo:
            sight = live.weigh(library.read(photo, deck, taught, False, quick=True), seen, taken)
            seen, taken = sight.frames, sight.taken
            if not sight.steady:
                continue
            reading = live.with_frames(library.read(photo, deck, taught, False), seen)
        seen, taken = [], [*taken, sight.summary]
        yield number, reading


def annotate(photo: PhotoSource, reading: Reading) -> "Image":
    """The photo with each card's outline and label drawn on it."""
    from PIL.Image import fromarray

    from cardtally.vision.native.annotate import annotate as draw

    with _opened(photo) as opened:
        return fromarray(draw(opened.picture(1400).image, reading))


@dataclass
class _Photos(Readings):
    """The photos of a game file."""

    folder: Path
    taught: str | None

    def read(self, name: str, rules: Rules, table: bool) -> Reading:
        check_camera(rules)
        own_decks().resolve(rules.deck.name, self.taught)  # a missing deck is not the photo's fault
        with within(name):
            path = photo_path(self.folder, name)
            return read_photo(path, rules.deck.name, taught=self.taught, table=table)


def _sources(photos: Folder, taught: str | None) -> Readings:
    return Readings() if photos is None else _Photos(Path(photos), taught)


def score_hand(
    hand: Reading | TableHand | HandDict | Mapping[str, Any],
    rules: str | os.PathLike[str],
    options: Mapping[str, Any] | None = None,
    *,
    photos: Folder = None,
    taught: str | None = None,
) -> HandScore:
    """The value of one hand before any caller rule, by a preset or a rules file.

    The hand is a reading, one of a table's `hands`, or a hand as a game file gives it.
    """
    return score_one(hand, named_rules(os.fspath(rules), options or {}), _sources(photos, taught))


def _with_rules_spelt_out(game: Mapping[str, Any]) -> Mapping[str, Any]:
    """Only here may a game name a rules file. One that is sent to the API opens none."""
    named = game.get("rules")
    if not isinstance(named, str | os.PathLike) or not is_rules_file(os.fspath(named)):
        return game
    rules = named_rules(os.fspath(named), {})
    if not isinstance(options := game.get("options") or {}, Mapping):
        raise InputError(f"options must be an object, not {shown(options)}")
    settings = rules.with_options(options).settings()
    return {"rules_name": rules.saved_as, **game, "rules": rules.name, "options": settings}


def _with_hands_spelt_out(played: object) -> object:
    """A round that is not one stays as it is, for `parse_game` to refuse."""
    if not isinstance(played, Mapping) or not isinstance(hands := played.get("hands"), Mapping):
        return played
    return {**played, "hands": {name: as_hand(hand) for name, hand in hands.items()}}


def score_game(
    game: GameDict | Mapping[str, Any], *, photos: Folder = None, taught: str | None = None
) -> GameScore:
    """Score the content of a game file. Raises `InputError` if it is refused.

    Its rules and each of its hands may be given as to `score_hand`. Hands may name photos only if
    `photos` gives the folder that their names are relative to.
    """
    if isinstance(game, Mapping):
        game = _with_rules_spelt_out(game)
        if isinstance(rounds := game.get("rounds"), list | tuple):
            game = {**game, "rounds": list(map(_with_hands_spelt_out, rounds))}
    return score(parse_game(game, _sources(photos, taught)))


@dataclass(frozen=True)
class Taught:
    """A deck as it stands after teaching."""

    name: str
    labels: tuple[str, ...]
    missing: tuple[str, ...]
    """The labels that have no picture."""
    whole: bool
    """If not, each hand needs review, since an untaught card may look like a taught one."""
    doubts: Mapping[str, Note]
    """By label, why a picture may be named wrongly."""


def teach_deck(
    folder: str | os.PathLike[str],
    name: str,
    deck: str | None = None,
    *,
    whole: bool = False,
    progress: Callable[[float], object] = lambda share: None,
) -> Taught:
    """Teach and store a deck from one picture of each card, named by its label, as `7.jpg`.

    `deck` is the built-in deck whose labels it has; with none, they are its own. `whole` says
    that it has no other cards. Teaching a name again adds to it. `progress` is told what share
    of the pictures has been learnt.
    """
    from cardtally.decks.archive import TaughtDeck
    from cardtally.vision.native.photos import PhotoFile

    library, empty = own_library(), TaughtDeck(name, built_in(deck).name if deck else None)
    examples = library.teacher.examples_in(Path(folder), empty.open_deck, PhotoFile.at)
    taught = library.store.add(name, empty.deck, examples)
    if whole:
        taught = library.store.call_whole(name, True)
    share = 0.0
    while share < 1:
        progress(share := library.fit(taught.id))
    doubts = library.doubts(taught.id)
    return Taught(
        taught.name,
        tuple(taught.as_deck.labels),
        tuple(taught.missing),
        taught.lacks is None,
        {each.label: doubts[each.id] for each in taught.examples if each.id in doubts},
    )
