"""A folder or an archive, whose files are each read by the reader for their ending."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from hilum.errors import InputError, some
from hilum.files import ARCHIVES, explaining_read_errors, files_in, read_bytes
from hilum.reports.columns import Columns
from hilum.reports.readers.database import is_sqlite
from hilum.reports.readers.documents import documents_as_table, read_document
from hilum.reports.readers.interface import DocumentReader, NamedTable, Reader, RecordReader, ReportFields, TableReader
from hilum.reports.readers.recognition import reader_for, start_of
from hilum.reports.readers.records import Records

# These may well be reports, so the user is told that they were not read.
_UNSUPPORTED_SUFFIXES = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".htm", ".html", ".xls")
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")  # there may be very many, so they are not opened
_NOT_A_REPORT = re.compile(r"readme|licen[cs]e|sha256sums|changelog", re.IGNORECASE)

_logger = logging.getLogger("hilum")


@dataclass(frozen=True, slots=True)
class _TableFile:
    reader: TableReader
    content: bytes | None  # None in a folder, where a table is read only once it is known to be needed


@dataclass(slots=True)
class _Contents:
    """The files of a folder or an archive, by kind."""

    records: Records
    documents: dict[PurePosixPath, ReportFields] = field(default_factory=dict)
    tables: dict[PurePosixPath, _TableFile] = field(default_factory=dict)
    archives: list[PurePosixPath] = field(default_factory=list)
    databases: list[PurePosixPath] = field(default_factory=list)
    unsupported: list[PurePosixPath] = field(default_factory=list)


def read_folder_or_archive(path: Path, columns: Columns, readers: Mapping[str, Reader]) -> list[NamedTable]:
    """One table of all the documents, one of all the messages, and then each table file, in order of name."""
    contents = _collect_files(path, columns, readers)
    if contents.unsupported:
        _logger.warning("Not read, in %s: %s. Save them as .txt.", path, some(contents.unsupported))
    if contents.databases:
        _logger.warning("Not read, in %s: %s. Give a database by itself.", path, some(contents.databases))
    tables = []
    if contents.documents:
        tables.append(NamedTable(str(path), documents_as_table(contents.documents, columns)))
    if contents.records:
        tables.append(contents.records.table())
    if _only_documents_count(path, contents):
        skipped = [*contents.tables, *contents.archives]
        if skipped:
            _logger.warning("In %s, only the documents were read, not %s.", path, some(skipped))
        return tables
    if contents.archives:
        raise InputError(f"{path} holds the archive {some(contents.archives)}. Give that by itself.")
    if not tables and not contents.tables:
        raise InputError(
            f"{path} holds no .txt files, .xml files or tables, and no reports in HL7, FHIR or DICOM. "
            "Give a file for each report, or a table."
        )
    for name in sorted(contents.tables):
        tables.append(_read_table(path / name, contents.tables[name], columns))
    return tables


def _collect_files(path: Path, columns: Columns, readers: Mapping[str, Reader]) -> _Contents:
    contents = _Contents(Records(str(path), columns))
    files = files_in(path)
    # In order of name, so that of two messages that are otherwise equal, the same one is always the later.
    for file in sorted(files, key=lambda file: file.name) if path.is_dir() else files:
        suffix = file.name.suffix.lower()
        if file.name.name.lower().endswith(ARCHIVES):
            contents.archives.append(file.name)
        elif suffix in _UNSUPPORTED_SUFFIXES:
            contents.unsupported.append(file.name)
        elif suffix not in _PICTURE_SUFFIXES and not _NOT_A_REPORT.fullmatch(file.name.stem):
            with explaining_read_errors(path / file.name), file.open() as stream:
                _collect_file(contents, path, file.name, stream, readers)
    return contents


def _collect_file(
    contents: _Contents, bundle: Path, name: PurePosixPath, stream: IO[bytes], readers: Mapping[str, Reader]
) -> None:
    path = bundle / name
    start = start_of(path, stream)
    if is_sqlite(start):
        contents.databases.append(name)
        return
    reader = reader_for(path, start, readers)
    if isinstance(reader, RecordReader):
        contents.records.read(reader, path, stream)
    elif isinstance(reader, DocumentReader):
        full_name = PurePosixPath(bundle.resolve().name) / name
        contents.documents[name] = read_document(reader, stream, path=path, full_name=full_name)
    elif isinstance(reader, TableReader):
        contents.tables[name] = _TableFile(reader, None if bundle.is_dir() else stream.read())


def _only_documents_count(path: Path, contents: _Contents) -> bool:
    """Beside documents, a folder's tables are earlier results, and MIMIC-CXR's are its lists of studies."""
    if not contents.documents and not contents.records:
        return False
    is_mimic = any("patient_id" in fields for fields in contents.documents.values())
    return path.is_dir() or is_mimic


def _read_table(path: Path, file: _TableFile, columns: Columns) -> NamedTable:
    content = read_bytes(path) if file.content is None else file.content
    return NamedTable(str(path), file.reader.read(path, content, columns))
