"""Read a photo; score a game. The image libraries load on first use."""

import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from cardtally.errors import InputError, within
from cardtally.files.photo_names import photo_path
from cardtally.hands import check_table, hand_from, seated
from cardtally.labels import check_deck
from cardtally.scoring.gamefile import parse_game
from cardtally.scoring.games import GameScore, score
from cardtally.scoring.hands import Hand, Role
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import Reading

if TYPE_CHECKING:
    from cardtally.decks.store import DeckStore
    from cardtally.models.network import Networks
    from cardtally.vision.taught.memory import Memory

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


def taught_memory(taught: str | None, deck: str) -> "Memory | None":
    return None if taught is None else own_decks().memory(taught, deck)


def read_photo(
    photo: bytes | str | os.PathLike[str] | BinaryIO,
    deck: str,
    *,
    taught: str | None = None,
    table: bool = False,
) -> Reading:
    """Read the cards in a photo: a file's bytes, its path, or the file opened in binary mode.

    `deck` is `standard`, `skyjo` or `cabo`, and `taught` names a taught deck. With `table`, the
    photo shows several players' hands. Raises `PhotoError` if it is no photo.
    """
    from cardtally.vision.imaging import MOST_BYTES
    from cardtally.vision.native.photos import PhotoFile
    from cardtally.vision.pipeline import read

    deck = check_deck(deck)
    memory = taught_memory(taught, deck)
    if isinstance(photo, str | os.PathLike):
        with PhotoFile.at(Path(photo)) as opened:
            return read(shared_networks(), opened, deck, memory, table)
    if isinstance(photo, io.TextIOBase):
        raise InputError("the photo was opened as text; open it with mode 'rb'")
    data = photo.read(MOST_BYTES + 1) if hasattr(photo, "read") else photo
    return read(shared_networks(), PhotoFile(io.BytesIO(data)), deck, memory, table)


@dataclass(frozen=True)
class _Folder:
    """The photos of a game file."""

    path: Path
    taught: str | None

    def _read(self, name: str, rules: Rules, table: bool) -> Reading:
        taught_memory(self.taught, rules.deck)  # a deck that is missing is not the photo's fault
        with within(name):
            return read_photo(
                photo_path(self.path, name), rules.deck, taught=self.taught, table=table
            )

    def hand(self, name: str, rules: Rules, role: Role) -> Hand:
        return hand_from(self._read(name, rules, table=False), name, rules, role)

    def table(self, name: str, rules: Rules, seats: Sequence[str | None]) -> dict[str, Hand]:
        check_table(rules)
        readings = seated(self._read(name, rules, table=True), rules, seats)
        return {player: hand_from(each, name, rules, "table") for player, each in readings.items()}


def score_game(
    game: Mapping[str, Any],
    *,
    photos: str | os.PathLike[str] | None = None,
    taught: str | None = None,
) -> GameScore:
    """Score the content of a game file. Raises `InputError` if it is refused.

    Hands may name photos only if `photos` gives the folder that their names are relative to.
    """
    return score(parse_game(game, None if photos is None else _Folder(Path(photos), taught)))
