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
from hilum.reports.readers import NamedTable
from hilum.reports.stages import FULL_ID_COLUMN, STAGE_COLUMN, Stage
from hilum.reports.versions import (
    Version,
    are_of_one_exam,
    are_of_one_namespace,
    are_of_one_patient,
    are_rivals,
    in_order,
    text_after,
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


def one_row_a_report(parts: Sequence[NamedTable]) -> pd.DataFrame:
    """The tables as one. A report with several versions is the one that stands, in the place of the first."""
    reports = pd.concat([part.table for part in parts], ignore_index=True)
    text_columns = reports.columns.drop("sections")
    reports = reports.fillna(dict.fromkeys(text_columns, ""))  # where only some tables have a column
    is_repeated = reports["report_id"].duplicated(keep=False).to_numpy()
    if not is_repeated.any():
        return reports

    origins = _Origins(parts)
    steps = pd.factorize(reports["report_id"])[0] // _REPORTS_A_STEP
    pieces = [reports[~is_repeated]]
    for step in np.unique(steps[is_repeated]):
        rows = np.flatnonzero(is_repeated & (steps == step)).tolist()
        pieces.append(_standing_reports(reports, _histories(reports, rows, origins)))
    return pd.concat(pieces).sort_index().reset_index(drop=True)


def _histories(reports: pd.DataFrame, rows: list[int], origins: "_Origins") -> list[list[Version]]:
    """Each report's versions among these rows, in order."""
    versions_of: dict[str, list[Version]] = defaultdict(list)
    for report_id, version in zip(reports["report_id"].iloc[rows].tolist(), versions_in(reports, rows), strict=True):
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
    details = reports.drop(columns=["text", "sections"]).iloc[ordered_rows]
    standing = details.mask(details == "").groupby("report_id", sort=False, as_index=False).last().fillna("")

    sections = reports["sections"].tolist()
    texts = [_standing_text(history) for history in histories]
    standing["text"] = pd.Series([text for text, _ in texts], dtype=str)
    standing["sections"] = pd.Series([sections[row] for _, row in texts], dtype=object)
    return standing.set_axis([min(version.row for version in history) for history in histories])


def _standing_text(history: list[Version]) -> tuple[str, int]:
    """The text, and the row whose text it starts with."""
    standing = history[0]
    for later in history[1:]:
        text = text_after(standing, later)
        standing = later if text == later.text else later._replace(text=text, row=standing.row)
    return standing.text, standing.row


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
