"""Networks and pictures as the browser supplies them. Their other halves are in `js/`."""

import math
from typing import Any

import numpy as np
from pyodide.ffi import to_js

from cardtally.arrays import Floats, Pixels
from cardtally.errors import PhotoError
from cardtally.notes import note
from cardtally.vision.imaging import (
    LARGEST,
    MOST_PIXELS,
    MOST_PIXELS_WHOLE,
    OUTSIDE,
    STORED_QUALITY,
    Size,
    check_length,
    check_size,
)

Js = Any
"""An object that lives in JavaScript."""


class WasmNetwork:
    def __init__(self, host: Js, name: str) -> None:
        """The host must have loaded its networks by the first call."""
        self._host, self._name = host, name

    def __call__(self, batch: Floats) -> Floats:
        session = self._host.network(self._name)
        session.input(batch.size).assign(np.ascontiguousarray(batch, np.float32).ravel())
        given = session.run(to_js(batch.shape))
        output = np.empty(tuple(given.shape), np.float32)
        given.values.assign_to(output.reshape(-1))
        return output


class BrowserPicture:
    def __init__(self, picture: Js) -> None:
        self._picture, self.size = picture, (int(picture.width), int(picture.height))

    def picture(self, longest: int) -> "BrowserPicture":
        return self

    def warp(self, matrices: Floats, halvings: Floats, samples: Floats, size: Size) -> Pixels:
        plans = np.column_stack([matrices.reshape(-1, 9), halvings, samples]).astype(float)
        crops = np.empty((len(plans), size[1], size[0], 3), np.uint8)
        self._picture.warp(to_js(plans.ravel()), *size, OUTSIDE).assign_to(crops.reshape(-1))
        return crops


class BrowserPhoto:
    """A file that the browser has decoded. Its pixels are copied no larger than a stage asks."""

    def __init__(self, bitmap: Js) -> None:
        self._bitmap = bitmap
        self._picture: BrowserPicture | None = None

    @classmethod
    async def of(cls, host: Js, file: Js) -> "BrowserPhoto":
        """`file` is a blob or a bitmap."""
        check_length(getattr(file, "size", 1))
        if isinstance(bitmap := await host.decode(file, MOST_PIXELS_WHOLE), str):
            raise PhotoError(note(bitmap))
        check_size(bitmap.width, bitmap.height, MOST_PIXELS_WHOLE)
        return cls(bitmap)

    def _size(self, least: int, most: int) -> Size:
        """Halved as a JPEG decoder would, so that both readers see the same pixels."""
        width, height = self._bitmap.width, self._bitmap.height
        side = max(width, height)
        shrink = next((times for times in (8, 4, 2) if side // times >= least), 1)
        shrink *= math.ceil(side / shrink / LARGEST)
        scale = min(1 / shrink, most / side)
        return max(1, round(width * scale)), max(1, round(height * scale))

    def picture(self, longest: int) -> BrowserPicture:
        size = self._size(min(longest, LARGEST * 2 // 3), LARGEST)
        if self._picture is None or self._picture.size < size:
            self._picture = BrowserPicture(self._bitmap.picture(*size))
        return self._picture

    async def jpeg(self, sides: tuple[int, int], quality: int = STORED_QUALITY) -> bytes:
        return bytes((await self._bitmap.jpeg(*self._size(*sides), quality)).to_bytes())


class WasmCodec:
    def __init__(self, codec: Js) -> None:
        self._codec = codec

    def decode(self, jpeg: bytes, most_pixels: int = MOST_PIXELS) -> BrowserPicture:
        if (size := self._codec.size(data := to_js(jpeg))) is not None:
            check_size(size.width, size.height, min(most_pixels, MOST_PIXELS_WHOLE))
        if size is None or (picture := self._codec.decode(data)) is None:
            raise PhotoError(note("photo_damaged"))
        return BrowserPicture(picture)

    def encode(self, image: Pixels) -> bytes:
        rgba = np.dstack([image, np.full(image.shape[:2], 255, np.uint8)])
        height, width = image.shape[:2]
        return bytes(
            self._codec.encode(to_js(rgba.tobytes()), width, height, STORED_QUALITY).to_bytes()
        )
