"""Compose examples in this process or in several others."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

import cv2
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

Item = TypeVar("Item")
_ITEMS_AHEAD = 32
"""One batch takes several scenes, and a worker must go on composing while it is trained on."""


class _Endless(IterableDataset[Item], Generic[Item]):
    def __init__(self, start: Callable[[int], Callable[[], Item]]) -> None:
        self._start = start

    def __iter__(self) -> Iterator[Item]:
        cv2.setNumThreads(1)
        worker = get_worker_info()
        make = self._start(worker.id if worker else 0)
        while True:
            yield make()


def _as_it_is(item: Item) -> Item:
    return item


def feed(start: Callable[[int], Callable[[], Item]], workers: int) -> Iterator[Item]:
    """`start` takes a worker's number and gives what makes its items. It must be picklable."""
    return iter(
        DataLoader(
            _Endless(start),
            batch_size=None,
            collate_fn=_as_it_is,
            num_workers=workers,
            prefetch_factor=_ITEMS_AHEAD if workers else None,
            # A forked child inherits onnxruntime's and OpenCV's locks, but not their threads.
            multiprocessing_context="spawn" if workers else None,
        )
    )
