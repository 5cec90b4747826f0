"""Unpack a zip of photos, so that a batch can take it as a folder."""

import hashlib
import os
import shutil
import zipfile
import zlib
from collections import Counter
from operator import itemgetter
from pathlib import Path

from cardtally.errors import InputError
from cardtally.files.photo_names import is_hidden
from cardtally.files.saving import make_folder
from cardtally.labels import shown

MOST_FILES, MOST_GROWTH = 100_000, 20
"""Photos hardly pack at all, so an archive that grows more than this holds something else."""
_SMALL = 50_000_000


def _extract(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        if len(members) > MOST_FILES or size > max(_SMALL, MOST_GROWTH * path.stat().st_size):
            raise InputError(
                f"{path} has {len(members)} files that unpack to {size // 10**6} MB; "
                f"the limits are {MOST_FILES} files and {MOST_GROWTH} times its own size"
            )
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise InputError(f"{path} is packed in an unusual way; unpack it first")
        name, count = max(Counter(archive.namelist()).items(), key=itemgetter(1), default=("", 0))
        if count > 1:
            raise InputError(f"{path} holds {shown(name)} twice; unpack it first, and keep both")
        archive.extractall(folder)


def unpacked(path: Path, cache: Path) -> Path:
    """It is unpacked again only when it changes, so its photos keep their readings."""
    own = cache / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
    folder, status = own / path.stem, path.stat()
    if not (done := own / f".{status.st_size}-{status.st_mtime_ns}").exists():
        shutil.rmtree(own, ignore_errors=True)
        make_folder(folder, 0o700)
        try:
            _extract(path, folder)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, UnicodeError) as error:
            raise InputError(f"{path} cannot be unpacked ({error})") from None
        done.touch()
    inside = [each for each in folder.iterdir() if not is_hidden(each)]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else folder
