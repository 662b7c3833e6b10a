"""Find the header among a file's rows, and make a table of the rows under it."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePath

import pandas as pd

from hilum.errors import InputError
from hilum.files.blank_rows import check_missing_cells
from hilum.files.frames import plain_name

HEADER_SEARCH_ROWS = 20
_MAX_NAME_CHARACTERS = 99
_MAX_NAME_WORDS = 3
_END_OF_SENTENCE = re.compile(r"\w \w+\.\s*$")

Rows = list[list[str]]
_RowsByNumber = dict[int, list[str]]  # numbered from 1, as a spreadsheet shows them


def best_header_score(rows: Rows, usual_names: Collection[str]) -> int:
    """The most of the usual names that any row near the top holds."""
    return max((_count_usual_names(row, usual_names) for row in rows[:HEADER_SEARCH_ROWS]), default=0)


def _count_usual_names(row: Iterable[str], usual_names: Collection[str]) -> int:
    return sum(plain_name(cell) in usual_names for cell in row if len(cell) <= _MAX_NAME_CHARACTERS)


def is_headerless_column(rows: Rows, usual_names: Collection[str], *, starts_with_quote: bool) -> bool:
    """Whether there is one column, and its first cell is quoted or reads as a sentence, not as a name."""
    first_cell = next((row[0].strip() for row in rows if row), None)
    if first_cell is None:
        return False
    has_more_columns = any(any(row[1:]) for row in rows)
    if has_more_columns:
        return False
    if best_header_score(rows, usual_names) > 0:
        # A usual name is a header, unless it is one report among others, such as "Findings".
        return starts_with_quote and first_cell.endswith(".")
    return starts_with_quote or first_cell.endswith(".") or len(first_cell.split()) > _MAX_NAME_WORDS


def table_under_header(path: PurePath, rows: Rows, usual_names: Collection[str]) -> pd.DataFrame:
    """The rows under the header, indexed by row number. Blank rows and repeats of the header are left out."""
    kept_rows = {number: row for number, row in enumerate(rows, 1) if has_text(row)}
    header_number = _find_header(path, kept_rows, usual_names)
    header_row = kept_rows[header_number]
    header = [name.strip() for name in header_row]
    width = len(header)
    if width == 1:
        # Then "" is an empty cell and not a blank row, and the rows after it are known by their position.
        kept_rows = {number: row for number, row in enumerate(rows, 1) if number in kept_rows or row == [""]}

    body = {number: row for number, row in kept_rows.items() if number > header_number and row != header_row}
    if _count_usual_names(header, usual_names) > 0:
        _refuse_broken_rows(path, body, width)
    check_missing_cells(path, body.values(), width)
    padding = [""] * width
    cells = [(row + padding)[:width] for row in body.values()]
    names = [name or f"column_{position}" for position, name in enumerate(header, 1)]
    return pd.DataFrame(cells, index=list(body), columns=names, dtype=str)


def has_text(cells: Iterable[str]) -> bool:
    return any(map(str.strip, cells))


def _find_header(path: PurePath, rows: _RowsByNumber, usual_names: Collection[str]) -> int:
    """The header's row number."""
    if not rows:
        raise InputError(f"{path} is empty. Give a table with a header row.")
    top_numbers = list(rows)[:HEADER_SEARCH_ROWS]
    # A title may be a usual name too ("Report"), so the row with the most of them wins.
    header_number = max(top_numbers, key=lambda number: _count_usual_names(rows[number], usual_names))

    rows_above = [rows[number] for number in top_numbers if number < header_number]
    has_sentence_above = any(row[0].rstrip().endswith(".") for row in rows_above)
    if len(rows[header_number]) == 1 and has_sentence_above:
        raise InputError(
            f"{path}: the rows above row {header_number} could be a title or reports. Put the header first."
        )
    return header_number


def _refuse_broken_rows(path: PurePath, body: _RowsByNumber, width: int) -> None:
    """Text that is not quoted breaks at a separator or a line break, and part of a report would be lost."""
    for number, row in body.items():
        if has_text(row[width:]):
            raise InputError(
                f"{path}, row {number}: {len(row)} cells, but only {width} column names. "
                "Put quotation marks around text that holds the separator."
            )
        if width > 1 and len(row) == 1 and _END_OF_SENTENCE.search(row[0]):
            raise InputError(
                f"{path}, row {number} looks like the rest of the row above. "
                "Put quotation marks around text that holds a line break, or delete the row."
            )
