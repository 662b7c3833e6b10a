"""Compare the versions of reports that are being added with those that are stored."""

from typing import NamedTuple

import pandas as pd

from hilum.reports.stages import ISSUED_COLUMN, STAGE_COLUMN, Stage
from hilum.reports.versions import are_of_one_patient, in_order, lacks_its_report, text_after, versions_in


class Incoming(NamedTuple):
    reports: pd.DataFrame  # without those that a stored version supersedes
    later_ids: list[str]  # of those that supersede a stored version, and so need no leave to replace it
    superseded: int  # versions, stored or incoming


def compare_versions(stored: pd.DataFrame, reports: pd.DataFrame, *, may_replace: bool) -> Incoming:
    """Only reports that have a status on both sides are versions. `may_replace` can undo a withdrawal."""
    if STAGE_COLUMN not in stored or STAGE_COLUMN not in reports or reports.attrs.get("numbered"):
        return Incoming(reports, [], 0)
    report_ids = reports["report_id"].tolist()
    stored_rows = pd.Index(stored["report_id"]).get_indexer(pd.Index(report_ids)).tolist()
    rows = [row for row, stored_row in enumerate(stored_rows) if stored_row >= 0]
    pairs = zip(versions_in(stored, [stored_rows[row] for row in rows]), versions_in(reports, rows), strict=True)

    earlier_rows = []
    later_rows = []
    changes: dict[int, dict[str, str]] = {}
    for old, new in pairs:
        if old.stage is None or new.stage is None or not are_of_one_patient([old, new]):
            continue
        if in_order([old, new])[-1] is new:
            if new.precedence != old.precedence or (new.stage is Stage.ADDENDUM and text_after(old, new) != old.text):
                later_rows.append(new.row)
            if text_after(old, new) != new.text:
                changes[new.row] = {"text": text_after(old, new)}
        elif new.stage is Stage.FINAL and lacks_its_report(old):
            later_rows.append(new.row)
            changes[new.row] = {"text": text_after(new, old), STAGE_COLUMN: "", ISSUED_COLUMN: ""}  # "" keeps the old
        elif not (may_replace and old.stage is Stage.WITHDRAWN):
            earlier_rows.append(new.row)
    standing = _with_changes(reports, changes).drop(reports.index[earlier_rows])
    return Incoming(standing, [report_ids[row] for row in later_rows], len(earlier_rows) + len(later_rows))


def _with_changes(reports: pd.DataFrame, changes: dict[int, dict[str, str]]) -> pd.DataFrame:
    """By position. A text that is put together from two versions no longer lies in its table's columns."""
    if not changes:
        return reports
    changed = reports.copy()
    changed.update(pd.DataFrame(list(changes.values()), index=reports.index[list(changes)], dtype=str))
    sections = reports["sections"].tolist()
    for row in changes:
        sections[row] = []
    return changed.assign(sections=pd.Series(sections, reports.index, dtype=object))
