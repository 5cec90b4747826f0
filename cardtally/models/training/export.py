"""Write a network as ONNX, and refuse one that answers differently there."""

import warnings
from pathlib import Path

import numpy as np
import torch
from torch import nn

from cardtally.arrays import Floats
from cardtally.models.loader import Network

_TOLERANCE = 2e-3


class ParityError(RuntimeError):
    """The exported network does not agree with the trained one."""


def check_parity(network: nn.Module, path: Path, inputs: Floats) -> float:
    with torch.no_grad():
        expected = network.eval()(torch.from_numpy(inputs)).numpy()
    difference = float(np.abs(Network(path, threads=1)(inputs) - expected).max())
    if not difference <= _TOLERANCE:
        raise ParityError(
            f"{path.name} differs from its checkpoint by {difference:.2g}, over {_TOLERANCE}"
        )
    return difference


def export(network: nn.Module, path: Path, inputs: Floats, any_size: bool) -> float:
    """`path` is replaced only by a model that passes the check; return its largest difference."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    axes = {0: "batch"} | ({2: "height", 3: "width"} if any_size else {})
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        # The tracing exporter, unlike its successor, stores no source paths in the file.
        torch.onnx.export(
            network.eval(),
            (torch.from_numpy(inputs[:1]),),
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
        difference = check_parity(network, partial, inputs[:, :, :-32] if any_size else inputs)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return difference
