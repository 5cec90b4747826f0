"""Filters for small images, in numpy alone. The last two axes are the image's."""

from functools import cache

import numpy as np

from cardtally.arrays import Floats


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


@cache
def _gaussian(length: int, sigma: float) -> Floats:
    weights = np.exp(-np.square(np.subtract.outer(range(length), range(length)) / sigma) / 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def blurred(image: Floats, sigma: float) -> Floats:
    rows, columns = image.shape[-2:]
    return np.asarray(_gaussian(rows, sigma) @ image @ _gaussian(columns, sigma).T)


def box_sums(mask: Floats, side: int) -> Floats:
    """For each cell, the sum of a square around it."""
    padding = (side // 2 + 1, (side - 1) // 2)
    sums = np.pad(mask, (padding, padding)).cumsum(axis=0, dtype=np.int32).cumsum(axis=1)
    return np.asarray(
        sums[side:, side:] - sums[:-side, side:] - sums[side:, :-side] + sums[:-side, :-side]
    )
