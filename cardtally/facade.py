"""Read a photo; score a game. The command line and the service call the same steps."""

import io
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

from cardtally.errors import within
from cardtally.files.saving import home
from cardtally.labels import check_deck
from cardtally.scoring.gamefile import parse_game
from cardtally.scoring.games import GameScore, score
from cardtally.scoring.hands import Hand
from cardtally.scoring.rules import Rules
from cardtally.tally import hand_from
from cardtally.vision.reading import Reading

if TYPE_CHECKING:
    from cardtally.vision.memory import Memory
    from cardtally.vision.scanner import Scanner


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def shared_scanner() -> "Scanner":
    """Loaded on first use, so that scoring typed hands needs no image library."""
    from cardtally.vision.scanner import Scanner

    return Scanner(threads=min(cores(), 4))


def taught_memory(taught: str | None, deck: str) -> "Memory | None":
    from cardtally.taught.shelf import Shelf

    return None if taught is None else Shelf(home()).get(taught, deck).memory


def read_photo(photo: bytes, deck: str, *, taught: str | None = None) -> Reading:
    """Read the cards in a photo file's bytes.

    `deck` is `standard`, `skyjo` or `cabo`, and `taught` names a taught deck.
    Raises `PhotoError` if the bytes are no photo.
    """
    from cardtally.vision.photos import Photo

    deck = check_deck(deck)
    return shared_scanner().read(Photo(io.BytesIO(photo)), deck, taught_memory(taught, deck))


def photo_path(folder: Path, name: str) -> Path:
    """A file named in a typed file, which may have been written on Windows."""
    written = folder / name
    return (
        written
        if os.path.exists(written) or "\\" not in name
        else folder / PureWindowsPath(name).as_posix()
    )


def score_game(
    game: Mapping[str, Any], *, photos: Path | None = None, taught: str | None = None
) -> GameScore:
    """Score the content of a game file. Raises `InputError` if it is refused.

    Hands may name photos only if `photos` gives the folder that their names are relative to.
    """

    def read(name: str, rules: Rules, grouped: bool) -> Hand:
        from cardtally.vision.photos import Photo

        assert photos is not None
        memory = taught_memory(taught, rules.deck)
        with within(name), Photo.at(photo_path(photos, name)) as photo:
            return hand_from(shared_scanner().read(photo, rules.deck, memory), name, rules, grouped)

    return score(parse_game(game, None if photos is None else read))
