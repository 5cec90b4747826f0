import io
import struct
import zlib

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from cardtally import PhotoError
from cardtally.vision.imaging import MOST_BYTES
from cardtally.vision.native.photos import PhotoFile
from tests.support import photo, read

HAND = "AS 9H 6C QD"


def clean():
    return Image.open(io.BytesIO(photo(HAND)))


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def oriented(orientation, kind="JPEG"):
    """Stored so that obeying the tag turns it upright."""
    stored, exif = clean(), Image.Exif()
    stored.getexif()[274] = {6: 8, 8: 6}.get(orientation, orientation)
    exif[274] = orientation
    return saved(ImageOps.exif_transpose(stored), kind, exif=exif)


def heic(turned=False):
    file, picture = io.BytesIO(), Image.open(io.BytesIO(oriented(6))) if turned else clean()
    pillow_heif.from_bytes("RGB", picture.size, picture.tobytes()).save(
        file, quality=80, exif=picture.getexif().tobytes(), enc_params={"preset": "ultrafast"}
    )
    return file.getvalue()


def with_alpha():
    picture = clean().convert("RGBA")
    picture.paste((255, 0, 0, 0), (0, 0, 60, 900))
    return saved(picture, "PNG")


FORMS = {
    **{f"orientation {n}": lambda n=n: oriented(n) for n in range(1, 9)},
    **{f"turned {kind}": lambda kind=kind: oriented(6, kind) for kind in ("PNG", "WEBP", "AVIF")},
    "heic": heic,
    "turned heic": lambda: heic(turned=True),
    "two frames": lambda: saved(
        clean(), "MPO", save_all=True, append_images=[Image.new("RGB", (99, 99))]
    ),
    "motion": lambda: photo(HAND) + b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 4000,
    "no end marker": lambda: photo(HAND)[:-2],
    "alpha": with_alpha,
    "16 bits": lambda: cv2.imencode(".png", np.asarray(clean())[..., ::-1].astype(np.uint16) * 257)[
        1
    ].tobytes(),
    "palette": lambda: saved(clean().quantize(), "PNG"),
    "cmyk": lambda: saved(clean().convert("CMYK"), "JPEG"),
    "progressive": lambda: saved(clean(), "JPEG", progressive=True),
    "broken exif": lambda: saved(clean(), "JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff\x7f"),
    "50 MP": lambda: saved(clean().resize((8160, 6120), Image.Resampling.NEAREST), "JPEG"),
    "200 MP": lambda: saved(clean().resize((16320, 12240), Image.Resampling.NEAREST), "JPEG"),
}


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_cards_in_the_same_places(form, networks):
    reading, expected = (read(networks, data) for data in (FORMS[form](), photo(HAND)))
    assert reading.labels == tuple(HAND.split())
    assert np.allclose(
        [card.corners for card in reading.cards],
        [card.corners for card in expected.cards],
        atol=0.02,
    )


def test_16_bit_grey_keeps_its_tones():
    grey = np.tile(np.arange(256, dtype=np.uint16) * 257, (64, 1))
    image = PhotoFile(io.BytesIO(saved(Image.fromarray(grey), "PNG"))).image(256)
    assert image[0, :, 0].tolist() == list(range(256))


def png_header(width, height):
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n\0\0\0\r"
        + chunk
        + struct.pack(">I", zlib.crc32(chunk))
        + b"\0\0\0\0IDAT"
    )


REFUSED = {
    "empty": lambda: b"",
    "not a photo": lambda: b"<svg></svg>",
    "video": lambda: b"\0\0\0\x18ftypmp42" + bytes(99),
    "cut off": lambda: photo(HAND)[:-9000],
    "cut off or damaged": lambda: heic()[:-900],
    "damaged": lambda: with_alpha()[:-9000],
    "limit is 250 MP": lambda: png_header(20_000, 20_000),
    "at least 32": lambda: png_header(4000, 1),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_cause(cause):
    with pytest.raises(PhotoError, match=cause):
        PhotoFile(io.BytesIO(REFUSED[cause]())).image(1000)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    with pytest.raises(PhotoError, match="limit is 200 MB"), PhotoFile.at(tmp_path / "huge.jpg"):
        pass


SMALL = [
    saved(Image.linear_gradient("L").resize((48, 40)).convert("RGB"), kind)
    for kind in ("JPEG", "PNG", "WEBP", "AVIF")
]


@given(
    st.sampled_from(SMALL),
    st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), max_size=4),
)
def test_damaged_files_open_or_are_refused(original, changes):
    data = bytearray(original)
    for place, value in changes:
        data[place % len(data)] = value
    try:
        image = PhotoFile(io.BytesIO(data)).image(100)
    except PhotoError:
        return
    assert (image.dtype, image.shape[2]) == (np.uint8, 3)


def test_a_small_file_that_unpacks_to_gigabytes_is_refused_unopened(shared):
    with pytest.raises(PhotoError, match="248 MP"):
        PhotoFile(io.BytesIO((shared / "faults/large/248mp.png").read_bytes()))
