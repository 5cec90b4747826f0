"""A pool of recent examples."""

from collections.abc import Callable
from typing import Generic, TypeVar

from cardtally.datasets.chance import Chance

Example = TypeVar("Example")


class Replay(Generic[Example]):
    """Serves each example about `uses` times, so that composing takes little of the clock."""

    def __init__(
        self, make: Callable[[], list[Example]], capacity: int, uses: float, chance: Chance
    ) -> None:
        self._make, self._capacity, self._uses, self._chance = make, capacity, uses, chance
        self._pool: list[Example] = []
        self._owed = 0.0

    def take(self, count: int) -> list[Example]:
        filling = len(self._pool) < self._capacity / 4
        self._owed += count if filling else count / self._uses
        while self._owed > 0 or len(self._pool) < count:
            made = self._make()
            self._pool += made
            self._owed -= len(made)
        del self._pool[: max(0, len(self._pool) - self._capacity)]
        return self._chance.sample(self._pool, count)
