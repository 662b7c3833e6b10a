"""What a reader is given, and what it gives back."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, NamedTuple

import pandas as pd

from hilum.reports.columns import Columns
from hilum.reports.stages import NAMESPACE_COLUMN

ReportFields = dict[str, str]  # `report_id`, `text`, and any details, such as `patient_id` or `image`


def id_with_namespace(fields: ReportFields) -> str:
    report_id, namespace = fields["report_id"], fields[NAMESPACE_COLUMN]
    return f"{report_id}@{namespace}" if report_id and namespace else report_id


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


class RecordFile(NamedTuple):
    """A file that holds any number of reports, perhaps among other things."""

    path: PurePath  # for errors only
    stream: IO[bytes]
    columns: Columns
    not_read: Counter[str]  # where the reader counts what it passes over, by what the user is to be told


@dataclass(frozen=True, slots=True)
class RecordReader:
    """Reads a hospital system's format as a stream, and gives the fields of each version of each report."""

    read: Callable[[RecordFile], Iterator[ReportFields]]
    recognises: Callable[[bytes], bool]  # from a file's first bytes, whatever its name


Reader = DocumentReader | TableReader | RecordReader


class NamedTable(NamedTuple):
    name: str  # what errors call the table
    table: pd.DataFrame
    holds_messages: bool = False  # each row is then a whole report, and a later one with its id is a later version
    left_out: int = 0  # superseded versions that were dropped while reading
