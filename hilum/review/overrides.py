"""Where a settled answer overrides a cell."""

from hilum.labeling import Labeling, LabelSet
from hilum.review.settled import settled_cells
from hilum.review.task_log import TaskLog
from hilum.review.tasks import Mode


def with_settled_answers(machine: Labeling, label_set: LabelSet, log: TaskLog) -> Labeling:
    """The reads of reports override the machine's cells. Those of images are a reference of their own, and do not."""
    cells = settled_cells(machine, label_set, log, Mode.REPORT)
    return machine.with_reviewed(cells) if len(cells) else machine
