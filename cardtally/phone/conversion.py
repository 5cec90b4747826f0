"""The networks in onnxruntime's own format, which a phone opens in half the time."""

from pathlib import Path

import onnxruntime

from cardtally.models.network import NAMES, SHIPPED, model_path

_ERRORS_ONLY = 3


def convert_networks(folder: Path) -> None:
    """Their graphs are optimised here, once, and not at every start."""
    for name in NAMES:
        options = onnxruntime.SessionOptions()
        options.optimized_model_filepath = str(folder / f"{name}.ort")
        # It warns that the result may suit this processor alone. Only the NCHWc layout would.
        options.log_severity_level = _ERRORS_ONLY
        onnxruntime.InferenceSession(
            model_path(SHIPPED, name),
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["NchwcTransformer"],
        )
