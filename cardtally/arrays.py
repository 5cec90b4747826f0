"""Names for the arrays that pass between the image modules."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's stubs lose the element type on every call, so the names carry it instead.
Pixels: TypeAlias = NDArray[Any]
"""Height x width x 3 bytes in RGB order, or height x width for a mask."""
Points: TypeAlias = NDArray[Any]
"""Floats whose last axis is (x, y). A quad is four of them, clockwise from a card's top left."""
Floats: TypeAlias = NDArray[Any]
Colour: TypeAlias = tuple[int, int, int]
