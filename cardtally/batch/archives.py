"""Unpack a zip of photos, so that a batch can take it as a folder."""

import hashlib
import os
import shutil
import zipfile
import zlib
from collections import Counter
from pathlib import Path

from cardtally.errors import InputError
from cardtally.files.photo_names import is_hidden
from cardtally.files.saving import make_folder
from cardtally.labels import shown

MOST_FILES, MOST_GROWTH = 100_000, 20
"""Photos hardly pack at all, so an archive that grows more than this holds something else."""
_ALWAYS_ALLOWED_BYTES = 50_000_000
_UTF_8_FLAG = 0x800
_VERSION = 2
"""Of how a zip is unpacked. What another version left in the cache is unpacked again."""


def _encoding_of_names(path: Path) -> str | None:
    """A Mac writes UTF-8 without saying so, and Windows in Western Europe code page 850."""
    from bs4 import UnicodeDammit

    with zipfile.ZipFile(path, metadata_encoding="latin-1") as archive:
        unmarked = [m.orig_filename for m in archive.infolist() if not m.flag_bits & _UTF_8_FLAG]
    names = "\n".join(unmarked).encode("latin-1")
    return UnicodeDammit(names, ["utf-8", "cp850"]).original_encoding


def _extract(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path, metadata_encoding=_encoding_of_names(path)) as archive:
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        most_bytes = max(_ALWAYS_ALLOWED_BYTES, MOST_GROWTH * path.stat().st_size)
        if len(members) > MOST_FILES or size > most_bytes:
            raise InputError(
                f"{path} has {len(members)} files that unpack to {size // 10**6} MB; "
                f"the limits are {MOST_FILES} files and {MOST_GROWTH} times its own size"
            )
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise InputError(f"{path} is packed in an unusual way; unpack it first")
        for member in members:
            member.filename = member.filename.replace("\\", "/")  # as PowerShell writes folders
        for name, count in Counter(m.filename for m in members if not m.is_dir()).items():
            if count > 1:
                raise InputError(
                    f"{path} holds {shown(name)} twice; unpack it first, and keep both"
                )
        archive.extractall(folder, members)


def unpacked(path: Path, cache: Path) -> Path:
    """It is unpacked again only when it changes, so its photos keep their readings."""
    own = cache / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
    folder, status = own / path.stem, path.stat()
    done = own / f".{_VERSION}-{status.st_size}-{status.st_mtime_ns}"
    if not done.exists():
        shutil.rmtree(own, ignore_errors=True)
        make_folder(folder, 0o700)
        try:
            _extract(path, folder)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, UnicodeError) as error:
            raise InputError(f"{path} cannot be unpacked ({error})") from None
        done.touch()
    inside = [each for each in folder.iterdir() if not is_hidden(each)]
    return inside[0] if len(inside) == 1 and inside[0].is_dir() else folder
