"""Where files live, and writing one so that it is whole or not there."""

import os
import secrets
from collections.abc import Iterable
from pathlib import Path

import platformdirs

from cardtally.errors import InputError


def home() -> Path:
    return Path(os.environ.get("CARDTALLY_HOME") or platformdirs.user_data_dir("cardtally", False))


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
        raise InputError(f"{path} cannot be written ({error.strerror})") from None
    finally:
        partial.unlink(missing_ok=True)
