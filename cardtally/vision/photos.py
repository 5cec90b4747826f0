"""The one way in for photos: from a file's bytes to an upright RGB image."""

import io
import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageFile

from cardtally.arrays import Pixels
from cardtally.errors import LimitError, PhotoError

MOST_BYTES = 200_000_000
MOST_PIXELS = 250_000_000
LEAST_SIDE = 32
LARGEST = 3000
"""No step needs a longer side than this."""

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_HEIF_BRANDS = (b"heic", b"heix", b"hevc", b"hevx", b"heim", b"heis", b"mif1", b"msf1")
_DECODER_ERRORS = (
    OSError,
    SyntaxError,
    ValueError,
    EOFError,
    RuntimeError,
    IndexError,
    TypeError,
    struct.error,
)


def _decoder(start: bytes) -> type[ImageFile.ImageFile]:
    """Choose by content, since names lie. `Image.open` would refuse a 200 MP photo."""
    if start.startswith(b"\xff\xd8\xff"):
        from PIL.JpegImagePlugin import JpegImageFile

        return JpegImageFile
    if start.startswith(b"\x89PNG"):
        from PIL.PngImagePlugin import PngImageFile

        return PngImageFile
    if start.startswith(b"RIFF") and start[8:12] == b"WEBP":
        from PIL.WebPImagePlugin import WebPImageFile

        return WebPImageFile
    if start[4:8] == b"ftyp" and (b"avif" in start or b"avis" in start):
        from PIL.AvifImagePlugin import AvifImageFile

        return AvifImageFile
    if start[4:8] == b"ftyp" and start[8:12] in _HEIF_BRANDS:
        from pillow_heif.as_plugin import HeifImageFile

        return HeifImageFile
    what = "a video, not a photo" if start[4:8] == b"ftyp" else "not a photo"
    raise PhotoError(f"the file is {what}; JPEG, HEIC, PNG, WebP and AVIF are read")


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except PhotoError:
        raise
    except (*_DECODER_ERRORS, Image.DecompressionBombError) as error:
        detail = " ".join(str(error).split())
        raise PhotoError(f"the photo is cut off or damaged ({detail})") from None


def _exif(picture: Image.Image) -> Image.Exif:
    """Unreadable metadata is no reason to refuse the pixels."""
    try:
        return Image.Image.getexif(picture)  # PNG's own method would decode the whole image
    except _DECODER_ERRORS:
        return Image.Exif()


def _in_rgb(picture: Image.Image, shrink: int) -> Image.Image:
    if picture.mode.startswith("I"):
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.mode in ("P", "1") or "transparency" in picture.info:
        picture = picture.convert("RGBA")
    if shrink > 1:
        picture = picture.reduce(shrink)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(
            Image.new("RGBA", picture.size, "grey"), picture.convert("RGBA")
        )
    return picture if picture.mode == "RGB" else picture.convert("RGB")


class Photo:
    """A checked photo file, decoded no larger than a step asks for."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._decoded: Pixels | None = None
        self._complete = False
        length = file.seek(0, io.SEEK_END)
        if length == 0:
            raise PhotoError("the file is empty")
        if length > MOST_BYTES:
            raise LimitError(
                f"the file has {length / 1e6:.0f} MB; the limit is {MOST_BYTES / 1e6:.0f} MB"
            )
        self._picture: Image.Image | None = self._open()
        width, height = self._picture.size
        self.pixels = width * height
        if self.pixels > MOST_PIXELS:
            raise LimitError(
                f"the photo has {self.pixels / 1e6:.0f} MP; the limit is {MOST_PIXELS / 1e6:.0f} MP"
            )
        if min(width, height) < LEAST_SIDE:
            raise PhotoError(
                f"the photo is {width}x{height} pixels; each side needs at least {LEAST_SIDE}"
            )
        self._exif = _exif(self._picture)

    @classmethod
    @contextmanager
    def at(cls, path: Path) -> Iterator["Photo"]:
        try:
            if path.exists() and not path.is_file():
                raise PhotoError("this is a folder or a device, not a photo")
            file = path.open("rb")
        except OSError as error:
            raise PhotoError(f"the file cannot be opened ({error.strerror})") from None
        except UnicodeError:
            raise PhotoError("no file can have this name") from None
        with file:
            yield cls(file)

    def _open(self) -> Image.Image:
        self._file.seek(0)
        decoder = _decoder(self._file.read(48))
        self._file.seek(0)
        with _decoding():
            return decoder(self._file)

    @property
    def taken(self) -> datetime | None:
        """When the camera says it took the photo."""
        try:
            details = self._exif.get_ifd(ExifTags.IFD.Exif)
            stamp = (
                details.get(ExifTags.Base.DateTimeOriginal) or self._exif[ExifTags.Base.DateTime]
            )
            fraction = (
                str(details.get(ExifTags.Base.SubsecTimeOriginal, "")).strip("\0 ")[:6] or "0"
            )
            return datetime.strptime(f"{stamp[:19]}.{fraction}", "%Y:%m:%d %H:%M:%S.%f")
        except (KeyError, *_DECODER_ERRORS):
            return None

    def image(self, longest: int) -> Pixels:
        """The upright photo, with a longer side of at least `longest` if it has one."""
        longest = min(longest, LARGEST * 2 // 3)
        if self._decoded is not None and (self._complete or max(self._decoded.shape) >= longest):
            return self._decoded
        picture, self._picture = self._picture or self._open(), None
        side = max(picture.size)
        with _decoding():
            if picture.format == "JPEG":
                width, height = (max(1, length * longest // side) for length in picture.size)
                picture.draft("RGB", (width, height))
            self._complete = max(picture.size) == side
            picture.load()
            turn = _UPRIGHT.get(
                self._exif.get(ExifTags.Base.Orientation)
                or _exif(picture).get(ExifTags.Base.Orientation, 1)
            )
            picture = _in_rgb(picture, math.ceil(max(picture.size) / LARGEST))
            self._decoded = np.asarray(picture if turn is None else picture.transpose(turn))
        return self._decoded


def to_jpeg(image: Pixels, longest: int = LARGEST, quality: int = 90) -> bytes:
    """Pixels alone: no location or other metadata comes along."""
    picture, file = Image.fromarray(image), io.BytesIO()
    picture.thumbnail((longest, longest))
    picture.save(file, "JPEG", quality=quality, subsampling=0 if quality >= 90 else 2)
    return file.getvalue()
