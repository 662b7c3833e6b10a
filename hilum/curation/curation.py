"""What the curation pages ask for: the labels as they stand, and the decisions that can be proposed."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from hilum.curation.cache import Cache
from hilum.curation.consensus import Consensus, changes_after
from hilum.curation.correcting import correction_of, reports_alike
from hilum.curation.coverage import Coverage, coverage_in_force, coverage_of
from hilum.curation.current_labels import CurrentLabels
from hilum.curation.preparing import prepare
from hilum.curation.preview import Preview, compare, preview_terms
from hilum.curation.proposals import Motion, Proposal, Proposals, Undo
from hilum.curation.report_search import ReportIndex, Search
from hilum.curation.rollup import roll_up, subjects_below
from hilum.curation.snapshot import Snapshot
from hilum.curation.vocabulary import Vocabulary
from hilum.labeling import Labeling
from hilum.labeling.subjects import subject_keys, subjects_by_disorder
from hilum.ontology import Concept
from hilum.ontology.changes import Change
from hilum.review import ReviewTasks
from hilum.review.cell_corrections import CellCorrection, corrections_in_force
from hilum.review.form import LabelForm
from hilum.review.overrides import without_cases
from hilum.workspace import CURATED
from hilum.workspace.label_sets import cluster_of


class Curation:
    """Kept for as long as the pages are served. Each result is cached until what it rests on changes."""

    def __init__(self, review: ReviewTasks) -> None:
        self._review = review
        self._storage = review.storage
        self._labels = CurrentLabels(self._storage)
        self._cache = Cache()
        self.vocabulary = Vocabulary(self._storage, self._cache)

    # What the reports hold

    def snapshot(self) -> Snapshot:
        return self.vocabulary.snapshot()

    def labeling(self, labels: str = CURATED, viewer: str | None = None) -> Labeling:
        """Every report's labels, in no set order.

        Those that are hidden from a `viewer` are left out, since a count would tell whose answers theirs matched.
        """
        whole = self._whole_labeling(labels)
        hidden = self.hidden_from(viewer)
        if not hidden:
            return whole
        return self._cache.get(
            f"labeling of {labels} for {viewer}", (whole, hidden), lambda: without_cases(whole, hidden)
        )

    def _whole_labeling(self, labels: str) -> Labeling:
        label_set = self._storage.label_set(labels)
        with self._cache.lock:
            machine = self._labels.machine_labeling(label_set)
            version = (machine, self._review.log.catch_up(), *self._corrections())
            return self._cache.get(
                f"labeling of {labels}", version, lambda: self._review.with_answers(machine, label_set)
            )

    def reports(self, labels: str = CURATED, viewer: str | None = None) -> ReportIndex:
        """To search the reports by their words and by the cells of this set."""
        labeling = self.labeling(labels, viewer)
        whose = viewer if self.hidden_from(viewer) else None
        columns = self._labels_of_clusters(labels)
        return self._cache.get(
            f"reports with {labels} for {whose}",
            labeling,
            lambda: ReportIndex(labeling, self.vocabulary, self._review, columns),
        )

    def hidden_from(self, reviewer: str | None) -> frozenset[str]:
        """The reports that no page may show this reviewer, since they are still to read them blind."""
        return self._review.hidden_from(reviewer) if reviewer else frozenset()

    def subjects(self) -> dict[str, set[str]]:
        """For each cluster, the patients in whom it is itself present."""
        return self._cache.get(
            "subjects", self._storage.version(), lambda: subjects_by_disorder(self.snapshot().tables)
        )

    def patient_counts(self, labels: str = CURATED, viewer: str | None = None) -> dict[Concept, int]:
        """Of each cluster with all below it. One that is a label of this set has the label's, with its reviews."""
        below = subjects_below(self._storage.ontology, self.subjects(), self._subjects_of_labels(labels, viewer))
        return {cluster: len(subjects) for cluster, subjects in below.items()}

    def roll_up(self, min_subjects: int, labels: str = CURATED, viewer: str | None = None) -> pd.DataFrame:
        """The clusters that have enough of those patients to be labels, and the rare ones that are merged into each."""
        return roll_up(self._storage.ontology, self.subjects(), min_subjects, self._subjects_of_labels(labels, viewer))

    def search_for(self, cluster: str, labels: str = CURATED) -> Search:
        """For the reports of the patients that are counted for a cluster."""
        column = self._labels_of_clusters(labels).get(cluster)
        return Search(label=column, value="present") if column else Search(cluster=cluster)

    def _labels_of_clusters(self, labels: str) -> dict[str, str]:
        """For each cluster that is a label of this set, the label's column."""
        label_set = self._storage.label_set(labels)
        site = self._storage.site_ontology()

        def find() -> dict[str, str]:
            clusters = {label.column: cluster_of(label, site.ontology) for label in label_set.labels}
            return {cluster.id: column for column, cluster in clusters.items() if cluster}

        return self._cache.get("labels of clusters", (label_set, site.key), find)

    def _subjects_of_labels(self, labels: str, viewer: str | None) -> dict[str, set[str]]:
        labeling = self.labeling(labels, viewer)
        subjects = subject_keys(labeling.labels["report_id"], labeling.patients.reset_index(drop=True))
        columns = self._labels_of_clusters(labels)
        return {cluster: set(subjects[labeling.labels[column].isin([1])]) for cluster, column in columns.items()}

    # Deciding

    def proposals(self, viewer: str | None = None) -> Proposals:
        """A `viewer` is not told of those that name a report which is hidden from them."""
        entries = self._storage.decision_log.entries()
        hidden = self.hidden_from(viewer)
        return Proposals([entry for entry in entries if hidden.isdisjoint(entry.body.get("reports", ()))])

    def consensus(self) -> Consensus:
        return Consensus(self._storage, self._review.log)

    def prepared(self, change: Change) -> Change:
        """The change as it is shown and logged."""
        return prepare(change, self.snapshot(), self._storage.site_ontology().linker)

    def correction(
        self, report_ids: Collection[str], column: str, value: int | None, labels: str = CURATED
    ) -> CellCorrection:
        """To set one label's cell in these reports to 1, 0, -1 or None."""
        form = LabelForm(self._storage.label_set(labels), self._storage.ontology)
        return correction_of(self._review, self.labeling(labels), form, report_ids, column, value)

    def corrections_of(self, report_id: str, labels: str = CURATED) -> dict[str, Proposal]:
        """By column, the latest correction of this report that is in force or open."""
        columns = {label.review_key: label.column for label in self._storage.label_set(labels).labels}
        text = self.labeling(labels).texts([report_id]).get(report_id)
        return {
            columns[correction.review_key]: proposal
            for proposal, correction in self.proposals().corrections()
            if report_id in correction.reports and correction.review_key in columns and correction.holds_for(text)
        }

    def reports_alike(
        self, report_id: str, column: str, sentence: str, labels: str = CURATED, viewer: str | None = None
    ) -> list[str]:
        """The other reports with this sentence that may need the same correction, and for which none is proposed."""
        index = self.reports(labels)
        known: dict[tuple[str, ...], list[str]] = self._cache.get("reports alike", index, dict)
        if (report_id, column, sentence) not in known:
            known[report_id, column, sentence] = reports_alike(self._storage, index, report_id, column, sentence)
        (label,) = [label for label in self._storage.label_set(labels).labels if label.column == column]
        passed_over = set(self.hidden_from(viewer))
        for _, correction in self.proposals().corrections():
            passed_over.update(correction.reports if correction.review_key == label.review_key else ())
        return [other for other in known[report_id, column, sentence] if other not in passed_over]

    def propose(self, who: str, motion: Motion, why: str = "", *, seen: int | None = None) -> Proposal:
        """`seen` is the log's last entry when the reviewer's page was drawn. A later decision on it is a conflict."""
        if isinstance(motion, Change):
            motion = self.prepared(motion)
        if not self._is_still_there(motion):
            seen = 0
        elif seen is None:
            seen = self.proposals().last_entry
        return self.consensus().propose(who, motion, why, seen=seen)

    # What a decision does

    def preview(self, motion: Motion, labels: str = CURATED, viewer: str | None = None) -> Preview:
        """Which reports would change label. Those that are hidden from a `viewer` count as if nobody had read them."""
        motion = self.prepared(motion) if isinstance(motion, Change) else motion
        proposals = self.proposals()
        version = (self.labeling(labels), tuple(proposals.changes()))
        hidden = self.hidden_from(viewer)
        previews: dict[tuple[Motion, frozenset[str]], Preview] = self._cache.get("previews", version, dict)
        if (motion, hidden) not in previews:
            previews[motion, hidden] = self._preview(motion, proposals, labels, hidden)
        return previews[motion, hidden]

    def coverage(self, change: Change) -> Coverage:
        """The phrases that a prepared change would cover."""
        return coverage_of(change, self.snapshot().mentions, self._storage.site_ontology().linker)

    def coverage_in_force(self, proposal_id: int) -> Coverage:
        """The phrases that a decision on terms covers in today's reports."""
        changes = self.proposals().changes()
        if proposal_id not in changes:
            return Coverage({}, {})
        earlier = list(changes.values())[: list(changes).index(proposal_id)]
        return self._cache.get(
            f"coverage of {proposal_id}",
            self._storage.version(),
            lambda: coverage_in_force(changes[proposal_id], earlier, self._storage, self.snapshot()),
        )

    def _preview(self, motion: Motion, proposals: Proposals, labels: str, hidden: Collection[str]) -> Preview:
        label_set = self._storage.label_set(labels)
        decision = motion.decision if isinstance(motion, Undo) else motion
        if isinstance(decision, Change):
            changes = changes_after(motion, proposals)
            return preview_terms(self._review, changes, self.snapshot(), self.labeling(labels), label_set, hidden)
        with self._cache.lock:
            machine = self._labels.machine_labeling(label_set)
        machine = machine.without(set(machine.machine_labels["report_id"]).difference(decision.reports))
        entries = self._storage.decision_log.entries()
        now = corrections_in_force(entries)
        if isinstance(motion, Undo):
            after = corrections_in_force([each for each in entries if each.id != motion.proposal])
        else:
            after = [*now, replace(decision, last_task_entry=self._review.log.catch_up())]
        before_it, after_it = (self._review.with_answers(machine, label_set, each) for each in (now, after))
        return compare(before_it, after_it, hidden)

    def _corrections(self) -> list[CellCorrection]:
        return corrections_in_force(self._storage.decision_log.entries())

    def _is_still_there(self, motion: Motion) -> bool:
        """Whether the phrases are in the cluster that it takes them to be in."""
        if not isinstance(motion, Change) or not motion.cluster:
            return True
        return set(motion.phrases) <= set(self.snapshot().phrases_in(motion.cluster))
