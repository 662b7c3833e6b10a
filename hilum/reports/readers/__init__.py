"""Read the reports at a path, with one file here for each input format.

To add a format, write a file like `plain_text.py` (a report a file), `table_files.py` (a report a row) or `fhir.py`
(any number of reports, told by their content), and list its reader under its file ending in `READERS` below.
Folders, archives and the upload page then read it too.
"""

import io
import sys
from pathlib import Path, PurePath, PurePosixPath
from typing import IO

from hilum.files import ARCHIVES, FORMATS, explaining_read_errors, is_bundle
from hilum.reports.columns import Columns
from hilum.reports.readers.database import SQLITE_SUFFIXES, Database, is_sqlite, read_database
from hilum.reports.readers.dicom_sr import is_dicom, read_dicom_sr
from hilum.reports.readers.documents import documents_as_table, read_document
from hilum.reports.readers.fhir import is_fhir, read_fhir
from hilum.reports.readers.folders_and_archives import read_folder_or_archive
from hilum.reports.readers.hl7_v2 import is_hl7, read_hl7
from hilum.reports.readers.interface import DocumentReader, NamedTable, Reader, RecordReader, TableReader
from hilum.reports.readers.open_i import read_open_i
from hilum.reports.readers.plain_text import read_plain_text
from hilum.reports.readers.recognition import reader_for, start_of
from hilum.reports.readers.records import Records
from hilum.reports.readers.standard_input import STANDARD_INPUT, read_standard_input
from hilum.reports.readers.table_files import is_table_saved_as_text, read_table_file

__all__ = ["READERS", "SUFFIXES", "NamedTable", "read_path"]

READERS: dict[str, Reader] = {
    **dict.fromkeys([*FORMATS, ".ndjson"], TableReader(read_table_file)),
    ".txt": DocumentReader(read_plain_text),
    ".xml": DocumentReader(read_open_i),
    ".hl7": RecordReader(read_hl7, is_hl7),
    ".json": RecordReader(read_fhir, is_fhir),
    ".dcm": RecordReader(read_dicom_sr, is_dicom),
    ".gz": TableReader(read_table_file),
}

SUFFIXES = (*READERS, *SQLITE_SUFFIXES, *ARCHIVES)  # every file ending that can be read


def read_path(path: Path, columns: Columns) -> list[NamedTable]:
    """The tables of reports in a file, a folder or an archive, or on standard input if the path is "-"."""
    if str(path) == "-":
        return [_read_piped(columns)]
    if is_bundle(path):
        return read_folder_or_archive(path, columns, READERS)
    with explaining_read_errors(path), path.open("rb") as file:
        return [_read_file(path, file if file.seekable() else io.BytesIO(file.read()), columns)]


def _read_file(path: Path, stream: IO[bytes], columns: Columns) -> NamedTable:
    start = start_of(path, stream)
    if is_sqlite(start) or path.suffix.lower() in SQLITE_SUFFIXES:
        return read_database(Database(path), columns)
    # For an unknown ending, the table reader says which formats to use instead.
    reader = reader_for(path, start, READERS) or TableReader(read_table_file)
    if isinstance(reader, RecordReader):
        return _read_records(reader, path, stream, columns)
    if isinstance(reader, TableReader):
        return NamedTable(str(path), reader.read(path, stream.read(), columns))
    if is_table_saved_as_text(path, columns):
        return NamedTable(str(path), read_table_file(path.with_suffix(".tsv"), stream.read(), columns))
    return _read_single_document(path, stream, columns)


def _read_piped(columns: Columns) -> NamedTable:
    name = PurePath(STANDARD_INPUT)
    stream = io.BytesIO(sys.stdin.buffer.read())
    reader = reader_for(name, start_of(name, stream), READERS)
    if isinstance(reader, RecordReader):
        return _read_records(reader, name, stream, columns)
    return NamedTable(STANDARD_INPUT, read_standard_input(stream.getvalue(), columns))


def _read_records(reader: RecordReader, path: PurePath, stream: IO[bytes], columns: Columns) -> NamedTable:
    records = Records(str(path), columns)
    records.read(reader, path, stream)
    return records.table()


def _read_single_document(path: Path, stream: IO[bytes], columns: Columns) -> NamedTable:
    # A symbolic link is read by the name of the file that it leads to, or else as plain text.
    full_name = PurePosixPath(path.resolve().as_posix())
    reader = READERS.get(full_name.suffix.lower())
    if not isinstance(reader, DocumentReader):
        reader = DocumentReader(read_plain_text)
    fields = read_document(reader, stream, path=path, full_name=full_name)
    return NamedTable(str(path), documents_as_table({full_name: fields}, columns))
