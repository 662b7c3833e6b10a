"""Which report follows which. docs/cypher.md gives the rules and their reasons."""

import datetime
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from hilum.kg import Tables, table_of
from hilum.labeling.tables import FOLLOWS, HAS_REPORT
from hilum.reports.parsing import Status

_NOT_FILMS = (Status.OTHER_EXAM, Status.NOT_REPORTED)
_NO_TIME = datetime.datetime.min


class _Film(NamedTuple):
    """The fields are in the order of sorting, so that the input's order never matters."""

    patient: str
    date: datetime.date
    time: datetime.datetime
    was_read: bool
    report_id: str


def follows_table(tables: Tables) -> pa.Table:
    """The FOLLOWS edges. The tables must hold every report of each of their patients."""
    rows = []
    for _, films in groupby(sorted(_films(tables)), attrgetter("patient")):
        for film, earlier in _with_latest_earlier(films):
            # Past a film that was not read lies one that is not the previous film, so the chain breaks there.
            if earlier and film.was_read and earlier.was_read:
                rows.append((film.report_id, earlier.report_id))
    return table_of(FOLLOWS, rows)


def _films(tables: Tables) -> Iterator[_Film]:
    """The reports that have a patient and a date, and may be of a chest radiograph."""
    if "date" not in tables["Report"].column_names:
        return
    reports = tables["Report"].select(["id", "status", "date", "time"])
    dated = reports.filter(pc.is_valid(reports["date"]))
    rows = dated.join(tables[HAS_REPORT], "id", "target", join_type="inner")
    columns = [rows[name].to_pylist() for name in ("source", "date", "time", "status", "id")]
    for patient, date, time, status, report_id in zip(*columns, strict=True):
        if status not in _NOT_FILMS:
            yield _Film(patient, date, time or _NO_TIME, status == Status.READ, report_id)


def _with_latest_earlier(films: Iterable[_Film]) -> Iterator[tuple[_Film, _Film | None]]:
    """Each of a patient's sorted films, with the last one that is known to be earlier."""
    last = None
    for _, of_one_day in groupby(films, attrgetter("date")):
        earlier = last
        for time, tied in groupby(of_one_day, attrgetter("time")):
            for last in tied:
                yield last, earlier
            if time != _NO_TIME:
                earlier = last
