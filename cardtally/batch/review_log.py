"""Remember which games a batch put into the page, to notice when one is deleted there."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from cardtally.files.saving import write_atomically

_FOLDER = "reviews-1"
"""The number is the format's version."""


@dataclass(frozen=True)
class ReviewLog:
    """The ids of one planned game's games in the page, one a line."""

    home: Path
    key: str

    @property
    def _path(self) -> Path:
        return self.home / _FOLDER / self.key

    def games(self) -> list[str]:
        return self._path.read_text("ascii", "replace").split() if self._path.exists() else []

    def save(self, games: Iterable[str]) -> None:
        write_atomically(self._path, (f"{game}\n".encode() for game in games))

    def remarks(self, still_stored: Collection[str]) -> list[str]:
        if all(game in still_stored for game in self.games()):
            return []
        return [
            "a game of these photos was deleted in the page, so what was corrected there no "
            f"longer counts; check it again with --review, or delete {self._path} to accept that"
        ]
