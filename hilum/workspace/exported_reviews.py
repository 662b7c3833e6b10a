"""What a dataset is told of the review tasks."""

import pandas as pd

from hilum.datasets.datasheet import Audited
from hilum.labeling import Labelling, LabelSet
from hilum.review import Mode
from hilum.workspace.settled import with_reviews
from hilum.workspace.workspace import Workspace


def reviewed_cells(labelling: Labelling) -> pd.DataFrame:
    machine = labelling.machine.labels
    machine = machine[machine["report_id"].isin(labelling.reviewed["report_id"])]
    return labelling.reviewed.merge(
        machine.melt("report_id", var_name="label", value_name="machine").astype({"label": str})
    )


def image_reference(workspace: Workspace, labelling: Labelling, label_set: LabelSet) -> pd.DataFrame:
    settled = with_reviews(labelling.machine, label_set, workspace.board, Mode.IMAGE).reviewed
    matrix = settled.pivot(index="report_id", columns="label", values="value")
    # Only whole rows, since an empty cell would be read as a negative.
    matrix = matrix.dropna().reindex(columns=[label.column for label in label_set.labels])
    return matrix.astype("Int8").rename_axis(columns=None).reset_index()


def answers_and_audits(workspace: Workspace, label_set: LabelSet) -> tuple[pd.DataFrame, list[Audited]]:
    """The readers' answers on the settled cases, and the evaluation tasks' accuracy, for the labels of this set."""
    digests = {label.column: label.digest for label in label_set.labels}
    columns = ["task", "mode", "role", "reader", "report_id", "label", "value"]
    answers, audits = [pd.DataFrame(columns=columns, dtype=str).astype({"value": "Int8"})], []
    for task in (own for own in workspace.board.tasks() if own.agreed):
        shared = [
            own for own, query in workspace.review.open(task.name).basis.queries.items() if digests.get(own) == query
        ]
        if shared:
            audit = workspace.review.audit(task.name)
            own = audit.answers[audit.answers["report_id"].isin(audit.reference["report_id"])]
            own = pd.concat([own, audit.reference.assign(role="settled", reader="")])
            long = own.melt(["role", "reader", "report_id"], shared, var_name="label")
            answers.append(long.assign(task=task.name, mode=str(task.mode))[columns])
            if task.is_evaluation and len(audit.reference):
                audits.append(Audited(task.name, audit.scope, audit.accuracy))
    return pd.concat(answers, ignore_index=True), audits
