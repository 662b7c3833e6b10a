"""Put the versions of reports that are being added among those that are stored, so that their order does not matter."""

from typing import NamedTuple

import pandas as pd

from hilum.reports.histories import (
    HISTORY_COLUMN,
    history_as_text,
    history_from_text,
    standing_version,
    without_superseded,
)
from hilum.reports.stages import ISSUED_COLUMN, STAGE_COLUMN, Stage
from hilum.reports.versions import (
    Version,
    are_of_one_exam,
    are_of_one_namespace,
    are_of_one_patient,
    are_rivals,
    in_order,
    versions_in,
)


class Incoming(NamedTuple):
    reports: pd.DataFrame  # each as it stands with its stored versions. A detail that is "" keeps the stored one
    merged_ids: list[str]  # of those that bring another version, and so need no leave to replace the stored report
    superseded: int  # versions, stored or incoming


def merge_versions(stored: pd.DataFrame, reports: pd.DataFrame, *, may_replace: bool) -> Incoming:
    """Only reports that have a status on both sides are versions. Both tables may have `HISTORY_COLUMN`."""
    if STAGE_COLUMN not in stored or STAGE_COLUMN not in reports or reports.attrs.get("numbered"):
        return Incoming(reports, [], 0)
    reports = reports.reset_index(drop=True)
    stored_rows = pd.Index(stored["report_id"]).get_indexer(pd.Index(reports["report_id"]))
    known = reports[stored_rows >= 0]
    before = stored.iloc[stored_rows[stored_rows >= 0]].set_axis(known.index)

    changes: dict[int, dict[str, str]] = {}
    merged_rows = []
    earlier_rows = []
    for old, new in zip(_histories_in(before), _histories_in(known), strict=True):
        history = _merged(old, new, may_replace=may_replace)
        if not history:
            continue
        row = new[-1].row
        changes[row] = _fields_of(history)
        is_earlier = _identity(history[-1]) != _identity(new[-1])
        if is_earlier:
            earlier_rows.append(row)
        if is_earlier or history != old:
            merged_rows.append(row)
    merged = _with_changes(_without_known_details(reports, before.loc[earlier_rows]), changes)
    return Incoming(merged, reports["report_id"].loc[merged_rows].tolist(), len(merged_rows))


def _histories_in(reports: pd.DataFrame) -> list[list[Version]]:
    texts = reports[HISTORY_COLUMN].tolist() if HISTORY_COLUMN in reports else [""] * len(reports)
    return list(map(history_from_text, texts, versions_in(reports)))


def _merged(old: list[Version], new: list[Version], *, may_replace: bool) -> list[Version]:
    """Nothing if they are not known to be versions of one report. Then the new one needs leave to replace the old."""
    latest = [old[-1], new[-1]]
    if any(version.stage is None for version in latest):
        return []
    if not (are_of_one_patient(latest) and are_of_one_exam(latest) and are_of_one_namespace(latest)):
        return []
    known = set(map(_identity, old))
    fresh = [version for version in new if _identity(version) not in known]
    history = in_order([*old, *fresh])
    if may_replace and history[-1].stage is Stage.WITHDRAWN and new[-1].stage is not Stage.WITHDRAWN:
        return []
    counting = without_superseded(history)
    rivals = [
        stored
        for stored in old
        for version in fresh
        if are_rivals(stored, version) and (stored in counting or version in counting)
    ]
    if rivals and not may_replace:
        return []
    return [version for version in history if version not in rivals]


def _identity(version: Version) -> tuple[object, ...]:
    text = "" if version.stage is Stage.WITHDRAWN else version.text.replace("\r\n", "\n").strip()
    return version.stage, version.issued, version.resource, text


def _fields_of(history: list[Version]) -> dict[str, str]:
    standing = standing_version(history)
    return {
        "text": standing.text,
        STAGE_COLUMN: standing.status,
        ISSUED_COLUMN: standing.issued_text,
        "resource_id": standing.resource,
        HISTORY_COLUMN: history_as_text(history),
    }


def _without_known_details(reports: pd.DataFrame, stored: pd.DataFrame) -> pd.DataFrame:
    """An earlier version gives only the details that the stored report lacks."""
    is_known = stored.reindex(index=reports.index, columns=reports.columns, fill_value="") != ""
    is_known["report_id"] = False
    is_known["text"] = False
    if "time" in is_known:  # which belongs to its date
        is_known["time"] = is_known["date"]
    return reports.mask(is_known, "") if len(stored) else reports


def _with_changes(reports: pd.DataFrame, changes: dict[int, dict[str, str]]) -> pd.DataFrame:
    """A text that no longer starts as it was given does not lie in its table's columns."""
    fields = pd.DataFrame.from_dict(changes, orient="index", dtype=str)
    changed = reports.copy()
    for name in fields:
        if name in reports or (fields[name] != "").any():
            given = reports.get(name, pd.Series("", reports.index, dtype=str))
            changed[name] = fields[name].reindex(reports.index).fillna(given)
    rows = zip(reports["sections"], reports["text"], changed["text"], strict=True)
    sections: list[object] = [own if text.startswith(given) else [] for own, given, text in rows]
    return changed.assign(sections=pd.Series(sections, reports.index, dtype=object))
