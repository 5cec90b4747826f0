"""The four networks, whatever runs them."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from cardtally.arrays import Floats

SHIPPED = Path(__file__).parent
NAMES = ("locator", "reader", "judge", "embedder")


class Network(Hashable, Protocol):
    def __call__(self, batch: Floats, /) -> Floats:
        """`spec` says what each network takes and gives."""


@dataclass(frozen=True)
class Networks:
    locator: Network
    reader: Network
    judge: Network
    embedder: Network


def model_path(folder: Path, name: str) -> Path:
    """The shipped judge and embedder serve a folder that has none."""
    path = folder / f"{name}.onnx"
    return SHIPPED / path.name if name in NAMES[2:] and not path.exists() else path


def fingerprint(folder: Path = SHIPPED, names: tuple[str, ...] = NAMES) -> str:
    """Changes whenever a model does."""
    digest = hashlib.sha256()
    for name in names:
        digest.update(model_path(folder, name).read_bytes())
    return digest.hexdigest()[:16]
