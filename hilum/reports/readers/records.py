"""What all the formats of hospital systems have in common: any number of files become one table."""

import logging
from collections import Counter
from pathlib import PurePath
from typing import IO

import pandas as pd

from hilum.errors import InputError
from hilum.files import explaining_read_errors, unpacking
from hilum.reports.columns import Columns
from hilum.reports.readers.interface import NamedTable, RecordFile, RecordReader, ReportFields

_RECORDS_A_CHUNK = 5_000


class Records:
    """Gathers reports in chunks, since a table holds text in far less memory than Python's objects do."""

    def __init__(self, name: str, columns: Columns) -> None:
        self._name = name
        self._columns = columns
        self._not_read: Counter[str] = Counter()
        self._chunks: list[pd.DataFrame] = []
        self._latest: list[ReportFields] = []

    def __bool__(self) -> bool:
        return bool(self._chunks or self._latest)

    def read(self, reader: RecordReader, path: PurePath, stream: IO[bytes]) -> None:
        with explaining_read_errors(path):
            if path.suffix.lower() == ".gz":
                stream = unpacking(path, stream)
            for fields in reader.read(RecordFile(path, stream, self._columns, self._not_read)):
                self._latest.append(fields)
                if len(self._latest) == _RECORDS_A_CHUNK:
                    self._close_chunk()

    def table(self) -> NamedTable:
        """A row for each version of each report, without the details that none of them has."""
        counts = "; ".join(f"{what}: {count:,}" for what, count in self._not_read.items())
        if not self:
            raise InputError(
                f"{self._name} holds no reports{f' (only {counts})' if counts else ''}. "
                "Give HL7 ORU messages, FHIR DiagnosticReports in JSON, DICOM SR text reports, or a table."
            )
        if counts:
            logging.getLogger("hilum").warning("Not read, in %s: %s.", self._name, counts)
        if self._latest:
            self._close_chunk()
        table = pd.concat(self._chunks, ignore_index=True).fillna("")
        unused = [name for name in table.columns.drop(["report_id", "text"]) if (table[name] == "").all()]
        return NamedTable(self._name, table.drop(columns=unused).set_axis(range(1, len(table) + 1)), True)

    def _close_chunk(self) -> None:
        self._chunks.append(pd.DataFrame(self._latest, dtype=str))
        self._latest = []
