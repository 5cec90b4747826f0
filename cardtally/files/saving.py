"""Write a file so that it is whole or not there."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

from cardtally.errors import InputError, StorageError
from cardtally.notes import note


def make_folder(path: Path, mode: int = 0o777) -> None:
    try:
        path.mkdir(mode, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"the folder {path} cannot be made ({error.strerror})") from None


def write_atomically(path: Path, chunks: Iterable[bytes], mode: int = 0o666) -> None:
    make_folder(path.parent)
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise StorageError(
            f"{path} cannot be written ({error.strerror})", note("storage_full")
        ) from None
    finally:
        partial.unlink(missing_ok=True)


def remove_partial_files(folder: Path) -> None:
    """Those that a killed process left. Nobody else may be writing there."""
    for path in folder.glob(".*.partial"):
        path.unlink(missing_ok=True)
