"""When a photo was taken, where a messenger or an export has stripped its EXIF data."""

import glob
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cardtally.errors import InputError
from cardtally.files.text import load_json, read_bytes

_IN_A_NAME = re.compile(
    r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_ T]| [^\W\d_]{1,4}\.? )"
    r"(\d\d?)[-_.h]?(\d\d)[-_.]?(\d\d)(?:\s?([AP])M)?",
    re.IGNORECASE,
)
_NUMBERED_IN_A_DAY = re.compile(r"-(20\d{6})-WA(\d{4})")


def from_sidecar(photo: Path) -> datetime | None:
    """Google Takeout adds `.json` or `.supplemental-metadata.json`, cut short in a long name."""
    whole = (photo.with_name(photo.name + end) for end in (".supplemental-metadata.json", ".json"))
    found = [path for path in whole if path.is_file()]
    if not found and len(photo.name) > 24:
        found = list(photo.parent.glob(f"{glob.escape(photo.name)}.s*.json"))
    for path in found:
        with suppress(InputError, LookupError, TypeError, ValueError, OverflowError, OSError):
            stamp = load_json(read_bytes(path))["photoTakenTime"]["timestamp"]
            return datetime.fromtimestamp(int(stamp), UTC).astimezone()
    return None


def from_name(name: str) -> datetime | None:
    """As cameras, WhatsApp, Signal and Telegram write it."""
    with suppress(ValueError):
        if match := _IN_A_NAME.search(name):
            year, month, day, hour, minute, second = map(int, match.groups()[:6])
            hour = hour % 12 + 12 * (match[7].upper() == "P") if match[7] else hour
            taken = datetime(year, month, day, hour, minute, second)
            return taken.replace(tzinfo=UTC).astimezone() if name.startswith("PXL_") else taken
        if match := _NUMBERED_IN_A_DAY.search(name):  # Android's WhatsApp gives only the order
            return datetime.strptime(match[1], "%Y%m%d") + timedelta(
                hours=12, seconds=int(match[2])
            )
    return None
