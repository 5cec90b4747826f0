"""Trainable weights on disk."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from cardtally.errors import InputError
from cardtally.models import spec
from cardtally.training.networks import Reader

_FORMAT = 3
_READER_COLUMNS_2 = [*range(6), *range(7, 41), *range(46, 57)]
"""Where the reader's outputs of formats 1 and 2 lie now."""
_NEVER = -8.0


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


def _with_new_columns(weights: dict[str, Tensor]) -> dict[str, Tensor]:
    """Format 1 knew no mirror images, and format 2 no UNO. Such a reader never sees either."""
    weight, bias = weights["head.weight"], weights["head.bias"]
    wider = weight.new_zeros(spec.READER_COLUMNS, weight.shape[1])
    biases, columns = bias.new_full((spec.READER_COLUMNS,), _NEVER), _READER_COLUMNS_2[: len(bias)]
    wider[columns], biases[columns] = weight, bias
    return weights | {"head.weight": wider, "head.bias": biases}


def _widened(stored: Tensor, fresh: Tensor) -> Tensor:
    """The old channels ignore the new ones, so a narrower network's answers stay the same."""
    if stored.shape == fresh.shape:
        return stored
    grown = fresh.clone()
    grown[: len(stored)] = 0
    grown[tuple(map(slice, stored.shape))] = stored
    return grown


def load(network: nn.Module, path: Path) -> Progress:
    stored = torch.load(path, weights_only=True)
    found = stored.get("format")
    if found not in range(1, _FORMAT + 1):
        raise InputError(f"{path} is a checkpoint of format {found}; the newest known is {_FORMAT}")
    weights, fresh = stored["weights"], network.state_dict()
    if found < 3 and isinstance(network, Reader):
        weights = _with_new_columns(weights)
    network.load_state_dict({name: _widened(weights[name], fresh[name]) for name in fresh})
    return Progress(stored["minutes"], stored["examples"])
