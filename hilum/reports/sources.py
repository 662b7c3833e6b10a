"""Turn whatever a caller gives as reports (texts, a DataFrame, paths or a database) into tables of text."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from hilum.errors import InputError
from hilum.files import as_text, with_named_index
from hilum.reports.columns import Columns
from hilum.reports.readers import SUFFIXES, NamedTable, read_path
from hilum.reports.readers.database import Database, is_address, read_database

_MAX_FILE_NAME_CHARACTERS = 249  # asking the system about a much longer name is an error

Source = str | Path | pd.DataFrame | Database | Iterable[str] | Iterable[Path]


def tables_of(source: Source, columns: Columns) -> list[NamedTable]:
    """The source's tables, with their columns as they came, and text in every cell."""
    if isinstance(source, pd.DataFrame):
        return [NamedTable("The table", as_text(with_named_index(source)))]
    if isinstance(source, Database):
        return [read_database(source, columns)]
    if isinstance(source, bytes | dict) or not isinstance(source, Path | Iterable):
        raise InputError(f"Reports cannot be read from a {type(source).__name__}. Give texts, a DataFrame or a Path.")
    if isinstance(source, str) and _names_a_file(source):
        raise InputError("A string is read as a report, but this one names a file. Give it as a pathlib.Path.")
    if isinstance(source, str) and is_address(source) and len(source.split()) == 1:
        raise InputError("A string is read as a report, but this one is an address. Give it as a hilum.Database.")

    items = [source] if isinstance(source, str | Path) else list(source)
    paths = [item for item in items if isinstance(item, Path)]
    if paths and len(paths) == len(items):
        tables = []
        for path in paths:
            tables.extend(read_path(path, columns))
        return tables

    # For a list or an array, pd.isna gives an array, which is not True.
    if not all(isinstance(item, str) or pd.isna(item) is True for item in items):
        raise InputError("The list holds something other than texts. Give only texts, or only paths.")
    texts = pd.DataFrame({columns.text or "text": items}, dtype=object)
    return [NamedTable("The list", as_text(texts))]


def _names_a_file(text: str) -> bool:
    looks_like_a_name = len(text) <= _MAX_FILE_NAME_CHARACTERS and text.lower().endswith(SUFFIXES)
    return looks_like_a_name and Path(text).is_file()
