"""What a change would do to the labels."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from hilum.curation.snapshot import Snapshot
from hilum.labeling import Labeling, LabelSet, label_for_disorder
from hilum.ontology import Kind
from hilum.ontology.changes import Action, Change
from hilum.review import ReviewTasks
from hilum.workspace.relabeling import MOST_REPORTS_IN_MEMORY, Relabeler
from hilum.workspace.touched_reports import touched_reports

_UNMENTIONED = math.inf  # stands for an empty cell, so that two of those compare as equal
_CELL = ["report_id", "label"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Preview:
    reports: int  # that would change label
    is_estimate: bool  # from a random sample of those that could
    cells: pd.DataFrame  # report_id, label, before, after, and the sentence and text behind the change
    numeric_labels: Sequence[str] = ()

    def net_gains(self) -> dict[str, int]:
        """By label, how many more reports of `cells` would have it present. Labels with no net change are left out."""
        is_present = self.cells[["before", "after"]].eq(1).fillna(False).astype(int)
        gains = (is_present["after"] - is_present["before"]).groupby(self.cells["label"]).sum()
        return {str(label): int(gain) for label, gain in gains.items() if gain and label not in self.numeric_labels}

    def examples(self, most: int) -> pd.DataFrame:
        """Rows of `cells` with different sentences: one of each label, then a second of each, and so on."""
        cells = self.cells.drop_duplicates("sentence").fillna({"sentence": "", "text": ""})
        place_in_label = cells.groupby("label").cumcount()
        return cells.iloc[place_in_label.argsort(kind="stable")].head(most)


def preview_change(
    review: ReviewTasks, change: Change, snapshot: Snapshot, now: Labeling, label_set: LabelSet
) -> Preview:
    storage = review.storage
    if change.action is Action.LABEL:
        label = label_for_disorder(storage.ontology.concepts[Kind.DISORDER, change.cluster or ""])
        return _compare(now, review.labeling(label_set.with_labels([label])), scale=1)
    changed = storage.site_ontology([*storage.changes(), change])
    touched = touched_reports(storage.site_ontology().edits, changed, snapshot.reports, snapshot.tables)
    if not touched:
        return Preview(reports=0, is_estimate=False, cells=pd.DataFrame())
    relabeler = Relabeler(storage, changed, snapshot.reports)
    affected = relabeler.groups_of(touched, label_set)
    sample = _sample_of(affected)
    after = relabeler.label(relabeler.load(sample), label_set).with_reviewed(now.reviewed)
    return _compare(now, after, scale=len(affected) / len(sample))


def _sample_of(groups: pd.Series) -> set[str]:
    """The reports of whole groups, since a group is labelled together anyway."""
    shuffled = [reports.tolist() for reports in groups.groupby(groups).groups.values()]
    random.Random(0).shuffle(shuffled)
    sample: set[str] = set()
    while shuffled and len(sample) < MOST_REPORTS_IN_MEMORY:
        sample.update(shuffled.pop())
    return sample


def _compare(before: Labeling, after: Labeling, *, scale: float) -> Preview:
    new = after.labels.set_index("report_id").rename_axis(columns="label")
    old = before.labels.set_index("report_id").reindex(index=new.index, columns=new.columns)
    pairs = pd.DataFrame({"before": old.astype("Float64").stack(), "after": new.astype("Float64").stack()})
    cells = pairs[pairs["before"].fillna(_UNMENTIONED) != pairs["after"].fillna(_UNMENTIONED)]
    cells = cells.astype("Float64" if after.numeric_columns else "Int8").reset_index()
    evidence = pd.concat([_evidence_for(cells, after), _evidence_for(cells, before)]).drop_duplicates(_CELL)
    return Preview(
        reports=round(cells["report_id"].nunique() * scale),
        is_estimate=scale > 1,
        cells=cells.merge(evidence[[*_CELL, "sentence", "text"]], how="left"),
        numeric_labels=after.numeric_columns,
    )


def _evidence_for(cells: pd.DataFrame, labeling: Labeling) -> pd.DataFrame:
    """With the denials last."""
    evidence = labeling.evidence_of(*cells["label"].unique()).merge(cells[_CELL])
    return evidence.sort_values("value", key=lambda value: value == 0, kind="stable")
