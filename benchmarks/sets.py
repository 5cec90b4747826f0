"""The sets that accuracy is measured on: shared photos, their turns, and composed scenes."""

import hashlib
import io
import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.material import DATA, EVAL, ROOT, enlarged
from cardtally.datasets.evaluation import Comparison, TableComparison
from cardtally.datasets.glyphs import BUILT_IN
from cardtally.datasets.labelled import LABELS, Labelled, load_set
from cardtally.datasets.sets import Recipe, write_set
from cardtally.labels import DECKS
from cardtally.models.network import Networks
from cardtally.vision.imaging import Photo
from cardtally.vision.native.photos import PhotoFile
from cardtally.vision.native.pictures import ArrayPicture
from cardtally.vision.pipeline import read
from cardtally.vision.taught.memory import Memory

REAL = ("standard-hands", "standard-singles", "standard-overlaps", "standard-more")
SHARED = (
    *REAL,
    "skyjo-composed",
    "cabo-composed",
    "cabo-rulebook",
    "skyjo-screens",
    "foreign-deck",
)
SHARED_TABLES = ("skyjo-tables", "cabo-tables", "standard-more")
_DEJAVU = [
    Path(f"/usr/share/fonts/truetype/dejavu/DejaVu{family}{weight}.ttf")
    for family in ("Sans", "Serif", "SansMono")
    for weight in ("", "-Bold")
]
FONTS = (BUILT_IN, *(str(path) for path in _DEJAVU if path.exists()))
"""Those of Debian's fonts-dejavu-core, so that every machine composes the same scenes."""

_STANDARD = Recipe("standard", harshness=0.3, fonts=FONTS)
_TABLE = Recipe("skyjo", ("whole_table",), 4000, 0.3, (DATA,), fonts=FONTS)
COMPOSED = {
    "buraco": (replace(_STANDARD, layouts=("table",), size=4000), 40),
    "two-deck": (replace(_STANDARD, layouts=("crossed", "row", "fan")), 200),
    "face-down-pairs": (replace(_STANDARD, layouts=("backs",)), 40),
    "skyjo-whole-tables": (_TABLE, 20),
    "cabo-whole-tables": (replace(_TABLE, deck="cabo"), 20),
}


@cache
def _generator() -> str:
    sources = sorted((ROOT / "cardtally/datasets").glob("*.py"))
    drawing = (path for path in sources if path.stem not in ("evaluation", "labelled"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in drawing)).hexdigest()[:8]


def folder_of(name: str, seed: int = 1) -> Path:
    """A composed set is kept in `runs/sets` until the generator changes."""
    if name not in COMPOSED:
        return EVAL / name
    folder = ROOT / f"runs/sets/{name}-{seed}-{_generator()}"
    if not (folder / LABELS).exists():
        for stale in folder.parent.glob(f"{name}-{seed}-*"):
            shutil.rmtree(stale)
        recipe, count = COMPOSED[name]
        write_set(recipe, folder, count, seed)
    return folder


def tables_of_four(deck: str) -> list[bytes]:
    """At 12 MP."""
    sets = (load_set(folder_of(name)) for name in (f"{deck}-tables", f"{deck}-whole-tables"))
    return [enlarged(truth.photo) for each in sets for truth in each if len(truth.hands) == 4]


def opened(truth: Labelled, quarters: int = 0) -> Photo:
    photo = PhotoFile(io.BytesIO(truth.photo.read_bytes()))
    if not quarters:
        return photo
    return ArrayPicture(np.ascontiguousarray(np.rot90(photo.image(2000), quarters)))


def read_set(
    networks: Networks, folder: Path, memory: Memory | None = None, quarters: int = 0
) -> Iterator[Comparison]:
    """A foreign deck is read as each of ours."""
    for truth in load_set(folder):
        for deck in [truth.deck] if truth.deck in DECKS else DECKS:
            yield Comparison(truth, deck, read(networks, opened(truth, quarters), deck, memory))


def read_tables(networks: Networks, folder: Path) -> Iterator[TableComparison]:
    for truth in load_set(folder):
        if truth.hands:
            yield TableComparison(truth, read(networks, opened(truth), truth.deck, table=True))
