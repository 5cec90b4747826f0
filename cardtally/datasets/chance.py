"""Seeded random choices that the generators share."""

import colorsys
import math
import random

import numpy as np

from cardtally.arrays import Colour, Floats


class Chance(random.Random):
    """One seeded source for single values and for arrays."""

    def __init__(self, seed: int | str) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(self.getrandbits(64))

    def hit(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """A value whose logarithm is uniform."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def among(self, weights: dict[str, float]) -> str:
        return self.choices(list(weights), list(weights.values()))[0]

    def noise(self, *shape: int) -> Floats:
        return self.arrays.standard_normal(shape, dtype=np.float32)

    def colour(
        self,
        hue: tuple[float, float] = (0, 1),
        saturation: tuple[float, float] = (0, 1),
        value: tuple[float, float] = (0.1, 1),
    ) -> Colour:
        red, green, blue = colorsys.hsv_to_rgb(
            self.uniform(*hue) % 1, self.uniform(*saturation), self.uniform(*value)
        )
        return int(red * 255), int(green * 255), int(blue * 255)
