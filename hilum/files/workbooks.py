"""A workbook's rows, as text. Which row is the header is decided later."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection
from contextlib import closing
from pathlib import PurePath
from typing import Any

from hilum.errors import InputError, some
from hilum.files.blank_rows import check_missing_cells, limiting_blank_rows
from hilum.files.compression import check_expansion
from hilum.files.table_headers import Rows, best_header_score

_MAX_COLUMNS = 2_000
_ERROR_TYPE = "e"  # of a cell such as #N/A
# A number format that only pads with zeros, perhaps among fixed text: 000, 00-0000 or "MRN"00000.
_FORMAT_PART = re.compile(r'0|"[^"]*"|\\.|[- ]')
_PADDING_FORMAT = re.compile(rf"(?:{_FORMAT_PART.pattern})+")


def workbook_rows(path: PurePath, content: bytes, usual_names: Collection[str]) -> Rows:
    """The rows of the one sheet that looks like the table that is wanted."""
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked_bytes = sum(member.file_size for member in archive.infolist())
    check_expansion(path, len(content), unpacked_bytes)

    with (
        warnings.catch_warnings(action="ignore"),
        closing(load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)) as workbook,
    ):
        rows_by_sheet = {sheet.title: _sheet_rows(path, sheet) for sheet in workbook.worksheets}
    scores = {name: best_header_score(rows, usual_names) for name, rows in rows_by_sheet.items()}
    best_score = max(scores.values())
    best_sheets = [name for name, score in scores.items() if score == best_score]
    if len(best_sheets) > 1 and best_score > 0:
        raise InputError(f"{path} has a table on each of the sheets {some(best_sheets)}. Save each as a separate file.")
    return rows_by_sheet[best_sheets[0]]


def _sheet_rows(path: PurePath, sheet: Any) -> Rows:
    """A blank row has no cells, as in a CSV file, and the others all have the same number."""
    sheet.reset_dimensions()  # or every row would be filled out to the size that the sheet claims
    blank: list[str] = []
    rows = []
    for cells in limiting_blank_rows(path, sheet.iter_rows(), len):
        row = [_shown(cell) for cell in cells]
        while row and not row[-1]:
            row.pop()
        if len(row) > _MAX_COLUMNS:
            raise InputError(
                f"{path} has a value in {cells[len(row) - 1].coordinate} of the sheet {sheet.title}, "
                "far outside any table. Delete it."
            )
        rows.append(row or blank)
    width = max(map(len, rows), default=0)
    check_missing_cells(path, filter(None, rows), width)
    return [row + [""] * (width - len(row)) if row else row for row in rows]


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == _ERROR_TYPE:
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and value >= 0:
        return _padded(value, cell.number_format or "")
    return str(value)


def _padded(number: int, number_format: str) -> str:
    """As the spreadsheet shows it, since the zeros of an id such as 007 are kept only in the cell's format.

    >>> _padded(7, "000"), _padded(12345, '"A"00-00'), _padded(7, "0.00")
    ('007', 'A123-45', '7')
    """
    parts = _FORMAT_PART.findall(number_format) if _PADDING_FORMAT.fullmatch(number_format) else []
    places = parts.count("0")
    if places < 2:
        return str(number)
    digits = str(number).zfill(places)
    extra = len(digits) - places  # these go with the first digit
    groups = iter([digits[: extra + 1], *digits[extra + 1 :]])
    return "".join(next(groups) if part == "0" else part.strip('"').removeprefix("\\") for part in parts)
