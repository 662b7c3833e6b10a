"""Compare the reports that are being added with those that are stored."""

from collections.abc import Collection

import pandas as pd

from hilum.errors import InputError, some
from hilum.reports.histories import HISTORY_COLUMN
from hilum.reports.stages import ISSUED_COLUMN, STAGE_COLUMN

_FEWEST_REPEATED = 3  # different texts, from which a file with no ids may be one that was added before


def new_or_changed(
    stored: pd.DataFrame, reports: pd.DataFrame, *, may_replace: bool, merged_ids: Collection[str] = ()
) -> pd.DataFrame:
    """The reports to store. A detail that the new file lacks is kept from the stored report."""
    incoming = reports.set_index("report_id")
    columns = incoming.columns.union(stored.columns, sort=False).drop(["report_id", "sections"])
    old = stored.set_index("report_id").reindex(index=incoming.index, columns=columns).astype(str).fillna("")
    given = incoming.reindex(columns=columns).astype(str).fillna("")
    new = given.mask(given == "", old).assign(text=given["text"])
    if "time" in new:  # a stored time belongs to the stored date
        new["time"] = new["time"].mask(new["date"] != old["date"], given["time"])
    is_merged = incoming.index.isin(list(merged_ids))
    if ISSUED_COLUMN in new:  # which is each version's own
        new[ISSUED_COLUMN] = new[ISSUED_COLUMN].mask(is_merged, given[ISSUED_COLUMN])
    if HISTORY_COLUMN in new:  # which goes with the text and the status
        is_only_details = (given[STAGE_COLUMN] == "") & _are_same_texts(new["text"], old["text"])
        new[HISTORY_COLUMN] = given[HISTORY_COLUMN].mask(is_only_details, old[HISTORY_COLUMN])
    is_known = incoming.index.isin(stored["report_id"])

    differs = (new != old).assign(text=~_are_same_texts(new["text"], old["text"]))
    was_filled = (old != "").assign(text=True)
    conflicts = (differs & was_filled).drop(columns=HISTORY_COLUMN, errors="ignore")[is_known & ~is_merged]
    if conflicts["text"].any() and reports.attrs.get("numbered"):
        raise InputError(
            "These reports have no ids, and the workspace already has others numbered from 1. Nothing was added. "
            "Give them a report_id column."
        )
    if reports.attrs.get("numbered") and _are_mostly_stored(new["text"][~is_known], stored["text"]):
        raise InputError(
            "These reports have no ids, and the workspace already has most of them under other ids. Nothing was added. "
            "Name the column of their ids with --id-column."
        )
    if conflicts.any(axis=None) and not may_replace:
        report_ids = conflicts.index[conflicts.any(axis=1)]
        names = conflicts.columns[conflicts.any(axis=0)]
        raise InputError(
            f"The workspace already has report {some(report_ids)}, with another {' or '.join(names[:3])}. "
            "Nothing was added. Use --replace to replace such reports, or give the new ones ids of their own."
        )
    return new.assign(sections=incoming["sections"])[~is_known | differs.any(axis=1)].reset_index()


def _are_mostly_stored(texts: pd.Series, stored_texts: pd.Series) -> bool:
    """Each different text counts once, since normal reports repeat a template."""
    different = _plain_line_ends(texts).drop_duplicates()
    stored_count = different.isin(_plain_line_ends(stored_texts)).sum()
    return bool(stored_count >= _FEWEST_REPEATED and stored_count > len(different) / 2)


def _are_same_texts(first: pd.Series, second: pd.Series) -> pd.Series:
    return _plain_line_ends(first) == _plain_line_ends(second)


def _plain_line_ends(texts: pd.Series) -> pd.Series:
    return texts.str.replace(r"\r\n?", "\n", regex=True).str.strip()
