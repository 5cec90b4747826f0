"""Which files in a folder are meant as photos, and their natural order."""

import os
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from cardtally.labels import name_key

# Formats that cannot be read are listed too, so that they are refused by name, not passed over.
_SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .mpo .png .heic .heif .hif .webp .avif .gif .bmp .tif .tiff .jxl".split()
)
_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information")
_THUMBNAIL = re.compile(r"(.+)_thumb(?: ?\(\d+\))?")


def is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name in _SYSTEM_FOLDERS


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not is_hidden(path) and not path.is_dir()


def photos_among(paths: Sequence[Path]) -> list[Path]:
    """Of one folder's files. A chat export puts a thumbnail beside each photo and video."""
    originals = {name for path in paths for name in (path.name, path.stem)}

    def is_thumbnail(path: Path) -> bool:
        match = _THUMBNAIL.fullmatch(path.stem)
        return match is not None and match[1] in originals

    return [path for path in paths if is_photo(path) and not is_thumbnail(path)]


def is_unusable_photo(path: Path) -> bool:
    """A raw file, or the stub of a photo that is still in iCloud."""
    stub = path.suffix == ".icloud" and Path(path.stem).suffix.lower() in _SUFFIXES
    return stub or (
        path.suffix.lower() in (".dng", ".cr2", ".cr3", ".nef", ".arw") and not is_hidden(path)
    )


def natural(name: str) -> tuple[str | int, ...]:
    """Sorts `round 2` before `round 10`."""
    parts = re.split(r"([0-9]{1,30})", name_key(name))
    return tuple(int(part) if place % 2 else part.strip() for place, part in enumerate(parts))


def numbers_in(name: str) -> tuple[int, ...]:
    return tuple(part for part in natural(name) if isinstance(part, int))


def plain_name(name: str) -> str:
    """A file's name as text: composed, and with bytes that are not UTF-8 read as Windows-1252."""
    data = name.encode(errors="surrogateescape")
    try:
        name = data.decode()
    except UnicodeError:
        name = data.decode("cp1252", errors="replace")
    return unicodedata.normalize("NFC", name).strip()


def _as_stored(folder: Path, name: str) -> Path:
    """A Mac stores `ö` as two characters, where people type one."""
    if not name.isascii():
        with suppress(OSError, ValueError):
            stored = os.listdir(folder)  # noqa: PTH208 (a Path for each file is far slower)
            if name not in stored:
                wanted = plain_name(name)
                name = next((each for each in stored if plain_name(each) == wanted), name)
    return folder / name


def photo_path(folder: Path, name: str) -> Path:
    """A file or folder named in a typed file, which may have been written on another system."""
    if "\\" in name and not os.path.exists(folder / name):
        name = PureWindowsPath(name).as_posix()
    for part in Path(name).parts:
        folder = _as_stored(folder, part)
    return folder
