"""Files that an admin uploads: what their columns hold, before any report is added."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hilum.errors import InputError
from hilum.reports import Columns
from hilum.reports.columns import find_layout
from hilum.reports.known_exports import in_usual_columns
from hilum.reports.sources import tables_of
from hilum.workspace import Storage

_ROWS_SHOWN = 3
_CHARACTERS_SHOWN = 120


class Upload(NamedTuple):
    name: str
    content: bytes


class Glimpse(NamedTuple):
    """The first table of some uploads."""

    name: str
    rows: int
    first_rows: pd.DataFrame
    recognised: Columns  # those that hilum would take by itself; `text` may list several


@contextmanager
def saved(uploads: Iterable[Upload], storage: Storage) -> Iterator[list[Path]]:
    """A file that was chosen twice is saved once. An error names a file as it was chosen, and not by its path."""
    with storage.folder.uploading() as folder:
        paths = []
        for number, upload in enumerate(dict.fromkeys(uploads)):
            path = folder / str(number) / Path(upload.name).name  # apart, since two files may share a name
            path.parent.mkdir()
            path.write_bytes(upload.content)
            paths.append(path)
        try:
            yield paths
        except InputError as error:
            own_folder = re.escape(f"{folder}{os.sep}") + rf"\d+{re.escape(os.sep)}"
            raise InputError(re.sub(own_folder, "", str(error))) from error


def glimpse(uploads: Iterable[Upload], storage: Storage) -> Glimpse:
    with saved(uploads, storage) as paths:
        first, *_ = tables_of(paths[:1], Columns())
        table = in_usual_columns(first.table, Columns())
    first_rows = table.head(_ROWS_SHOWN).map(_shortened)
    return Glimpse(Path(first.name).name, len(table), first_rows, _recognised(list(table.columns)))


def _recognised(names: list[str]) -> Columns:
    """If no column is recognised as the text, any stands in for it, so that the others are still found."""
    for stand_in in (None, names[-1]):
        with suppress(InputError):
            layout = find_layout(names, Columns(text=stand_in), "The table")
            text = None if stand_in else ", ".join(layout.sections)
            details = layout.details
            return Columns(id=layout.id, text=text, patient=details.get("patient_id"), date=details.get("date"))
    return Columns()


def _shortened(cell: str) -> str:
    text = " ".join(cell.split())
    return text if len(text) <= _CHARACTERS_SHOWN else f"{text[:_CHARACTERS_SHOWN]}…"
