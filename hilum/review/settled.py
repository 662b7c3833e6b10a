"""The cells that all the tasks have settled, for any label set."""

import pandas as pd

from hilum.labeling import Labeling, LabelSet
from hilum.labeling.result import cell_table
from hilum.review.form import LabelForm
from hilum.review.task_log import TaskLog
from hilum.review.tasks import Digests, Mode


def settled_cells(labeling: Labeling, label_set: LabelSet, log: TaskLog, mode: Mode) -> pd.DataFrame:
    """Those whose text and review key are still the same. A cell that several tasks have settled takes the latest."""
    cases = [(task, report) for task in log.tasks() if task.mode is mode for report in list(task.agreed)]
    if not cases:
        return cell_table()
    now = Digests.of(mode, labeling.texts({report for _, report in cases}), label_set)
    denied = _denied_by_machine(labeling, {report for task, report in cases if task.is_evaluation})
    latest: dict[tuple[str, str], tuple[int, int | None]] = {}  # the entry that settled it, and the cell
    for task, report in sorted(cases, key=lambda case: case[0].is_evaluation):
        entries = {label: answer.entry for answer in task.settlements(report) for label in answer.valid_cells(now)}
        for label, cell in task.settled(report, now).items():
            # An evaluation's readers mark only what is present, and so do not contradict a denial.
            earlier = latest.get((report, label))
            was_denied = earlier[1] == 0 if earlier else (report, label) in denied
            keeps_denial = cell is None and task.is_evaluation and was_denied
            if not earlier or earlier[0] < entries[label]:
                latest[report, label] = (entries[label], 0 if keeps_denial else cell)
    return cell_table((report, label, latest[report, label][1]) for report, label in sorted(latest))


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


def _denied_by_machine(labeling: Labeling, reports: set[str]) -> set[tuple[str, str]]:
    """By report and label."""
    cells = labeling.machine_labels.set_index("report_id")
    is_denied = cells.loc[cells.index.isin(reports), labeling.presence_columns].isin([0])
    rows, columns = is_denied.to_numpy().nonzero()
    return set(zip(is_denied.index[rows], is_denied.columns[columns], strict=True))
