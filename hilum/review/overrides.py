"""Where a settled answer overrides a cell."""

import pandas as pd

from hilum.labeling import Labeling, LabelSet
from hilum.labeling.result import cell_table
from hilum.review.task_log import TaskLog
from hilum.review.tasks import Digests, Mode


def with_settled_answers(machine: Labeling, label_set: LabelSet, log: TaskLog) -> Labeling:
    """The reads of reports override the machine's cells. Those of images are a reference of their own, and do not."""
    cells = settled_cells(machine, label_set, log, Mode.REPORT)
    return machine.with_reviewed(cells) if len(cells) else machine


def settled_cells(labeling: Labeling, label_set: LabelSet, log: TaskLog, mode: Mode) -> pd.DataFrame:
    """Those whose text and review key are still the same. A cell that several tasks have settled takes the latest."""
    cases = [(task, report) for task in log.tasks() if task.mode is mode for report in list(task.agreed)]
    if not cases:
        return cell_table()
    now = Digests.of(mode, labeling.texts({report for _, report in cases}), label_set)
    cases.sort(key=lambda case: max(settlement.entry for settlement in case[0].settlements(case[1])))
    latest = {}
    for task, report in cases:
        for label, cell in task.settled(report, now).items():
            latest[report, label] = cell
    return cell_table((report, label, latest[report, label]) for report, label in sorted(latest))
