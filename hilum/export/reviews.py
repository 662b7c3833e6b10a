"""What a dataset is told of the review tasks."""

import pandas as pd

from hilum.datasets.datasheet import Audited
from hilum.labeling import Labeling, LabelSet
from hilum.review import Mode, ReviewTasks
from hilum.review.overrides import settled_cells

_ANSWER_COLUMNS = ["task", "mode", "role", "reader", "report_id", "label", "value"]


def reviewed_cells(labeling: Labeling) -> pd.DataFrame:
    """Each with the machine's value beside it."""
    machine = labeling.machine_labels[["report_id", *labeling.presence_columns]]
    machine = machine[machine["report_id"].isin(labeling.reviewed["report_id"])]
    machine_cells = machine.melt("report_id", var_name="label", value_name="machine").astype({"label": str})
    return labeling.reviewed.merge(machine_cells)


def image_reference(review: ReviewTasks, labeling: Labeling, label_set: LabelSet) -> pd.DataFrame:
    settled = settled_cells(labeling, label_set, review.log, Mode.IMAGE)
    matrix = settled.pivot(index="report_id", columns="label", values="value")
    # Only whole rows, since an empty cell would be read as a negative.
    matrix = matrix.dropna().reindex(columns=label_set.columns)
    return matrix.astype("Int8").rename_axis(columns=None).reset_index()


def answers_and_audits(review: ReviewTasks, label_set: LabelSet) -> tuple[pd.DataFrame, list[Audited]]:
    """The readers' answers on the settled cases, and the evaluation tasks' accuracy, for the labels of this set."""
    digests = {label.column: label.review_key for label in label_set.labels}
    tables = [pd.DataFrame(columns=_ANSWER_COLUMNS, dtype=str).astype({"value": "Int8"})]
    audits = []
    for task in review.log.tasks():
        if not task.agreed:
            continue
        task_digests = review.open(task.name).digests.queries
        shared_labels = [label for label, query in task_digests.items() if digests.get(label) == query]
        if not shared_labels:
            continue
        audit = review.audit(task.name)
        answers = audit.answers[audit.answers["report_id"].isin(audit.reference["report_id"])]
        answers = pd.concat([answers, audit.reference.assign(role="settled", reader="")])
        cells = answers.melt(["role", "reader", "report_id"], shared_labels, var_name="label")
        tables.append(cells.assign(task=task.name, mode=str(task.mode))[_ANSWER_COLUMNS])
        if task.is_evaluation and len(audit.reference):
            audits.append(Audited(task.name, audit.scope, audit.accuracy))
    return pd.concat(tables, ignore_index=True), audits
