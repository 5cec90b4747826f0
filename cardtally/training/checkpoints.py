"""Trainable weights on disk."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from cardtally.errors import InputError
from cardtally.models import spec

_FORMAT = 2


@dataclass
class Progress:
    minutes: float = 0.0
    examples: int = 0


def save(network: nn.Module, progress: Progress, path: Path) -> None:
    """Convolutions are kept at half precision, which halves the file and costs no accuracy."""
    weights = {
        name: (value.half() if value.ndim > 1 else value).cpu()
        for name, value in network.state_dict().items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    torch.save({"format": _FORMAT, "weights": weights, **vars(progress)}, partial)
    partial.replace(path)


def _with_mirror_column(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """A reader of format 1 has no answer for `MIRRORED`. It gets one that always says no."""
    weight, bias = weights["head.weight"], weights["head.bias"]
    if len(bias) != spec.MIRRORED:
        return weights
    return weights | {
        "head.weight": functional.pad(weight, (0, 0, 0, 1)),
        "head.bias": functional.pad(bias, (0, 1), value=-4),
    }


def load(network: nn.Module, path: Path) -> Progress:
    stored = torch.load(path, weights_only=True)
    found = stored.get("format")
    if found not in range(1, _FORMAT + 1):
        raise InputError(f"{path} is a checkpoint of format {found}; the newest known is {_FORMAT}")
    weights = stored["weights"]
    network.load_state_dict(_with_mirror_column(weights) if found == 1 else weights)
    return Progress(stored["minutes"], stored["examples"])
