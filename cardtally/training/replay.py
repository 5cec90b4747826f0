"""A pool of recent examples, from which the hard ones are served most often."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

import numpy as np

from cardtally.arrays import Floats
from cardtally.datasets.chance import Chance
from cardtally.training.task import Batch

Example = TypeVar("Example")
_POOLED_BATCHES = 150


class Replay(Generic[Example]):
    """An example of average loss serves about `uses` times, and others half or twice as often."""

    def __init__(
        self,
        fresh: Iterator[list[Example]],
        collate: Callable[[Sequence[Example], Chance], Batch],
        batch_size: int,
        uses: float,
        chance: Chance,
    ) -> None:
        self._fresh, self._collate, self._chance = fresh, collate, chance
        self._batch_size, self._uses = batch_size, uses
        self._pool: list[Example] = []
        self._served: list[Example] = []
        self._steps = 0

    def batch(self) -> Batch:
        self._steps += 1
        while len(self._pool) < self._batch_size * min(1 + self._steps, _POOLED_BATCHES):
            self._pool += next(self._fresh)
        places = self._chance.sample(range(len(self._pool)), self._batch_size)
        self._served = [self._pool.pop(place) for place in sorted(places, reverse=True)]
        return self._collate(self._served, self._chance)

    def report(self, losses: Floats) -> None:
        """The loss of each example of the last batch."""
        uses = self._uses * np.clip(losses / losses.mean(), 0.5, 2)
        again = self._chance.arrays.random(len(uses)) > 1 / uses
        self._pool += (each for each, kept in zip(self._served, again, strict=True) if kept)
