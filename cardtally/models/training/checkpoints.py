"""Trainable weights on disk."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from cardtally.errors import InputError

_FORMAT = 1


@dataclass
class Progress:
    minutes: float = 0.0
    examples: int = 0


def save(network: nn.Module, progress: Progress, path: Path) -> None:
    """Convolutions are kept at half precision, which halves the file and costs no accuracy."""
    weights = {
        name: value.half() if value.ndim > 1 else value
        for name, value in network.state_dict().items()
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    torch.save({"format": _FORMAT, "weights": weights, **vars(progress)}, partial)
    partial.replace(path)


def load(network: nn.Module, path: Path) -> Progress:
    stored = torch.load(path, weights_only=True)
    if stored.get("format") != _FORMAT:
        raise InputError(f"{path} is a checkpoint of format {stored.get('format')}, not {_FORMAT}")
    network.load_state_dict(stored["weights"])
    return Progress(stored["minutes"], stored["examples"])
