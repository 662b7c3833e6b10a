"""Split a CSV or TSV file into rows of text. Which row is the header is decided later."""

import csv
import re
from collections.abc import Collection
from pathlib import PurePath

from hilum.errors import InputError
from hilum.files.blank_rows import limiting_blank_rows
from hilum.files.table_headers import HEADER_SEARCH_ROWS, Rows, best_header_score, has_text
from hilum.files.text_lines import lines_in_text

_MAX_CELL_CHARACTERS = 2**31 - 1  # the most that the csv module accepts on every system
_SEPARATOR_SEARCH_CHARACTERS = 100_000
_CSV_SEPARATORS = ",;\t|"  # in order of preference
_TSV_SEPARATORS = "\t,;|"
_ID = r"(?=[\w.-]*\d)[\w.-]+"
_ID_AND_SENTENCE = re.compile(
    rf'\s*"?{_ID}"? *(?P<separator>[,;\t|])(?:[^\r\n]*\."?\s*$|(?: *\S+ ){{3}})', re.MULTILINE
)
_TWO_TSV_ROWS = re.compile(r"\n\w+\t[^\n]*\n\w+\t")


def delimited_rows(path: PurePath, text: str, usual_names: Collection[str]) -> Rows:
    """The rows of a CSV or TSV file, whichever separator it really uses."""
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    separator = _find_separator(path, text, usual_names)
    rows: Rows = []
    reader = csv.reader(lines_in_text(text, newline=""), delimiter=separator, strict=True, skipinitialspace=True)
    try:
        for row in limiting_blank_rows(path, reader, has_text):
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
    best = max(separators, key=header_score)
    first_row = _ID_AND_SENTENCE.match("\n".join(top_lines))
    return first_row["separator"] if first_row and header_score(best) == 0 else best


def is_headerless_ids_and_texts(path: PurePath, text: str, rows: Rows, usual_names: Collection[str]) -> bool:
    """Whether the file starts with an id and a sentence, and not with a header. Every row must then be such a pair."""
    first_lines = "\n".join(text[:_SEPARATOR_SEARCH_CHARACTERS].splitlines()[:HEADER_SEARCH_ROWS])
    if best_header_score(rows, usual_names) > 0 or not _ID_AND_SENTENCE.match(first_lines):
        return False
    for number, row in enumerate(rows, 1):
        if any(row) and (len(row) < 2 or any(row[2:]) or not re.fullmatch(_ID, row[0].strip())):
            raise InputError(
                f"{path} has no header, and row {number} is not an id and a text. Put the columns' names in the "
                "first row, and each report in quotation marks."
            )
    return True


def _refuse_rows_inside_cells(path: PurePath, rows: Rows) -> None:
    """TSV files are often written with no quoting, so two stray quotation marks make one cell of many rows."""
    for number, row in enumerate(rows, 1):
        if _TWO_TSV_ROWS.search("".join(row)):
            raise InputError(
                f"{path}, row {number}: a quotation mark seems to take in the rows below. Remove or double it."
            )
