"""Limit a file's blank rows and cells, which take almost no room when packed, and much time and memory when read."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from typing import TypeVar

from hilum.errors import InputError

Row = TypeVar("Row")

_ALWAYS_ALLOWED_ROWS = 2_000_000  # a spreadsheet has about half as many
_ALWAYS_ALLOWED_CELLS = 20_000_000
_MAX_BLANK_TO_FILLED = 100


def limiting_blank_rows(path: PurePath, rows: Iterable[Row], is_filled: Callable[[Row], object]) -> Iterator[Row]:
    """All the rows or lines, the blank ones too, until there are far too many of those."""
    blank = 0
    for number, row in enumerate(rows, 1):
        if not is_filled(row):
            blank += 1
            if blank > _ALWAYS_ALLOWED_ROWS and blank > _MAX_BLANK_TO_FILLED * (number - blank):
                raise InputError(f"{path} has more than {_ALWAYS_ALLOWED_ROWS:,} blank rows. Delete them.")
        yield row


def check_missing_cells(path: PurePath, rows: Iterable[list[str]], width: int) -> None:
    """Refuse to fill out short rows to a width that hardly any of them has."""
    lengths = [min(len(row), width) for row in rows]
    missing = width * len(lengths) - sum(lengths)
    if missing > max(_ALWAYS_ALLOWED_CELLS, _MAX_BLANK_TO_FILLED * sum(lengths)):
        raise InputError(f"{path} has {width:,} columns, nearly all of them empty. Delete those that are not needed.")
