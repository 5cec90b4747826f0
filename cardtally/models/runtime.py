"""Run the ONNX files with onnxruntime."""

from pathlib import Path

import numpy as np
import onnxruntime

from cardtally.arrays import Floats
from cardtally.errors import InputError
from cardtally.models.network import SHIPPED, Networks, model_path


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

    def __call__(self, batch: Floats) -> Floats:
        return np.asarray(self._session.run(None, {"input": np.ascontiguousarray(batch)})[0])


def load_networks(threads: int = 1, folder: Path = SHIPPED) -> Networks:
    """They may be used from several threads at once."""
    return Networks(
        OnnxNetwork(model_path(folder, "locator"), threads),
        OnnxNetwork(model_path(folder, "reader"), threads),
        OnnxNetwork(model_path(folder, "judge"), threads=1),
        OnnxNetwork(model_path(folder, "embedder"), threads),
    )
