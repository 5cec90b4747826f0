"""Filters for small images, in numpy alone. The last two axes are the image's."""

from functools import cache

import numpy as np

from cardtally.arrays import Floats


def sigmoid(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


@cache
def _gaussian(length: int, new_length: int, sigma: float) -> Floats:
    centres = (np.arange(new_length) + 0.5) * length / new_length - 0.5
    weights = np.exp(-np.square((centres[:, None] - np.arange(length)) / sigma) / 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def blurred(image: Floats, sigma: float, shape: tuple[int, ...] | None = None) -> Floats:
    """Blur by so many of the image's pixels, and resample to `shape` in the same step."""
    rows, columns = shape or image.shape[-2:]
    down = _gaussian(image.shape[-2], rows, sigma)
    return np.asarray(down @ image @ _gaussian(image.shape[-1], columns, sigma).T)


def softened(image: Floats) -> Floats:
    """The mean of each three by three pixels; the image loses its outermost ones."""
    rows = image[..., :-2, :] + image[..., 1:-1, :] + image[..., 2:, :]
    return np.asarray((rows[..., :-2] + rows[..., 1:-1] + rows[..., 2:]) * np.float32(1 / 9))


def pooled(image: Floats, side: int) -> Floats:
    """The sum of each square tile."""
    rows = sum(image[..., start::side, :] for start in range(side))
    return np.asarray(sum(np.asarray(rows)[..., start::side] for start in range(side)))


def box_sums(mask: Floats, side: int) -> Floats:
    """For each cell, the sum of a square around it."""
    padding = (side // 2 + 1, (side - 1) // 2)
    sums = np.pad(mask, (padding, padding)).cumsum(axis=0, dtype=np.int32).cumsum(axis=1)
    return np.asarray(
        sums[side:, side:] - sums[:-side, side:] - sums[side:, :-side] + sums[:-side, :-side]
    )
