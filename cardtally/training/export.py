"""Write a network as ONNX, and refuse one that answers differently there."""

import logging
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import nn

from cardtally.arrays import Floats
from cardtally.models.runtime import OnnxNetwork

_TOLERANCE = 2e-3
_INT8_TOLERANCE = 0.12
_KEPT_AS_FLOATS = ("/head", "/dense/dense.5", "/dense/dense.6", "/to4", "/at4")
"""The last layers, and the locator's finest ones, where rounding would move its peaks."""


class ParityError(RuntimeError):
    """The exported network does not agree with the trained one."""


def _answers(network: nn.Module, path: Path, inputs: Floats) -> tuple[Floats, Floats]:
    with torch.no_grad():
        expected = network.eval()(torch.from_numpy(inputs)).numpy()
    return expected, OnnxNetwork(path, threads=1)(inputs)


def _within(difference: float, tolerance: float, path: Path) -> float:
    if not difference <= tolerance:
        raise ParityError(
            f"{path.name} differs from its checkpoint by {difference:.2g}, over {tolerance}"
        )
    return difference


def check_parity(network: nn.Module, path: Path, inputs: Floats) -> float:
    """The largest difference in any output."""
    expected, actual = _answers(network, path, inputs)
    return _within(float(np.abs(actual - expected).max()), _TOLERANCE, path)


def check_int8_parity(network: nn.Module, path: Path, inputs: Floats) -> float:
    """The size of the differences over the size of the outputs."""
    expected, actual = _answers(network, path, inputs)
    share = np.linalg.norm(actual - expected) / np.linalg.norm(expected)
    return _within(float(share), _INT8_TOLERANCE, path)


class _Samples(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, batches: Sequence[Floats]) -> None:
        self._parts = (part for batch in batches for part in np.array_split(batch, 4))

    def get_next(self) -> dict[str, Floats] | None:
        part = next(self._parts, None)
        return None if part is None else {"input": np.ascontiguousarray(part)}


def _to_int8(path: Path, batches: Sequence[Floats]) -> None:
    model = onnx.load(path)
    logging.disable(logging.WARNING)  # it advises a preparation that these graphs do not need
    try:
        quantization.quantize_static(
            model,
            path,
            _Samples(batches),
            per_channel=True,
            reduce_range=True,  # with all 8 bits, sums overflow on processors without VNNI
            activation_type=quantization.QuantType.QUInt8,
            weight_type=quantization.QuantType.QInt8,
            nodes_to_exclude=[
                node.name for node in model.graph.node if node.name.startswith(_KEPT_AS_FLOATS)
            ],
            extra_options={"CalibMovingAverage": True},
        )
    finally:
        logging.disable(logging.NOTSET)


def export(
    network: nn.Module,
    path: Path,
    inputs: Floats,
    any_size: bool,
    calibration: Sequence[Floats] = (),
) -> float:
    """`path` is replaced only by a model that passes the checks; return its difference.

    With batches for `calibration`, the model computes in 8-bit integers.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    axes = {0: "batch"} | ({2: "height", 3: "width"} if any_size else {})
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        # The tracing exporter, unlike its successor, stores no source paths in the file.
        torch.onnx.export(
            network.eval(),
            (torch.from_numpy(inputs),),
            partial,
            input_names=["input"],
            output_names=["output"],
            dynamic_axes={
                "input": axes,
                "output": {axis: f"out_{name}" for axis, name in axes.items()},
            },
            opset_version=17,
            dynamo=False,
        )
    try:
        others = np.concatenate([inputs, inputs])  # no size may be baked in
        others = others[:, :, :-32] if any_size else others
        difference = check_parity(network, partial, others)
        if calibration:
            _to_int8(partial, calibration)
            difference = check_int8_parity(network, partial, others)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return difference
