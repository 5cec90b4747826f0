"""Load the ONNX networks and run them."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime

from cardtally.arrays import Floats
from cardtally.errors import InputError

SHIPPED = Path(__file__).parent
NAMES = ("locator", "reader", "judge")


class Network:
    def __init__(self, path: Path, threads: int) -> None:
        if not path.is_file():
            raise InputError(f"there is no model at {path}")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.inter_op_num_threads = 1
        # Input sizes vary from photo to photo, and a plan kept for each would only grow.
        options.enable_mem_pattern = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            path, options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, batch: Floats) -> Floats:
        return np.asarray(self._session.run(None, {"input": np.ascontiguousarray(batch)})[0])


def model_path(folder: Path, name: str) -> Path:
    """The judge knows nothing of any art, so the shipped one serves a folder that has none."""
    path = folder / f"{name}.onnx"
    return SHIPPED / path.name if name == "judge" and not path.exists() else path


@cache
def fingerprint(folder: Path = SHIPPED) -> str:
    """Changes whenever a model does."""
    digest = hashlib.sha256()
    for name in NAMES:
        digest.update(model_path(folder, name).read_bytes())
    return digest.hexdigest()[:16]
