"""Card labels and names, as people type them and as cardtally writes them."""

import re
import unicodedata

from cardtally.errors import InputError
from cardtally.notes import note

BACK = "BACK"
UNREAD = "?"
JOKER = "JOKER"
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("C", "D", "H", "S")
DECKS = {
    "standard": (*(rank + suit for rank in RANKS for suit in SUITS), JOKER),
    "skyjo": tuple(str(number) for number in range(-2, 13)),
    "cabo": tuple(str(number) for number in range(14)),
}

_SIGNS = str.maketrans(
    "\u2212\u2010\u2011\u2012\u2013\u2014♣♧♦♢♥♡❤♠♤", "------CCDDHHHSS", "\ufe0e\ufe0f "
)
_PRINTED_RANKS = {"1": "A", "V": "J", "B": "J", "D": "Q", "R": "K", "T": "10"}
_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,9})(?:[.,]0{1,2})?")


def _plain(typed: object) -> str:
    return unicodedata.normalize("NFKC", str(typed)).strip().translate(_SIGNS).upper()


def shown(typed: object) -> str:
    """Something a user gave, short and on one line, for a message."""
    text = repr(typed)
    return text if len(text) <= 60 else text[:57] + "..."


def whole_number(typed: object) -> int | None:
    """The integer meant by `7`, `7.0` or `"-2"` with any minus sign; None for anything else."""
    if isinstance(typed, str) and len(typed.split()) > 1:
        return None
    match = _WHOLE_NUMBER.fullmatch(_plain(typed))
    return int(match[1]) if match else None


def check_deck(deck: str) -> str:
    name = deck.strip().lower()
    if name not in DECKS:
        raise InputError(f"there is no deck {shown(deck)}; choose {', '.join(DECKS)}")
    return name


def parse_label(typed: object, deck: str) -> str:
    """The label of a typed card: `10♥` is `10H`, and a French `vh` is `JH`."""
    text = _plain(typed)
    if text in (BACK, UNREAD):
        return text
    if deck == "standard":
        text = _PRINTED_RANKS.get(text[:-1], text[:-1]) + text[-1:]
    elif (number := whole_number(typed)) is not None:
        text = str(number)
    else:
        text = ""
    if text not in DECKS[deck]:
        hint = (
            "such as 10H, QS or JOKER"
            if deck == "standard"
            else f"{DECKS[deck][0]} to {DECKS[deck][-1]}"
        )
        cause = note("no_such_card", card=shown(typed), deck=deck)
        raise InputError(f"{cause} ({hint})", cause)
    return text


def parse_card(typed: object, deck: str) -> str:
    """As `parse_label`, but a standard card may be a rank alone."""
    rank = _PRINTED_RANKS.get(text := _plain(typed), text)
    return rank if deck == "standard" and rank in RANKS else parse_label(typed, deck)


def copies_in_deck(label: str, deck: str) -> int:
    """How many of a card a Cabo or Skyjo deck holds."""
    if deck == "cabo":
        return 2 if label in ("0", "13") else 4
    return {"-2": 5, "0": 15}.get(label, 10)


def most_copies(label: str, deck: str) -> int:
    """In any game with a deck. A lone photo cannot tell one standard deck from two."""
    if deck == "standard":
        return 4 if label == JOKER else 2
    return copies_in_deck(label, deck)


def rank_of(label: str) -> str:
    return label[:-1] if label[-1] in SUITS else label


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, Unicode form or spacing."""
    return " ".join(
        unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).split()
    )
