"""A table as a workbook's bytes. Importing openpyxl is slow, so import this only when it is needed."""

import io
import zipfile
from typing import Any

import pandas as pd
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, TYPE_ERROR, TYPE_FORMULA, TYPE_STRING
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter


def as_workbook(frame: pd.DataFrame) -> bytes:
    sheets = pd.ExcelWriter(io.BytesIO(), engine="openpyxl")
    frame.replace(ILLEGAL_CHARACTERS_RE, " ", regex=True).to_excel(sheets, index=False)
    for row in sheets.book.active.iter_rows():
        for cell in row:
            # openpyxl takes "=…" for a formula and "#N/A" for an error.
            if cell.data_type in (TYPE_FORMULA, TYPE_ERROR):
                cell.data_type = TYPE_STRING
    content = io.BytesIO()
    _InMemoryWriter(sheets.book, zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED)).save()
    return content.getvalue()


class _InMemoryWriter(ExcelWriter):  # type: ignore[misc]
    """openpyxl would put each sheet, report text and all, in the system's temporary folder, which may be full."""

    def write_worksheet(self, sheet: Any) -> None:
        writer = WorksheetWriter(sheet, io.BytesIO())
        writer.write()
        sheet._drawing = None
        sheet._rels = writer._rels
        self._archive.writestr(sheet.path.lstrip("/"), writer.read())
        self.manifest.append(sheet)
