"""Card labels and names, as people type them and as cardtally writes them."""

import re
import unicodedata

BACK = "BACK"
UNREAD = "?"
JOKER = "JOKER"
STAR = "STAR"
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("C", "D", "H", "S")
LONGEST_NAME = 60

_DASHES = str.maketrans("\u2212\u2010\u2011\u2012\u2013\u2014", "------", "\ufe0e\ufe0f")
_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,9})(?:[.,]0{1,2})?")


def plain(typed: object) -> str:
    return unicodedata.normalize("NFKC", str(typed)).strip().translate(_DASHES).upper()


def shown(typed: object) -> str:
    """Something a user gave, short and on one line, for a message."""
    text = repr(typed)
    return text if len(text) <= 60 else text[:57] + "..."


def whole_number(typed: object) -> int | None:
    """The integer meant by `7`, `7.0` or `"-2"` with any minus sign; None for anything else."""
    match = _WHOLE_NUMBER.fullmatch(plain(typed))
    return int(match[1]) if match else None


def rank_of(label: str) -> str:
    return label[:-1] if label[-1] in SUITS else label


def is_name(text: str) -> bool:
    """Short, and on one line."""
    odd = (unicodedata.category(c) in ("Cc", "Cs") for c in text.strip())
    return len(text) <= LONGEST_NAME and not any(odd)


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, Unicode form or spacing."""
    return " ".join(
        unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).split()
    )
