"""What a change would do to the labels."""

import math
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from hilum.curation.label_files import check_labels_survive
from hilum.curation.snapshot import Snapshot
from hilum.labeling import Labeling, LabelSet, load_label_set
from hilum.ontology.changes import Change
from hilum.review import ReviewTasks
from hilum.review.overrides import without_answers
from hilum.workspace import CURATED
from hilum.workspace.label_sets import with_decided_labels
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
    lost_labels: Sequence[str] = ()  # the names of those that would leave the set curated

    def net_gains(self) -> dict[str, int]:
        """By label, how many more reports of `cells` would have it present. Labels with no net change are left out."""
        is_present = self.cells[["before", "after"]].eq(1).fillna(False).astype(int)
        gains = (is_present["after"] - is_present["before"]).groupby(self.cells["label"]).sum()
        return {str(label): int(gain) for label, gain in gains.items() if gain and label not in self.numeric_labels}

    def examples(self, most: int, hidden: Collection[str] = ()) -> pd.DataFrame:
        """Rows of `cells` with different sentences, one of each label in turn, and none from a `hidden` report."""
        cells = self.cells[~self.cells["report_id"].isin(hidden)]
        cells = cells.drop_duplicates("sentence").fillna({"sentence": "", "text": ""})
        place_in_label = cells.groupby("label").cumcount()
        return cells.iloc[place_in_label.argsort(kind="stable")].head(most)


def preview_terms(
    review: ReviewTasks,
    changes: Sequence[Change],
    snapshot: Snapshot,
    now: Labeling,
    label_set: LabelSet,
    hidden: Collection[str],
) -> Preview:
    """What would happen if these changes were in force, in place of those that are."""
    storage = review.storage
    changed = storage.site_ontology(changes)
    check_labels_survive(storage, storage.ontology, changed.ontology)
    curated = with_decided_labels(load_label_set(CURATED, storage.folder.labels), changes, changed.ontology)
    curated_now = storage.label_set(CURATED)
    gained = [label for label in curated.labels if label.column not in curated_now.columns]
    if gained:
        return compare(now, review.labeling(label_set.with_labels(gained)), hidden)
    lost = tuple(label.name for label in curated_now.labels if label.column not in curated.columns)
    touched = touched_reports(storage.site_ontology().edits, changed, snapshot.reports, snapshot.tables)
    if not touched:
        return Preview(reports=0, is_estimate=False, cells=pd.DataFrame(), lost_labels=lost)
    label_set = curated if label_set.name == CURATED else label_set
    relabeler = Relabeler(storage, changed, snapshot.reports)
    affected = relabeler.groups_of(touched, label_set)
    sample = _sample_of(affected)
    after = review.with_answers(relabeler.label(relabeler.load(sample), label_set), label_set)
    return replace(compare(now, after, hidden, scale=len(affected) / len(sample)), lost_labels=lost)


def _sample_of(groups: pd.Series) -> set[str]:
    """The reports of whole groups, since a group is labelled together anyway."""
    shuffled = [reports.tolist() for reports in groups.groupby(groups).groups.values()]
    random.Random(0).shuffle(shuffled)
    sample: set[str] = set()
    while shuffled and len(sample) < MOST_REPORTS_IN_MEMORY:
        sample.update(shuffled.pop())
    return sample


def compare(before: Labeling, after: Labeling, hidden: Collection[str], *, scale: float = 1) -> Preview:
    """For the reports of `after`, each of which stands for `scale` of them. No `hidden` one's answers count."""
    before = without_answers(before, hidden)
    after = without_answers(after, hidden)
    new = after.labels.set_index("report_id").rename_axis(columns="label")
    old = before.labels.set_index("report_id").reindex(index=new.index, columns=new.columns)
    pairs = pd.DataFrame({"before": old.astype("Float64").stack(), "after": new.astype("Float64").stack()})
    cells = pairs[pairs["before"].fillna(_UNMENTIONED) != pairs["after"].fillna(_UNMENTIONED)]
    cells = cells.astype("Float64" if after.numeric_columns else "Int8").reset_index()
    evidence = pd.concat([_evidence_for(cells, after), _evidence_for(cells, before)])
    evidence = evidence.sort_values("value", key=lambda value: value == 0, kind="stable")  # the denials last
    evidence = evidence.drop_duplicates(_CELL)
    return Preview(
        reports=round(cells["report_id"].nunique() * scale),
        is_estimate=scale > 1,
        cells=cells.merge(evidence[[*_CELL, "sentence", "text"]], how="left"),
        numeric_labels=after.numeric_columns,
    )


def _evidence_for(cells: pd.DataFrame, labeling: Labeling) -> pd.DataFrame:
    return labeling.evidence_of(*cells["label"].unique()).merge(cells[_CELL]).dropna(subset="sentence")
