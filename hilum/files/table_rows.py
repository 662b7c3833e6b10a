"""Split a workbook, or a CSV or TSV file, into rows of text. Which row is the header is decided later."""

import csv
import io
import re
import zipfile
from collections.abc import Collection
from pathlib import PurePath

import pandas as pd

from hilum.errors import InputError, some
from hilum.files.compression import check_expansion
from hilum.files.frames import as_text
from hilum.files.table_headers import HEADER_SEARCH_ROWS, Rows, best_header_score

_MAX_CELL_CHARACTERS = 2**31 - 1  # the most that the csv module accepts on every system
_SEPARATOR_SEARCH_CHARACTERS = 100_000
_CSV_SEPARATORS = ",;\t|"  # in order of preference
_TSV_SEPARATORS = "\t,;|"
_TWO_TSV_ROWS = re.compile(r"\n\w+\t[^\n]*\n\w+\t")


def workbook_rows(path: PurePath, content: bytes, usual_names: Collection[str]) -> Rows:
    """The rows of the one sheet that looks like the table that is wanted."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked_bytes = sum(member.file_size for member in archive.infolist())
    check_expansion(path, len(content), unpacked_bytes)

    sheets = pd.read_excel(io.BytesIO(content), sheet_name=None, header=None, dtype=object, na_filter=False)
    rows_by_sheet = {name: _sheet_rows(sheet) for name, sheet in sheets.items()}
    scores = {name: best_header_score(rows, usual_names) for name, rows in rows_by_sheet.items()}
    best_score = max(scores.values())
    best_sheets = [name for name, score in scores.items() if score == best_score]
    if len(best_sheets) > 1 and best_score > 0:
        raise InputError(f"{path} has a table on each of the sheets {some(best_sheets)}. Save each as a separate file.")
    return rows_by_sheet[best_sheets[0]]


def _sheet_rows(sheet: pd.DataFrame) -> Rows:
    """A blank row has no cells, as in a CSV file."""
    rows = as_text(sheet).to_numpy().tolist()
    return [row if any(row) else [] for row in rows]


def delimited_rows(path: PurePath, text: str, usual_names: Collection[str]) -> Rows:
    """The rows of a CSV or TSV file, whichever separator it really uses."""
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    separator = _find_separator(path, text, usual_names)
    rows: Rows = []
    try:
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True, skipinitialspace=True):
            rows.append(row)
    except csv.Error as error:
        raise InputError(
            f"{path}, row {len(rows) + 1}: a quotation mark is not closed, or not doubled inside a quoted cell. "
            "Fix that row, or export the file again."
        ) from error
    if separator == "\t":
        _refuse_rows_inside_cells(path, rows)
    return rows


def _find_separator(path: PurePath, text: str, usual_names: Collection[str]) -> str:
    """The separator that splits a line near the top into the most of the usual names."""
    top_lines = text[:_SEPARATOR_SEARCH_CHARACTERS].splitlines()[:HEADER_SEARCH_ROWS]

    def header_score(separator: str) -> int:
        return best_header_score([line.split(separator) for line in top_lines], usual_names)

    separators = _TSV_SEPARATORS if path.suffix.lower() == ".tsv" else _CSV_SEPARATORS
    return max(separators, key=header_score)


def _refuse_rows_inside_cells(path: PurePath, rows: Rows) -> None:
    """TSV files are often written with no quoting, so two stray quotation marks make one cell of many rows."""
    for number, row in enumerate(rows, 1):
        if _TWO_TSV_ROWS.search("".join(row)):
            raise InputError(
                f"{path}, row {number}: a quotation mark seems to take in the rows below. Remove or double it."
            )
