"""Decode typed text and JSON, whatever editor saved it."""

import itertools
import json
import re
from pathlib import Path
from typing import Any

from cardtally.errors import InputError
from cardtally.labels import shown
from cardtally.notes import note

MOST_BYTES, DEEPEST = 5_000_000, 40
_NOT_A_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^][{}"]++', re.DOTALL)
"""Also a whole string, with the brackets in it."""
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"the file cannot be opened ({error.strerror})") from None
    if len(data) > most:
        raise InputError(f"the file is larger than the limit of {most / 1e6:.0f} MB")
    return data


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252. Line ends become `\\n`."""
    from bs4 import UnicodeDammit

    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("this is a workbook or an archive; save it as CSV or JSON text")
    likely = [json.detect_encoding(data), "windows-1252"]
    text = UnicodeDammit(data, user_encodings=likely).unicode_markup or ""
    if "\0" in text:
        raise InputError("this is not a text file; save it as UTF-8")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise InputError(f"{shown(key)} is given twice in one object")
        data[key] = value
    return data


def check_nesting(text: str) -> None:
    """Before parsing: in a browser, deep nesting ends Python instead of raising an error."""
    steps = map(_STEPS.__getitem__, _NOT_A_BRACKET.sub("", text))
    if max(itertools.accumulate(steps), default=0) > DEEPEST:
        raise InputError(note("nested_deeply", most=DEEPEST))


def parse_json(text: str) -> Any:
    """JSON that a program wrote. Raises `ValueError`."""
    check_nesting(text)
    return json.loads(text)


def _refusal(error: json.JSONDecodeError) -> InputError:
    text, found = error.doc, error.doc[error.pos : error.pos + 1]
    if "{" not in text and not text.lstrip().startswith("["):
        wrong_file = note("not_a_game_file")
        return InputError(f"line {error.lineno} is not JSON: {wrong_file}", wrong_file)
    if found and found in "“”„‘’'":  # noqa: RUF001
        cause = "use straight quotes"
    elif found in ("#", "/"):
        cause = "remove the comment"
    elif found in ("}", "]") and text[: error.pos].rstrip().endswith(","):
        cause = "remove the comma before this bracket"
    else:
        cause = error.msg.lower()
    return InputError(f"line {error.lineno}, column {error.colno} is not JSON: {cause}")


def load_json(data: bytes) -> Any:
    """JSON that a person may have typed."""
    text = decode(data)
    check_nesting(text)
    if not text.strip():
        raise InputError(note("file_empty"))
    while True:
        try:
            return json.loads(text, object_pairs_hook=_without_repeats)
        except json.JSONDecodeError as error:
            found = text[error.pos : error.pos + 1]
            # A typographic minus or a no-break space between values can mean only one thing.
            plain = {"−": "-", "–": "-", "\xa0": " "}.get(found)
            if plain is None or text.count(found) > 2000:
                raise _refusal(error) from None
            text = text[: error.pos] + plain + text[error.pos + 1 :]
        except InputError:
            raise
        except ValueError:
            raise InputError("a number has too many digits") from None
