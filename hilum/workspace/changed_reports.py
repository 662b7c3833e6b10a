"""Compare the reports that are being added with those that are stored."""

import logging
from collections.abc import Collection, Iterable

import pandas as pd

from hilum.errors import InputError, some
from hilum.reports.stages import STAGE_COLUMN
from hilum.reports.versions import (
    Version,
    are_of_one_exam,
    are_of_one_namespace,
    are_rivals,
    comes_too_late,
    versions_in,
)


def possible_versions(stored: pd.DataFrame, reports: pd.DataFrame) -> pd.DataFrame:
    """The stored reports, without those that an incoming one with the same id conflicts with, whatever its status."""
    conflicting_rows = [
        old.row
        for old, new in _pairs(stored, reports)
        if are_rivals(old, new) or not are_of_one_exam([old, new]) or not are_of_one_namespace([old, new])
    ]
    return stored[~stored["report_id"].isin(stored["report_id"].iloc[conflicting_rows])]


def warn_of_late_versions(stored: pd.DataFrame, reports: pd.DataFrame) -> None:
    """A stored text does not say when each of its parts was issued, so nothing can be put between them."""
    late_rows = [new.row for old, new in _pairs(stored, reports) if comes_too_late(old, new)]
    if late_rows:
        logging.getLogger("hilum").warning(
            "A version of report %s was issued before an addendum that is already stored, and was not added. "
            "Add all of the report's versions together, with --replace.",
            some(reports["report_id"].iloc[late_rows].tolist()),
        )


def _pairs(stored: pd.DataFrame, reports: pd.DataFrame) -> Iterable[tuple[Version, Version]]:
    """The stored and the incoming version, for each id that has both."""
    if STAGE_COLUMN not in stored or STAGE_COLUMN not in reports:
        return []
    stored_rows = pd.Index(stored["report_id"]).get_indexer(pd.Index(reports["report_id"])).tolist()
    rows = [row for row, stored_row in enumerate(stored_rows) if stored_row >= 0]
    return zip(versions_in(stored, [stored_rows[row] for row in rows]), versions_in(reports, rows), strict=True)


def new_or_changed(
    stored: pd.DataFrame, reports: pd.DataFrame, *, may_replace: bool, later_versions: Collection[str] = ()
) -> pd.DataFrame:
    """The reports to store. A detail that the new file lacks is kept from the stored report."""
    incoming = reports.set_index("report_id")
    columns = incoming.columns.union(stored.columns, sort=False).drop(["report_id", "sections"])
    old = stored.set_index("report_id").reindex(index=incoming.index, columns=columns).astype(str).fillna("")
    given = incoming.reindex(columns=columns).astype(str).fillna("")
    new = given.mask(given == "", old).assign(text=given["text"])
    if "time" in new:  # a stored time belongs to the stored date
        new["time"] = new["time"].mask(new["date"] != old["date"], given["time"])
    is_known = incoming.index.isin(stored["report_id"])

    differs = (new != old).assign(text=_plain_line_ends(new["text"]) != _plain_line_ends(old["text"]))
    was_filled = (old != "").assign(text=True)
    conflicts = (differs & was_filled)[is_known & ~incoming.index.isin(list(later_versions))]
    if conflicts["text"].any() and reports.attrs.get("numbered"):
        raise InputError(
            "These reports have no ids, and the workspace already has others numbered from 1. Nothing was added. "
            "Give them a report_id column."
        )
    if conflicts.any(axis=None) and not may_replace:
        report_ids = conflicts.index[conflicts.any(axis=1)]
        names = conflicts.columns[conflicts.any(axis=0)]
        raise InputError(
            f"The workspace already has report {some(report_ids)}, with another {' or '.join(names[:3])}. "
            "Nothing was added. Use --replace to replace such reports, or give the new ones ids of their own."
        )
    return new.assign(sections=incoming["sections"])[~is_known | differs.any(axis=1)].reset_index()


def _plain_line_ends(texts: pd.Series) -> pd.Series:
    return texts.str.replace(r"\r\n?", "\n", regex=True).str.strip()
