"""What all the formats of hospital systems have in common: any number of files become one table."""

import logging
from collections import Counter
from pathlib import PurePath
from typing import IO

from hilum.errors import InputError
from hilum.files import explaining_read_errors, unpacking
from hilum.reports.columns import Columns
from hilum.reports.readers.interface import NamedTable, RecordFile, RecordReader
from hilum.reports.readers.message_table import MessageTable


class Records:
    """Gathers the reports of several files, and counts what else they hold."""

    def __init__(self, name: str, columns: Columns) -> None:
        self._name = name
        self._columns = columns
        self._not_read: Counter[str] = Counter()
        self._messages = MessageTable(columns.id or "report_id")

    def __bool__(self) -> bool:
        return self._messages.count > 0

    def read(self, reader: RecordReader, path: PurePath, stream: IO[bytes]) -> None:
        with explaining_read_errors(path):
            if path.suffix.lower() == ".gz":
                stream = unpacking(path, stream)
            for fields in reader.read(RecordFile(path, stream, self._columns, self._not_read)):
                self._messages.add(fields)

    def table(self) -> NamedTable:
        """A row for each version that may still count."""
        counts = "; ".join(f"{what}: {count:,}" for what, count in self._not_read.items())
        if not self:
            raise InputError(
                f"{self._name} holds no reports{f' (only {counts})' if counts else ''}. "
                "Give HL7 ORU messages, FHIR DiagnosticReports in JSON, DICOM SR text reports, or a table."
            )
        if counts:
            logging.getLogger("hilum").warning("Not read, in %s: %s.", self._name, counts)
        table = self._messages.as_frame()
        return NamedTable(self._name, table, holds_messages=True, left_out=self._messages.count - len(table))
