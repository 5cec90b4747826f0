"""Run the ONNX files with onnxruntime."""

import logging
from pathlib import Path

import numpy as np
import onnxruntime

from cardtally.arrays import Floats
from cardtally.errors import InputError
from cardtally.models import spec
from cardtally.models.network import SHIPPED, Networks, fingerprint, model_path


class OnnxNetwork:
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

    @property
    def channels(self) -> int:
        """The input's second axis."""
        return int(self._session.get_inputs()[0].shape[1])

    def __call__(self, batch: Floats) -> Floats:
        return np.asarray(self._session.run(None, {"input": np.ascontiguousarray(batch)})[0])


def _judge_is_stale(folder: Path) -> bool:
    judged = ("locator", "reader")
    if (folder / "judge.onnx").exists() or not all(model_path(folder, n).exists() for n in judged):
        return False
    return fingerprint(folder, judged) != fingerprint(SHIPPED, judged)


def _judge(path: Path) -> OnnxNetwork:
    judge = OnnxNetwork(path, threads=1)
    if judge.channels != spec.JUDGE_FEATURES:
        raise InputError(
            f"{path} is a judge for another version of cardtally; "
            "remove it, and train the judge again"
        )
    return judge


def load_networks(threads: int = 1, folder: Path = SHIPPED) -> Networks:
    """They may be used from several threads at once."""
    if _judge_is_stale(folder):
        logging.getLogger(__name__).warning(
            "%s has no judge.onnx, and the shipped judge was fitted to another locator or reader. "
            "Its flags cannot be trusted until you train the judge again.",
            folder,
        )
    return Networks(
        OnnxNetwork(model_path(folder, "locator"), threads),
        OnnxNetwork(model_path(folder, "reader"), threads),
        _judge(model_path(folder, "judge")),
        OnnxNetwork(model_path(folder, "embedder"), threads),
    )
