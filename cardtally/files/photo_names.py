"""Which files in a folder are meant as photos, and their natural order."""

import os
import re
from pathlib import Path, PureWindowsPath

from cardtally.labels import name_key

# Formats that cannot be read are listed too, so that they are refused by name, not passed over.
_SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .mpo .png .heic .heif .hif .webp .avif .gif .bmp .tif .tiff .jxl".split()
)
_SYSTEM_FOLDERS = ("__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information")


def is_hidden(path: Path) -> bool:
    return path.name.startswith(".") or path.name in _SYSTEM_FOLDERS


def is_photo(path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES and not is_hidden(path) and not path.is_dir()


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


def photo_path(folder: Path, name: str) -> Path:
    """A file named in a typed file, which may have been written on Windows."""
    written = folder / name
    if os.path.exists(written) or "\\" not in name:
        return written
    return folder / PureWindowsPath(name).as_posix()
