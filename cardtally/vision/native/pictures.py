"""Pixels in an array, warped by OpenCV."""

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels
from cardtally.vision.imaging import OUTSIDE, Size

_TO_CENTRES = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])
"""OpenCV has the centres of pixels at whole numbers."""


def _halved(image: Pixels) -> Pixels:
    rows, columns = (side // 2 for side in image.shape[:2])
    return cv2.resize(
        image[: rows * 2, : columns * 2], (columns, rows), interpolation=cv2.INTER_AREA
    )


class ArrayPicture:
    def __init__(self, image: Pixels) -> None:
        self.image, self.size = image, (int(image.shape[1]), int(image.shape[0]))
        self._levels = [image]

    def picture(self, longest: int) -> "ArrayPicture":
        """It may stand in for a photo."""
        return self

    def warp(self, matrices: Floats, halvings: Floats, samples: Floats, size: Size) -> Pixels:
        while len(self._levels) <= halvings.max():
            self._levels.append(_halved(self._levels[-1]))
        crops = np.empty((len(matrices), size[1], size[0], 3), np.uint8)
        for crop, matrix, level, times in zip(crops, matrices, halvings, samples, strict=True):
            width, height = size[0] * int(times), size[1] * int(times)
            to_unit = [[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]]
            large = cv2.warpPerspective(
                self._levels[int(level)],
                _TO_CENTRES @ matrix @ to_unit,
                (width, height),
                flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
                borderValue=(OUTSIDE,) * 3,
            )
            crop[:] = large if times == 1 else _halved(large)
        return crops
