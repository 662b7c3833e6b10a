"""A folder or an archive, whose files are each read by the reader for their ending."""

import logging
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from hilum.errors import InputError, some
from hilum.files import ARCHIVES, files_in, read_bytes
from hilum.reports.columns import Columns
from hilum.reports.readers.documents import documents_as_table, read_document
from hilum.reports.readers.interface import DocumentReader, NamedTable, Reader, ReportFields, TableReader

# These may well be reports, so the user is told that they were not read.
_UNSUPPORTED_SUFFIXES = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".htm", ".html", ".xls")
_NOT_A_REPORT = re.compile(r"readme|licen[cs]e|sha256sums|changelog", re.IGNORECASE)

_logger = logging.getLogger("hilum")


@dataclass(frozen=True, slots=True)
class _TableFile:
    reader: TableReader
    content: bytes | None  # None in a folder, where a table is read only once it is known to be needed


@dataclass(slots=True)
class _Contents:
    """The files of a folder or an archive, by kind."""

    documents: dict[PurePosixPath, ReportFields] = field(default_factory=dict)
    tables: dict[PurePosixPath, _TableFile] = field(default_factory=dict)
    archives: list[PurePosixPath] = field(default_factory=list)
    unsupported: list[PurePosixPath] = field(default_factory=list)


def read_folder_or_archive(path: Path, columns: Columns, readers: Mapping[str, Reader]) -> list[NamedTable]:
    """One table of all the documents, and then each table file, in order of name."""
    contents = _collect_files(path, readers)
    if contents.unsupported:
        _logger.warning("Not read, in %s: %s. Save them as .txt.", path, some(contents.unsupported))
    if _only_documents_count(path, contents):
        skipped = [*contents.tables, *contents.archives]
        if skipped:
            _logger.warning("In %s, only the documents were read, not %s.", path, some(skipped))
        return [NamedTable(str(path), documents_as_table(contents.documents, columns))]
    if contents.archives:
        raise InputError(f"{path} holds the archive {some(contents.archives)}. Give that by itself.")
    if not contents.documents and not contents.tables:
        raise InputError(f"{path} holds no .txt files, .xml files or tables. Give a file for each report, or a table.")

    tables = []
    if contents.documents:
        tables.append(NamedTable(str(path), documents_as_table(contents.documents, columns)))
    for name in sorted(contents.tables):
        tables.append(_read_table(path / name, contents.tables[name], columns))
    return tables


def _collect_files(path: Path, readers: Mapping[str, Reader]) -> _Contents:
    contents = _Contents()
    top_folder = PurePosixPath(path.resolve().name)
    for file in files_in(path):
        suffix = file.name.suffix.lower()
        reader = readers.get(suffix)
        if isinstance(reader, DocumentReader):
            if not _NOT_A_REPORT.fullmatch(file.name.stem):
                fields = read_document(reader, file, path=path / file.name, full_name=top_folder / file.name)
                contents.documents[file.name] = fields
        elif file.name.name.lower().endswith(ARCHIVES):
            contents.archives.append(file.name)
        elif isinstance(reader, TableReader):
            content = None if path.is_dir() else file.read()
            contents.tables[file.name] = _TableFile(reader, content)
        elif suffix in _UNSUPPORTED_SUFFIXES:
            contents.unsupported.append(file.name)
    return contents


def _only_documents_count(path: Path, contents: _Contents) -> bool:
    """Beside documents, a folder's tables are earlier results, and MIMIC-CXR's are its lists of studies."""
    if not contents.documents:
        return False
    is_mimic = any("patient_id" in fields for fields in contents.documents.values())
    return path.is_dir() or is_mimic


def _read_table(path: Path, file: _TableFile, columns: Columns) -> NamedTable:
    content = read_bytes(path) if file.content is None else file.content
    return NamedTable(str(path), file.reader.read(path, content, columns))
