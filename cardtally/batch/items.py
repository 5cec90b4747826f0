"""The rows of the report and of the corrections file."""

import os
from dataclasses import dataclass
from pathlib import Path

from cardtally.batch.plan import Part
from cardtally.files.photo_names import plain_name


@dataclass(frozen=True)
class Item:
    """One part of a hand, or with no player a round."""

    round: str
    player: str = ""
    part: Part = ""
    photos: tuple[Path, ...] = ()
    read: str = ""
    question: str = ""
    table: bool = False
    dealt_to: str = ""
    """Whose the photo was before any swap."""
    by_person: str = ""
    """What somebody did to it, in a sheet or in the page."""


def name_in(folder: Path, path: Path) -> str:
    return plain_name(Path(os.path.relpath(path, folder)).as_posix())
