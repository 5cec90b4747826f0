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
from cardtally.deck import DECKS
from cardtally.models.network import Networks
from cardtally.vision.imaging import Photo
from cardtally.vision.native.photos import PhotoFile
from cardtally.vision.native.pictures import ArrayPicture
from cardtally.vision.pipeline import read
from cardtally.vision.taught.gallery import Gallery

REAL = tuple(f"standard-{name}" for name in ("hands", "singles", "overlaps", "more", "clutter"))
SHARED = (
    *REAL,
    *("foreign-deck", "cabo-rulebook", "skyjo-screens", "cabo-home", "skyjo-home"),
    *("skyjo-composed", "cabo-composed", "buraco-photographed"),
)
SHARED_TABLES = ("skyjo-tables", "cabo-tables", "standard-more")
_DEJAVU = [
    Path(f"/usr/share/fonts/truetype/dejavu/DejaVu{family}{weight}.ttf")
    for family in ("Sans", "Serif", "SansMono")
    for weight in ("", "-Bold")
]
FONTS = (BUILT_IN, *(str(path) for path in _DEJAVU if path.exists()))
"""Those of Debian's fonts-dejavu-core, so that every machine composes the same scenes."""

_STANDARD = Recipe("standard", harshness=0.3, fonts=FONTS, things=0)
_HOME = Recipe("cabo", (), 2000, 0.4, (DATA,), fonts=FONTS, things=4, fill=(0.4, 0.8))
_TABLE = Recipe("skyjo", ("whole_table",), 4000, 0.3, (DATA,), fonts=FONTS, things=4)
FRESH_SEEDS = (127, 128)
"""No reading was tuned on these. Choices were made on seeds 1 to 9, and on 101 to 126."""
COMPOSED = {
    "cabo-clutter": (_HOME, 100),
    "skyjo-clutter": (replace(_HOME, deck="skyjo"), 100),
    "uno-clutter": (replace(_HOME, deck="uno"), 50),
    "buraco": (replace(_STANDARD, layouts=("table",), size=4000), 50),
    "two-deck": (replace(_STANDARD, layouts=("crossed", "row", "fan")), 200),
    "face-down": (replace(_STANDARD, layouts=("backs",), things=None), 50),
    "under-a-hand": (replace(_STANDARD, layouts=("row", "stairs"), covered=1), 50),
}
_SEAT = Recipe("cabo", ("seat_row",), 2000, 0.3, (DATA,), fonts=FONTS, fill=(0.3, 0.85))
_FAN = replace(_SEAT, deck="standard", layouts=("seat_fan",))
COMPOSED_SEATS = {
    "cabo-chair": (_SEAT, 100),
    "skyjo-chair": (replace(_SEAT, deck="skyjo", fill=(0.45, 0.85)), 100),
    "cambio-chair": (replace(_SEAT, deck="standard", jokers=False), 100),
    "romme-chair": (_FAN, 100),
    "rummy-chair": (replace(_FAN, jokers=False), 100),
    "uno-chair": (replace(_SEAT, deck="uno", layouts=("seat_row", "seat_fan")), 100),
    "buraco-chair": (replace(_FAN, layouts=("seat_melds",), size=3000, fill=(0.7, 0.92)), 50),
    "canasta-chair": (replace(_FAN, layouts=("seat_sets",), size=3000, fill=(0.7, 0.92)), 50),
    "gin-chair": (replace(_FAN, layouts=("seat_ten",), jokers=False, fill=(0.5, 0.85)), 100),
    "skyjo-action-chair": (
        replace(_SEAT, deck="skyjo-action", layouts=("seat_lines",), fill=(0.45, 0.85)),
        100,
    ),
    "cabo-pasted": (replace(_HOME, pasted=True, things=0), 50),
}
"""Each name starts with that of its rules."""
COMPOSED_TABLES = {
    "skyjo-whole-tables": (_TABLE, 25),
    "cabo-whole-tables": (replace(_TABLE, deck="cabo"), 25),
}


@cache
def _generator() -> str:
    sources = [*sorted((ROOT / "cardtally/datasets").glob("*.py")), Path(__file__)]
    drawing = (path for path in sources if path.stem not in ("evaluation", "labelled"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in drawing)).hexdigest()[:8]


def folder_of(name: str, seed: int = 1, count: int | None = None) -> Path:
    """A composed set, or its first scenes, is kept in `runs/sets` until the generator changes."""
    if name not in (recipes := COMPOSED | COMPOSED_SEATS | COMPOSED_TABLES):
        return EVAL / name
    recipe, whole = recipes[name]
    stem = f"{name}-{seed}-{count or whole}"
    folder = ROOT / f"runs/sets/{stem}-{_generator()}"
    if not (folder / LABELS).exists():
        for stale in folder.parent.glob(f"{stem}-*"):
            shutil.rmtree(stale)
        write_set(recipe, folder, count or whole, seed)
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
    networks: Networks, folder: Path, gallery: Gallery | None = None, quarters: int = 0
) -> Iterator[Comparison]:
    for truth in load_set(folder):
        reading = read(networks, opened(truth, quarters), DECKS[truth.deck], gallery)
        yield Comparison(truth, truth.deck, reading)


def read_tables(networks: Networks, folder: Path) -> Iterator[TableComparison]:
    for truth in load_set(folder):
        if truth.hands:
            yield TableComparison(
                truth, read(networks, opened(truth), DECKS[truth.deck], table=True)
            )
