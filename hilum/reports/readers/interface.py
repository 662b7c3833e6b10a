"""What a reader is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

import pandas as pd

from hilum.reports.columns import Columns

ReportFields = dict[str, str]  # `report_id`, `text`, and any details, such as `patient_id` or `image`


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """A file that holds one report."""

    path: Path  # for errors only: the file may be inside an archive
    full_name: PurePosixPath  # with the folders above it, whose names may hold ids
    content: bytes


@dataclass(frozen=True, slots=True)
class DocumentReader:
    """Reads a format in which a file is one report."""

    read: Callable[[Document], ReportFields]


@dataclass(frozen=True, slots=True)
class TableReader:
    """Reads a format in which a row is one report: from a file's name and bytes, to text indexed by row number."""

    read: Callable[[PurePath, bytes, Columns], pd.DataFrame]


Reader = DocumentReader | TableReader


class NamedTable(NamedTuple):
    name: str  # what errors call the table
    table: pd.DataFrame
