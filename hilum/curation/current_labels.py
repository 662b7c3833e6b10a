"""Every report's labels, kept current while terms are decided."""

from collections.abc import Hashable
from typing import NamedTuple

from hilum.labeling import Labeling, LabelSet
from hilum.labeling.tables import INSTANCE_OF, STATES
from hilum.ontology.changes import Change
from hilum.workspace import Storage
from hilum.workspace.relabeling import MOST_REPORTS_IN_MEMORY, Relabeler
from hilum.workspace.touched_reports import touched_reports


class _Kept(NamedTuple):
    version: Hashable  # of all that it rests on, apart from the decisions
    edits: list[Change]
    labeling: Labeling


class CurrentLabels:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._kept: dict[str, _Kept] = {}

    def machine_labeling(self, label_set: LabelSet) -> Labeling:
        """In no set order. After a decision, only the reports that it can affect are labelled again."""
        site = self._storage.site_ontology()
        version = (site.files_key, label_set, *self._storage.folder.state().batches)
        kept = self._kept.get(label_set.name)
        if not kept or kept.version != version:
            labeling = self._storage.machine_labeling(label_set)
        elif kept.edits != site.edits:
            labeling = self._relabel(kept, label_set)
        else:
            labeling = kept.labeling
        self._kept[label_set.name] = _Kept(version, site.edits, labeling)
        return labeling

    def _relabel(self, kept: _Kept, label_set: LabelSet) -> Labeling:
        with self._storage.locked_index() as index:
            touched = touched_reports(kept.edits, index.site, index.reports, index.tables(parts=[STATES, INSTANCE_OF]))
        if not touched:
            return kept.labeling
        relabeler = Relabeler(self._storage, index.site, index.reports)
        affected = set(relabeler.groups_of(touched, label_set).index)
        if len(affected) > MOST_REPORTS_IN_MEMORY:
            return self._storage.machine_labeling(label_set)
        return Labeling.joined([kept.labeling.without(affected), relabeler.label(relabeler.load(affected), label_set)])
