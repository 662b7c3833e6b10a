"""Read the reports at a path, with one file here for each input format.

To add a format, write a file like `plain_text.py` (a report a file) or `table_files.py` (a report a row),
and list its function under its file ending in `READERS` below. Folders, archives and the upload page then read it too.
"""

from pathlib import Path, PurePosixPath

from hilum.files import ARCHIVES, FORMATS, File, explaining_read_errors, is_bundle, read_bytes
from hilum.reports.columns import Columns
from hilum.reports.readers.documents import documents_as_table, read_document
from hilum.reports.readers.folders_and_archives import read_folder_or_archive
from hilum.reports.readers.interface import DocumentReader, NamedTable, Reader, TableReader
from hilum.reports.readers.open_i import read_open_i
from hilum.reports.readers.plain_text import read_plain_text
from hilum.reports.readers.standard_input import STANDARD_INPUT, read_standard_input
from hilum.reports.readers.table_files import is_table_saved_as_text, read_table_file

__all__ = ["READERS", "SUFFIXES", "NamedTable", "read_path"]

READERS: dict[str, Reader] = {
    **dict.fromkeys(FORMATS, TableReader(read_table_file)),
    ".txt": DocumentReader(read_plain_text),
    ".xml": DocumentReader(read_open_i),
    ".gz": TableReader(read_table_file),
}

SUFFIXES = (*READERS, *ARCHIVES)  # every file ending that can be read


def read_path(path: Path, columns: Columns) -> list[NamedTable]:
    """The tables of reports in a file, a folder or an archive, or on standard input if the path is "-"."""
    if str(path) == "-":
        return [NamedTable(STANDARD_INPUT, read_standard_input(columns))]
    if is_bundle(path):
        return read_folder_or_archive(path, columns, READERS)
    if is_table_saved_as_text(path, columns):
        table = read_table_file(path.with_suffix(".tsv"), read_bytes(path), columns)
        return [NamedTable(str(path), table)]

    # For an unknown ending, the table reader says which formats to use instead.
    reader = READERS.get(path.suffix.lower(), TableReader(read_table_file))
    if isinstance(reader, DocumentReader):
        return [_read_single_document(path, columns)]
    return [NamedTable(str(path), reader.read(path, read_bytes(path), columns))]


def _read_single_document(path: Path, columns: Columns) -> NamedTable:
    with explaining_read_errors(path):
        # A symbolic link is read by the name of the file that it leads to, or else as plain text.
        full_name = PurePosixPath(path.resolve().as_posix())
        reader = READERS.get(full_name.suffix.lower())
        if not isinstance(reader, DocumentReader):
            reader = DocumentReader(read_plain_text)
        file = File(full_name, path.stat().st_size, path.read_bytes)
        fields = read_document(reader, file, path=path, full_name=full_name)
        return NamedTable(str(path), documents_as_table({full_name: fields}, columns))
