"""Where reviewers override a cell: by an answer that a task settled, or by a correction."""

from collections.abc import Sequence

import pandas as pd

from hilum.labeling import Labeling, LabelSet
from hilum.labeling.result import cell_table
from hilum.review.cell_corrections import CellCorrection
from hilum.review.settled import settled_cells
from hilum.review.task_log import TaskLog
from hilum.review.tasks import Mode

_CELL = ["report_id", "label"]


def with_settled_answers(
    machine: Labeling, label_set: LabelSet, log: TaskLog, corrections: Sequence[CellCorrection] = ()
) -> Labeling:
    """The reads of reports override the machine's cells. Those of images are a reference of their own, and do not.

    Where a cell is both settled in a task and corrected, the later of the two holds.
    """
    cells = settled_cells(machine, label_set, log, Mode.REPORT)
    if corrections:
        corrected = _corrected_cells(machine, label_set, corrections, log)
        cells = pd.concat([cells, corrected]).drop_duplicates(_CELL, keep="last").sort_values(_CELL, ignore_index=True)
    return machine.with_reviewed(cells) if len(cells) else machine


def _corrected_cells(
    machine: Labeling, label_set: LabelSet, corrections: Sequence[CellCorrection], log: TaskLog
) -> pd.DataFrame:
    texts = machine.texts({report for correction in corrections for report in correction.reports})
    last_settlements = _last_settlements(log, set(texts))
    rows = []
    for correction in corrections:
        columns = [label.column for label in label_set.labels if label.review_key == correction.review_key]
        for report in correction.reports:
            is_the_later_word = correction.last_task_entry >= last_settlements.get((report, correction.review_key), 0)
            if is_the_later_word and correction.holds_for(texts.get(report)):
                rows += [(report, column, correction.value) for column in columns]
    return cell_table(rows)


def _last_settlements(log: TaskLog, reports: set[str]) -> dict[tuple[str, str], int]:
    """By report and review key, the last entry with which a task settled that cell."""
    entries: dict[tuple[str, str], int] = {}
    for task in log.tasks():
        for report in reports.intersection(task.agreed) if task.mode is Mode.REPORT else ():
            for answer in task.settlements(report):
                for key in answer.queries.values():
                    entries[report, key] = max(answer.entry, entries.get((report, key), 0))
    return entries
