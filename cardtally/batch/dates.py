"""When a photo was taken, where a messenger or an export has stripped its EXIF data."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cardtally.errors import InputError
from cardtally.files.text import load_json, read_bytes

_YEAR_FIRST = re.compile(
    r"""
    (?<!\d) (20\d\d) [-_.]? (\d\d) [-_.]? (\d\d)
    (?: [-_\sT] | \s\D{1,12}\s )  # WhatsApp says "at" in the user's language
    (\d\d?) [-_.h]? (\d\d) [-_.]? (\d\d)
    (?: \s? ([AP]) \.?\s? M (?![A-Z]) )?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TELEGRAM_EXPORT = re.compile(r"@(\d\d-\d\d-20\d\d_\d\d-\d\d-\d\d)")
_NUMBERED_IN_A_DAY = re.compile(r"-(20\d{6})-WA(\d{4})")
_NAMESAKE_NUMBER = re.compile(r"(.+)(\(\d+\))")
_LONGEST_SIDECAR_STEM = 46


def _sidecar_names(photo: Path) -> list[str]:
    """The names that Google Takeout has given to a photo's sidecar over the years.

    It cuts a long name short, and the `(1)` of `IMG_1(1).jpg` goes at the end of what is left.
    """
    stems = [(photo.stem, "")]
    if match := _NAMESAKE_NUMBER.fullmatch(photo.stem):
        stems.append((match[1], match[2]))
    names = []
    for stem, number in stems:
        for start in (stem + photo.suffix, stem):
            for whole in (f"{start}.supplemental-metadata", start):
                names += [f"{whole}{number}.json", f"{whole[:_LONGEST_SIDECAR_STEM]}{number}.json"]
    return list(dict.fromkeys(names))


def _is_of_another_photo(title: str, photo: Path) -> bool:
    """Long names that begin alike are cut to one sidecar's name, but its title is whole."""
    cut_off = _NAMESAKE_NUMBER.sub(r"\1", photo.stem)[_LONGEST_SIDECAR_STEM:]
    return not title[_LONGEST_SIDECAR_STEM:].startswith(cut_off)


def from_sidecar(photo: Path) -> datetime | None:
    for name in _sidecar_names(photo):
        with suppress(InputError, LookupError, TypeError, ValueError, OverflowError, OSError):
            sidecar = load_json(read_bytes(photo.with_name(name)))
            stamp = sidecar["photoTakenTime"]["timestamp"]
            if not _is_of_another_photo(str(sidecar.get("title", photo.name)), photo):
                return datetime.fromtimestamp(int(stamp), UTC).astimezone()
    return None


def from_name(name: str) -> datetime | None:
    """As cameras, WhatsApp, Signal and Telegram write it."""
    with suppress(ValueError):
        if match := _YEAR_FIRST.search(name):
            year, month, day, hour, minute, second = map(int, match.groups()[:6])
            if half_of_day := match[7]:
                hour = hour % 12 + (12 if half_of_day.upper() == "P" else 0)
            taken = datetime(year, month, day, hour, minute, second)
            return taken.replace(tzinfo=UTC).astimezone() if name.startswith("PXL_") else taken
        if match := _TELEGRAM_EXPORT.search(name):
            return datetime.strptime(match[1], "%d-%m-%Y_%H-%M-%S")
        if match := _NUMBERED_IN_A_DAY.search(name):  # Android's WhatsApp gives only the order
            return datetime.strptime(match[1], "%Y%m%d") + timedelta(
                hours=12, seconds=int(match[2])
            )
    return None
