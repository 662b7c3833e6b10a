"""What a change would do to the labels, worked out on a graph in memory."""

import random
from dataclasses import dataclass, replace

import pandas as pd

from hilum.curation import Action, Change
from hilum.kg import Tables
from hilum.labeling import Labelling, LabelSet
from hilum.labeling.cells import Cells
from hilum.labeling.tables import report_schema, report_tables
from hilum.workspace.batches import STATUSES, Batch, load_reports
from hilum.workspace.knowledge import Knowledge
from hilum.workspace.relinking import reports_touched
from hilum.workspace.workspace import Workspace

MOST_REPORTS_IN_MEMORY = 2_000
_UNMENTIONED = 9


@dataclass(frozen=True, slots=True, kw_only=True)
class Preview:
    reports: int  # that would change label
    is_estimate: bool  # from a random sample of those that could
    cells: pd.DataFrame  # report_id, label, before, after, and the sentence and text behind the change


def preview_change(
    workspace: Workspace, change: Change, reports: pd.DataFrame, tables: Tables, now: Labelling, labels: str
) -> Preview:
    if change.action is Action.LABEL:
        label = workspace.cluster_label(change.cluster or "")
        after = workspace.labelling(replace(workspace.label_set(labels), labels=(label,)))
        return _compared(now, after, 1)
    knowledge = workspace.knowledge_with([*workspace.changes(), change])
    touched = sorted(reports_touched([change] if change.edits_ontology else [], reports, tables, knowledge.linker))
    if not touched:
        return Preview(reports=0, is_estimate=False, cells=pd.DataFrame())
    tried = set(random.Random(0).sample(touched, min(len(touched), MOST_REPORTS_IN_MEMORY)))
    after = Labelling([label_in_memory(workspace, knowledge, reports, tried, labels)], now.reviewed)
    return _compared(now, after, len(touched) / len(tried))


def label_in_memory(
    workspace: Workspace, knowledge: Knowledge, reports: pd.DataFrame, ids: set[str], labels: str
) -> Cells:
    """The cells of some of the workspace's `reports`, which depend on no others."""
    with workspace.folder.locked() as state:
        batch = load_reports(workspace.folder, state.batches, ids)
    return label_batch(workspace, knowledge, batch, reports, workspace.label_set(labels))


def label_batch(
    workspace: Workspace, knowledge: Knowledge, batch: Batch, reports: pd.DataFrame, labels: LabelSet
) -> Cells:
    labeller = knowledge.labeller_of(workspace.folder.state())
    linked = batch.under(labeller, knowledge.key).link(labeller)
    described = batch.reports.reindex(columns=reports.columns, fill_value="")
    statuses = linked.pop(STATUSES)["status"].to_pylist()
    return labeller.fold(linked | report_tables(described, statuses, report_schema(reports)), labels)


def _compared(before: Labelling, after: Labelling, scale: float) -> Preview:
    new = after.labels.set_index("report_id").rename_axis(columns="label")
    old = before.labels.set_index("report_id").reindex(index=new.index, columns=new.columns).astype("Int8")
    pairs = pd.DataFrame({"before": old.stack(), "after": new.stack()})
    cells = pairs[pairs["before"].fillna(_UNMENTIONED) != pairs["after"].fillna(_UNMENTIONED)].reset_index()
    keys = ["report_id", "label"]
    strongest = [
        own.evidence_of(*cells["label"].unique())
        .merge(cells[keys])
        .sort_values("value", key=lambda value: -value.abs(), kind="stable")
        for own in (after, before)
    ]
    evidence = pd.concat(strongest).drop_duplicates(keys)[[*keys, "sentence", "text"]]
    reports = round(cells["report_id"].nunique() * scale)
    return Preview(reports=reports, is_estimate=scale > 1, cells=cells.merge(evidence, how="left"))
