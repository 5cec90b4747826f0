"""The one way in for photos on a computer: from a file's bytes to an upright RGB image."""

import io
import math
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps

from cardtally.arrays import Pixels
from cardtally.errors import PhotoError
from cardtally.notes import note
from cardtally.vision.imaging import (
    LARGEST,
    MOST_PIXELS,
    MOST_PIXELS_A_BYTE,
    MOST_PIXELS_WHOLE,
    STORED_QUALITY,
    check_length,
    check_size,
)
from cardtally.vision.native.pictures import ArrayPicture

_END_OF_JPEG = b"\xff\xd9"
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
    raise PhotoError(note("a_video" if start[4:8] == b"ftyp" else "not_a_photo"))


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except PhotoError:
        raise
    except (*_DECODER_ERRORS, Image.DecompressionBombError):
        raise PhotoError(note("photo_damaged")) from None


def _check_memory(header: Image.Image, length: int) -> None:
    """Only a baseline JPEG can be decoded at a reduced size. A small file may unpack to much."""
    whole = header.format != "JPEG" or "progressive" in header.info
    if whole and header.width * header.height > length * MOST_PIXELS_A_BYTE:
        check_size(*header.size, MOST_PIXELS_WHOLE // (2 if header.format == "WEBP" else 1))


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


def _upright(picture: Image.Image, orientation: int) -> Image.Image:
    picture.info.clear()  # Pillow would write the metadata anew, and some cannot be
    Image.Image.getexif(picture)[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(picture, in_place=True)
    return picture


def _decoded(file: BinaryIO, longest: int) -> tuple[Image.Image, bool]:
    """The picture as it is stored, and whether it has its full size."""
    picture = _open(file)
    side = max(picture.size)
    with _decoding():
        if picture.format == "JPEG":
            width, height = (max(1, length * longest // side) for length in picture.size)
            picture.draft("RGB", (width, height))
        picture.load()
    return picture, max(picture.size) == side


def _with_its_end(file: BinaryIO, longest: int) -> tuple[Image.Image, bool] | None:
    """A JPEG that lacks only its end marker: whatever is put before a new one changes nothing."""
    file.seek(0)
    if not (data := file.read()).startswith(b"\xff\xd8"):
        return None
    first, second = (
        _decoded(io.BytesIO(data.removesuffix(b"\xff") + filler + _END_OF_JPEG), longest)
        for filler in (b"", b"\x55\xaa" * 64)
    )
    return first if first[0].tobytes() == second[0].tobytes() else None


def _open(file: BinaryIO) -> Image.Image:
    file.seek(0)
    decoder = _decoder(file.read(48))
    file.seek(0)
    with _decoding():
        return decoder(file)


class PhotoFile:
    """A checked photo file, decoded no larger than a stage asks for."""

    def __init__(self, file: BinaryIO, most_pixels: int = MOST_PIXELS) -> None:
        self._file = file
        self._picture: ArrayPicture | None = None
        self._complete = False
        check_length(length := file.seek(0, io.SEEK_END))
        header = _open(file)
        check_size(*header.size, most_pixels)
        _check_memory(header, length)
        self.pixels = header.width * header.height
        self._exif = _exif(header)

    @classmethod
    @contextmanager
    def at(cls, path: Path) -> Iterator["PhotoFile"]:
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

    @property
    def taken(self) -> datetime | None:
        """When the camera says it took the photo, with its time zone if it says that too."""
        try:
            details = self._exif.get_ifd(ExifTags.IFD.Exif)
            stamp = (
                details.get(ExifTags.Base.DateTimeOriginal) or self._exif[ExifTags.Base.DateTime]
            )
            fraction = (
                str(details.get(ExifTags.Base.SubsecTimeOriginal, "")).strip("\0 ")[:6] or "0"
            )
            zone = re.match(
                r"[+-][01]\d:[0-5]\d", str(details.get(ExifTags.Base.OffsetTimeOriginal))
            )
            return datetime.strptime(
                f"{stamp[:19]}.{fraction}{zone[0] if zone else ''}",
                "%Y:%m:%d %H:%M:%S.%f" + "%z" * bool(zone),
            )
        except (KeyError, *_DECODER_ERRORS):
            return None

    def picture(self, longest: int) -> ArrayPicture:
        longest = min(longest, LARGEST * 2 // 3)
        if self._picture and (self._complete or max(self._picture.size) >= longest):
            return self._picture
        try:
            stored, self._complete = _decoded(self._file, longest)
        except PhotoError:
            if (mended := _with_its_end(self._file, longest)) is None:
                raise
            stored, self._complete = mended
        tag = ExifTags.Base.Orientation
        with _decoding():
            orientation = self._exif.get(tag) or _exif(stored).get(tag, 1)
            plain = _in_rgb(stored, math.ceil(max(stored.size) / LARGEST))
            self._picture = ArrayPicture(np.asarray(_upright(plain, orientation)))
        return self._picture

    def image(self, longest: int) -> Pixels:
        return self.picture(longest).image

    def jpeg(self, sides: tuple[int, int], quality: int = STORED_QUALITY) -> bytes:
        """To be stored, with a longer side between the two if the photo is large enough."""
        return to_jpeg(self.image(sides[0]), sides[1], quality)


def from_pixels(source: object) -> ArrayPicture:
    """A Pillow image, or an array of bytes: grey, RGB or RGBA."""
    if isinstance(source, np.ndarray):
        channels = source.shape[2:] in ((), (3,), (4,))
        if source.dtype != np.uint8 or source.ndim < 2 or not channels:
            raise PhotoError(
                f"an array must be height x width x 3 bytes, not {source.shape} {source.dtype}"
            )
        source = Image.fromarray(source)
    if not isinstance(source, Image.Image):
        raise PhotoError(
            f"a photo is bytes, a path, a file, an image or an array, not {type(source).__name__}"
        )
    check_size(*source.size)
    with _decoding():
        orientation = _exif(source).get(ExifTags.Base.Orientation, 1)
        plain = _in_rgb(source, math.ceil(max(source.size) / LARGEST))
        return ArrayPicture(np.asarray(_upright(plain.copy(), orientation)))


def to_jpeg(image: Pixels, longest: int = 3000, quality: int = 90) -> bytes:
    """Pixels alone: no location or other metadata comes along."""
    picture, file = Image.fromarray(image), io.BytesIO()
    picture.thumbnail((longest, longest))
    picture.save(file, "JPEG", quality=quality, subsampling=0 if quality >= 90 else 2)
    return file.getvalue()


class PillowCodec:
    def decode(self, jpeg: bytes, most_pixels: int = MOST_PIXELS) -> PhotoFile:
        return PhotoFile(io.BytesIO(jpeg), most_pixels)

    def encode(self, image: Pixels) -> bytes:
        return to_jpeg(image, quality=STORED_QUALITY)
