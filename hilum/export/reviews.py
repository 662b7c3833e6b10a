"""What a dataset is told of the review tasks."""

import pandas as pd

from hilum.datasets.datasheet import Audited
from hilum.labeling import Labeling, LabelSet
from hilum.review import Mode, ReviewTasks
from hilum.review.form import LabelForm
from hilum.review.overrides import settled_cells

_ANSWER_COLUMNS = ["task", "mode", "role", "reader", "report_id", "label", "value"]


def reviewed_cells(labeling: Labeling) -> pd.DataFrame:
    """Each with the machine's value beside it."""
    machine = labeling.machine_labels[["report_id", *labeling.presence_columns]]
    machine = machine[machine["report_id"].isin(labeling.reviewed["report_id"])]
    machine_cells = machine.melt("report_id", var_name="label", value_name="machine").astype({"label": str})
    return labeling.reviewed.merge(machine_cells)


def image_reference(review: ReviewTasks, labeling: Labeling, label_set: LabelSet) -> pd.DataFrame:
    """Only wholly settled cases, since an empty cell would be read as a negative."""
    whole: set[str] = set()
    for task in review.log.tasks():
        if task.mode is Mode.IMAGE and task.agreed:
            now = review.open(task.name).digests
            whole.update(report for report in task.cases if task.is_settled(report, now))
    settled = settled_cells(labeling, label_set, review.log, Mode.IMAGE)
    matrix = settled[settled["report_id"].isin(whole)].pivot(index="report_id", columns="label", values="value")
    # A task on another label set answers only the labels that the two share, which makes no whole row beside others.
    matrix = matrix.dropna().reindex(columns=label_set.columns)
    form = LabelForm(label_set, review.storage.ontology)
    if form.normal:  # as in `LabelForm.consistent`
        matrix.loc[matrix[sorted(form.abnormal)].isin([1, -1]).any(axis=1), form.normal.column] = 0
    return matrix.astype("Int8").rename_axis(columns=None).reset_index()


def answers_and_audits(review: ReviewTasks, label_set: LabelSet) -> tuple[pd.DataFrame, list[Audited]]:
    """The readers' answers on the settled cases, and the evaluation tasks' accuracy, for the labels of this set."""
    columns = pd.DataFrame({"label": label_set.columns, "key": [label.review_key for label in label_set.labels]})
    tables = [pd.DataFrame(columns=_ANSWER_COLUMNS, dtype=str).astype({"value": "Int8"})]
    audits = []
    for task in review.log.tasks():
        if not task.agreed:
            continue
        # A label may have another column in the task's set than in this one.
        asked_as = {key: column for column, key in review.open(task.name).digests.queries.items()}
        shared = columns.assign(asked_as=columns["key"].map(asked_as)).dropna()
        if shared.empty:
            continue
        audit = review.audit(task.name)
        answers = audit.answers[audit.answers["report_id"].isin(audit.reference["report_id"])]
        answers = pd.concat([answers, audit.reference.assign(role="settled", reader="")])
        cells = answers.melt(["role", "reader", "report_id"], list(asked_as.values()), var_name="asked_as")
        cells = cells.merge(shared)
        tables.append(cells.assign(task=task.name, mode=str(task.mode))[_ANSWER_COLUMNS])
        if task.is_evaluation and len(audit.reference):
            audits.append(Audited(task.name, audit.scope, audit.accuracy))
    return pd.concat(tables, ignore_index=True), audits
