"""Read CSV as spreadsheets save it, and write CSV that they open unharmed."""

import csv
import io
import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from cardtally.errors import InputError
from cardtally.files.text import decode
from cardtally.labels import name_key, shown
from cardtally.notes import note

_LAST_HEADER_LINE = 30
# What a spreadsheet would run as a formula, or strip of its zeros.
_UNSAFE = re.compile(r"\s*[=+\-@]|[\t\r]|0\d+$")


@dataclass(frozen=True)
class Row:
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def _column(title: str) -> str:
    return re.sub(r"[ _-]+", "_", name_key(title)).strip("_:*")


def _cell(text: str) -> str:
    text = text.strip().strip("\u200b\ufeff")
    return text[1:] if text.startswith("'") and _UNSAFE.match(text[1:]) else text


def _records(text: str, start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The records from the line `start` on, each with the number of its first line."""
    lines = itertools.islice(io.StringIO(text), start - 1, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start
    try:
        for cells in reader:
            yield line, cells
            line = start + reader.line_num
    except csv.Error as error:
        raise InputError(f"line {line}: check the quotation marks ({error})") from None


def _header(text: str, required: Collection[str]) -> tuple[int, str]:
    """The number of the line that names the columns, and its delimiter."""
    for number, line in enumerate(text.split("\n")[:_LAST_HEADER_LINE], 1):
        for delimiter in ",;\t|":
            if set(required) <= {_column(title.strip(' "')) for title in line.split(delimiter)}:
                return number, delimiter
    raise InputError(f"no line names the columns {', '.join(required)}")


def read_table(data: bytes, required: Collection[str]) -> list[Row]:
    """The rows under the header, by column name in lower case. Blank rows are left out."""
    text = decode(data)
    if not text.strip():
        raise InputError(note("file_empty"))
    start, delimiter = _header(text, required)
    records = _records(text, start, delimiter)
    _, titles = next(records)
    columns = [_column(title) for title in titles]
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise InputError(f"line {start}: the column {shown(column)} is there twice")
    rows = []
    for line, cells in records:
        if not any(map(_cell, cells)) or [_column(cell) for cell in cells] == columns:
            continue
        if any(map(_cell, cells[len(columns) :])):
            raise InputError(
                f"line {line} has more cells than the header; "
                f"put quotes around a cell with {shown(delimiter)}"
            )
        rows.append(
            Row(
                line,
                {name: _cell(cell) for name, cell in zip(columns, cells, strict=False) if name},
            )
        )
    return rows


def write_table(rows: Iterable[Sequence[object]], delimiter: str = ",") -> Iterator[bytes]:
    """The byte-order mark makes Excel read UTF-8, and an apostrophe keeps text from being run."""
    yield b"\xef\xbb\xbf"
    for row in rows:
        line = io.StringIO()
        cells = (
            f"'{cell}" if isinstance(cell, str) and _UNSAFE.match(cell) else cell for cell in row
        )
        # Quoting all text also protects it where the spreadsheet splits at semicolons.
        csv.writer(line, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
        yield line.getvalue().encode(errors="replace")
