"""What all the formats with one report a file have in common."""

from pathlib import Path, PurePosixPath
from typing import IO

import pandas as pd

from hilum.files import as_text
from hilum.reports.columns import Columns
from hilum.reports.limits import MAX_REPORT_BYTES, report_too_long
from hilum.reports.readers.interface import Document, DocumentReader, ReportFields


def read_document(reader: DocumentReader, stream: IO[bytes], *, path: Path, full_name: PurePosixPath) -> ReportFields:
    """Read a file, unless it is too large to be one report."""
    content = stream.read(MAX_REPORT_BYTES + 1)
    if len(content) > MAX_REPORT_BYTES:
        raise report_too_long(str(path))
    return reader.read(Document(path=path, full_name=full_name, content=content))


def documents_as_table(documents: dict[PurePosixPath, ReportFields], columns: Columns) -> pd.DataFrame:
    """A row a document, in order of file name."""
    names = sorted(documents)
    table = pd.DataFrame([documents[name] for name in names])
    if table["report_id"].duplicated().any():  # as when each folder has a report.txt
        table["report_id"] = [str(name.with_suffix("")) for name in names]
    chosen_names = {"report_id": columns.id or "report_id", "text": columns.text or "text"}
    return as_text(table.rename(columns=chosen_names))
