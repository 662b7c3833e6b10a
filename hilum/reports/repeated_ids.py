"""Rows that share an id: merge those that are one report, keep the version that stands, and refuse the rest."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from hilum.errors import InputError, some
from hilum.reports.columns import Layout
from hilum.reports.histories import ADDENDUM_STATUS, HISTORY_COLUMN, history_as_text, standing_version
from hilum.reports.readers import NamedTable
from hilum.reports.stages import FULL_ID_COLUMN, ISSUED_COLUMN, STAGE_COLUMN, Stage
from hilum.reports.versions import (
    Version,
    are_of_one_exam,
    are_of_one_namespace,
    are_of_one_patient,
    are_rivals,
    in_order,
    versions_in,
)

_REPORTS_A_STEP = 5_000  # whose versions are held as Python's objects at one time


def merge_image_rows(table: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """A report that is repeated for each of its images becomes one row, which lists the images and their views."""
    details = [layout.details.get(name) for name in ("patient_id", STAGE_COLUMN)]
    report_columns = [column for column in (layout.id, *layout.sections, *details) if column]
    is_repeat = table.duplicated(report_columns)
    if not is_repeat.any():
        return table
    image_columns = [layout.details[name] for name in ("image", "view") if name in layout.details]
    groups = table.groupby(report_columns, sort=False)
    lists = {column: groups[column].agg("|".join).array for column in image_columns}
    return table[~is_repeat].assign(**lists)


def one_row_a_report(parts: Sequence[NamedTable], *, with_history: bool) -> pd.DataFrame:
    """The tables as one. A report with several versions is the one that stands, in the place of the first."""
    reports = pd.concat([part.table for part in parts], ignore_index=True)
    if len(parts) > 1:  # only some of which may have a column
        reports = reports.fillna(dict.fromkeys(reports.columns.drop("sections"), ""))
    has_history = reports["report_id"].duplicated(keep=False).to_numpy()
    if STAGE_COLUMN in reports:
        has_history = has_history | reports[STAGE_COLUMN].str.contains(ADDENDUM_STATUS, case=False).to_numpy(bool)
    if not has_history.any():
        return reports
    if with_history:
        reports = reports.assign(**{HISTORY_COLUMN: ""})

    origins = _Origins(parts)
    steps = pd.factorize(reports["report_id"])[0] // _REPORTS_A_STEP
    pieces: list[pd.DataFrame] = []
    for step in range(steps.max() + 1):
        is_in_step = steps == step
        piece = reports[is_in_step & ~has_history]
        versions = reports[is_in_step & has_history]
        if len(versions):
            piece = pd.concat([piece, _standing_reports(versions, _histories(versions, origins))]).sort_index()
        pieces.append(piece)
    return pd.concat(pieces, ignore_index=True)


def _histories(reports: pd.DataFrame, origins: "_Origins") -> list[list[Version]]:
    """Each report's versions, in order."""
    versions_of: dict[str, list[Version]] = defaultdict(list)
    for report_id, version in zip(reports["report_id"].tolist(), versions_in(reports), strict=True):
        versions_of[report_id].append(version)
    histories = []
    shared_ids = []
    for report_id, versions in versions_of.items():
        history = in_order(versions)
        _refuse_unless_one_patient(report_id, history, origins)
        if not are_of_one_exam(history):
            history = _without_other_exams(report_id, history, origins)
            shared_ids.append(report_id)
        _refuse_unless_versions(report_id, history, origins)
        histories.append(history)
    if shared_ids:
        logging.getLogger("hilum").warning(
            "The id of report %s is also that of an examination that is no chest radiograph, which was not read. "
            "To read both, name a column of unique ids with --id-column.",
            some(shared_ids),
        )
    return histories


def _without_other_exams(report_id: str, history: list[Version], origins: "_Origins") -> list[Version]:
    """Refuses a version that could be either examination's, and a correction that may have changed the examination."""
    kept = [version for version in history if version.is_other_exam is False]
    others = [version for version in history if version.is_other_exam]
    if len(kept) + len(others) < len(history) or others[0].stage in (None, Stage.CORRECTED, Stage.ADDENDUM):
        raise InputError(
            f"The id '{report_id}' is given to different examinations, in {origins.names(history)}. "
            "Remove the one that is not wanted, or name a column of unique ids with --id-column."
        )
    return in_order(kept)


def _standing_reports(reports: pd.DataFrame, histories: list[list[Version]]) -> pd.DataFrame:
    """A row a history, indexed by its first row. A detail that the last version lacks comes from an earlier one."""
    ordered_rows = [version.row for history in histories for version in history]
    details = reports.drop(columns=["text", "sections"]).loc[ordered_rows]
    standing = details.mask(details == "").groupby("report_id", sort=False, as_index=False).last().fillna("")
    if ISSUED_COLUMN in standing:  # which is each version's own
        standing[ISSUED_COLUMN] = pd.Series([history[-1].issued_text for history in histories], dtype=str)
    if HISTORY_COLUMN in standing:
        standing[HISTORY_COLUMN] = pd.Series(list(map(history_as_text, histories)), dtype=str)

    versions = list(map(standing_version, histories))
    starts = reports.loc[[version.row for version in versions]]
    sections: list[object] = [
        own if version.text.startswith(start) else []
        for version, start, own in zip(versions, starts["text"], starts["sections"], strict=True)
    ]
    standing["text"] = pd.Series([version.text for version in versions], dtype=str)
    standing["sections"] = pd.Series(sections, dtype=object)
    return standing.set_axis([min(version.row for version in history) for history in histories])


class _Origin(NamedTuple):
    part: NamedTable
    row: int  # as its own table numbers it


class _Origins:
    """Where each row of the joined tables came from."""

    def __init__(self, parts: Sequence[NamedTable]) -> None:
        self._parts = parts
        self._part_numbers = np.repeat(range(len(parts)), [len(part.table) for part in parts])
        self._rows = np.concatenate([part.table.index for part in parts])

    def of(self, version: Version) -> _Origin:
        return _Origin(self._parts[self._part_numbers[version.row]], int(self._rows[version.row]))

    def names(self, versions: list[Version]) -> str:
        return some(dict.fromkeys(self.of(version).part.name for version in versions))


def _refuse_unless_one_patient(report_id: str, history: list[Version], origins: _Origins) -> None:
    if not are_of_one_namespace(history):
        raise InputError(
            f"The id '{report_id}' was given out by different hospitals or systems, in {origins.names(history)}. "
            f"Keep their reports apart with --id-column {FULL_ID_COLUMN}."
        )
    if not are_of_one_patient(history):
        raise InputError(
            f"The id '{report_id}' is given to different patients, in {origins.names(history)}. "
            "Correct the ids, remove a version that was misfiled, or name a column of unique ids with --id-column."
        )


def _refuse_unless_versions(report_id: str, history: list[Version], origins: _Origins) -> None:
    """Of two messages the later stands. Two rows of a table need a status or a time that tells them apart."""
    drafts_are_superseded = any(_supersedes_drafts(version) for version in history)
    for earlier, later in pairwise(history):
        first, second = origins.of(earlier), origins.of(later)
        if first.part.holds_messages and second.part.holds_messages:
            continue
        have_stages = earlier.stage is not None and later.stage is not None
        is_moot = drafts_are_superseded and later.stage is Stage.PRELIMINARY
        if not have_stages or (are_rivals(earlier, later) and not is_moot):
            raise _repeated_id(report_id, first, second)


def _supersedes_drafts(version: Version) -> bool:
    return version.stage in (Stage.FINAL, Stage.CORRECTED, Stage.WITHDRAWN)


def _repeated_id(report_id: str, first: _Origin, second: _Origin) -> InputError:
    if first.part is not second.part:
        return InputError(
            f"The id '{report_id}' is in both {first.part.name} and {second.part.name} (row {second.row}). "
            "Give each report an id of its own, or take the files one at a time."
        )
    return InputError(
        f"{first.part.name} has the id '{report_id}' in rows {first.row} and {second.row}. If these are versions of "
        "one report, give each its status in a report_status column (preliminary, final or corrected), and where the "
        "status is the same, its time in an issued column (2024-01-31 14:30). If they are its lines, use --join-rows. "
        "Otherwise name a column of unique ids with --id-column."
    )
