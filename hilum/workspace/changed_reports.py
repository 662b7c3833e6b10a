"""Compare the reports that are being added with those that are stored."""

from collections.abc import Collection

import pandas as pd

from hilum.errors import InputError, some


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
