"""Find the game or round that a cell means, though a spreadsheet may have taken it for a date."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

from cardtally.files.photo_names import natural

_DATE_FORMATS = (
    "%Y-%m-%d %Y/%m/%d %Y.%m.%d "
    "%d.%m.%Y %d-%m-%Y %d/%m/%Y %m/%d/%Y %d-%b-%Y "
    "%d.%m.%y %d-%m-%y %d/%m/%y %m/%d/%y %d-%b-%y"
).split()
_MIDNIGHT = re.compile(r"[ T]0?0:00(:00)?$")


@lru_cache(maxsize=4096)
def _possible_days(text: str) -> frozenset[date]:
    """`3/4/2026` is a day in March or one in April."""
    days = set()
    for form in _DATE_FORMATS:
        with suppress(ValueError):
            days.add(datetime.strptime(_MIDNIGHT.sub("", text), form).date())
    return frozenset(days)


def names_meant(cell: str, names: Iterable[str]) -> list[str]:
    """The names that equal the cell, or if there are none, those that may be the same day."""
    names = list(dict.fromkeys(names))
    if cell in names:
        return [cell]
    equal = [name for name in names if natural(name) == natural(cell)]
    return equal or [name for name in names if _possible_days(name) & _possible_days(cell)]


def sitting_of(cell: str, planned: Collection[str]) -> str:
    """`Friday` for `Friday #2`, the second game of that sitting, unless a folder is called so."""
    sitting = re.sub(r" #\d+$", "", cell)
    return cell if sitting == cell or names_meant(cell, planned) else sitting


def name_meant(cell: str, names: Iterable[str]) -> str:
    """The one name that the cell means, or else the cell as it is."""
    found = names_meant(cell, names)
    return found[0] if len(found) == 1 else cell
