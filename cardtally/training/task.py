"""What the training loop needs to know of each network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from torch import Tensor

from cardtally.arrays import Floats
from cardtally.datasets.chance import Chance
from cardtally.models.network import Networks
from cardtally.training.curriculum import Curriculum

Batch = tuple[Floats, Floats]
"""Inputs and wanted outputs."""
Measure = Callable[[Tensor, Tensor], dict[str, Tensor]]
"""From outputs and wanted outputs to named figures, each with one entry for each example."""


@dataclass(frozen=True)
class Task:
    compose: Callable[[Curriculum, Networks], list[Any]]
    """The examples of one new scene."""
    collate: Callable[[Sequence[Any], Chance], Batch]
    losses: Measure
    errors: Measure
    """For validation alone."""
    batch_size: int
    uses: float
    """How often an example serves, so that composing takes little of the clock."""
    validation_batches: int
    deck_reuse: int
    """How often a drawn deck serves."""
    kind_shares: tuple[int, ...]
    """Of standard, Skyjo, Cabo, UNO and other decks."""
    real_photos: bool = True


class Source(Protocol):
    def batch(self) -> Batch: ...

    def report(self, losses: Floats) -> None:
        """The loss of each example of the last batch."""
