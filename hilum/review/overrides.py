"""The cells that reviewers have settled or corrected, for any label set, and how they override the machine's."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

from hilum.labeling import Labeling, LabelSet
from hilum.labeling.result import cell_table
from hilum.review.cell_corrections import CellCorrection
from hilum.review.form import LabelForm
from hilum.review.task_log import TaskLog
from hilum.review.tasks import Digests, Mode
from hilum.review.verdicts import denied_by_machine, verdicts_on


def with_settled_answers(
    machine: Labeling, label_set: LabelSet, log: TaskLog, corrections: Sequence[CellCorrection] = ()
) -> Labeling:
    """The reads of reports override the machine's cells. Those of images are a reference of their own, and do not."""
    cells = settled_cells(machine, label_set, log, Mode.REPORT, corrections)
    if cells.empty:
        return machine
    # One corrected cell says nothing of a flagged report's other cells.
    corrected = {report for correction in corrections for report in correction.reports}
    flagged = corrected.intersection(machine.flagged)
    if flagged:
        flagged -= set(settled_cells(machine, label_set, log, Mode.REPORT).dropna()["report_id"])
    return replace(machine.with_reviewed(cells), only_corrected=frozenset(flagged))


def settled_cells(
    labeling: Labeling, label_set: LabelSet, log: TaskLog, mode: Mode, corrections: Sequence[CellCorrection] = ()
) -> pd.DataFrame:
    """Those whose text and review key are still the same, each with the answer that holds."""
    tasks = [task for task in log.tasks() if task.mode is mode]
    corrections_of: dict[str, list[CellCorrection]] = {report: [] for task in tasks for report in list(task.agreed)}
    for correction in corrections:
        for report in correction.reports:
            corrections_of.setdefault(report, []).append(correction)
    if not corrections_of:
        return cell_table()
    now = Digests.of(mode, labeling.texts(set(corrections_of)), label_set)
    denied = denied_by_machine(labeling, {report for task in tasks if task.is_evaluation for report in task.cases})
    rows = []
    for report in sorted(now.texts):
        verdicts = verdicts_on(report, tasks, corrections_of[report], now, denied.get(report, ()))
        rows += [(report, label, verdicts[label].cell) for label in sorted(verdicts)]
    return cell_table(rows)


def without_contradicted_normals(labeling: Labeling, form: LabelForm) -> Labeling:
    """An abnormality that was settled in another label set, which has no normal label, takes this one's away."""
    if form.normal is None:
        return labeling
    normal = form.normal.column
    reviewed = labeling.reviewed
    abnormal = reviewed["report_id"][reviewed["label"].isin(form.abnormal) & reviewed["value"].isin([1, -1])]
    labels = labeling.labels
    contradicted = labels["report_id"][labels[normal].isin([1]) & labels["report_id"].isin(abnormal)]
    if contradicted.empty:
        return labeling
    emptied = cell_table((report, normal, None) for report in contradicted)
    cells = pd.concat([reviewed, emptied]).drop_duplicates(["report_id", "label"], keep="last")
    return labeling.with_reviewed(cells.sort_values(["report_id", "label"], ignore_index=True))


def without_answers(labeling: Labeling, reports: Collection[str]) -> Labeling:
    """With the machine's own cells in these reports."""
    is_theirs = labeling.reviewed["report_id"].isin(reports)
    return labeling.with_reviewed(labeling.reviewed[~is_theirs]) if is_theirs.any() else labeling


def without_cases(labeling: Labeling, reports: Collection[str]) -> Labeling:
    return without_answers(labeling, reports).without(reports) if reports else labeling
