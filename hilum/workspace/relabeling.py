"""Label some stored reports again, on a graph in memory.

The counts after a decision, its preview, and a reader's corrected report all come from here.
"""

from collections.abc import Collection

import pandas as pd
import pyarrow as pa

from hilum.labeling import Labeling, LabelSet
from hilum.labeling.checking import CheckedLabel, check_labels
from hilum.labeling.grouping import group_numbers, refuse_too_many_together
from hilum.labeling.tables import report_schema
from hilum.workspace.batches import Batch
from hilum.workspace.site_ontology import SiteOntology
from hilum.workspace.storage import Storage

MOST_REPORTS_IN_MEMORY = 2_000  # past which the whole graph is quicker


class Relabeler:
    def __init__(self, storage: Storage, site: SiteOntology, all_reports: pd.DataFrame) -> None:
        """`all_reports` decide the properties that a query can name, and their types."""
        self._folder = storage.folder
        self._site = site
        self._reports = all_reports.assign(text="").reset_index(drop=True)  # the texts would only take up memory
        self._checked: dict[LabelSet, list[CheckedLabel]] = {}
        self._schema = report_schema(all_reports)
        state = self._folder.state()
        self._labeler = site.labeler(state.extractor, self._folder.model_of(state))

    def load(self, report_ids: Collection[str]) -> Batch:
        with self._folder.locked() as state:
            batch = Batch.gather(self._folder, state.batches, report_ids)
        return batch.refreshed(self._labeler, self._site.key)

    def groups_of(self, report_ids: Collection[str], label_set: LabelSet) -> pd.Series:
        """These reports and all that share a group with them, whose cells may depend on theirs: by id, the group."""
        groups = pd.Series(group_numbers(self._reports, self._own_labels(label_set)), self._reports["report_id"])
        return groups[groups.isin(groups[groups.index.isin(report_ids)])]

    def label(self, batch: Batch, label_set: LabelSet) -> Labeling:
        """The cells of the batch's reports. The stored reports that those depend on are in the graph too."""
        refuse_too_many_together(
            len(self._reports), self._own_labels(label_set), "Keep that label in a set of its own."
        )
        report_ids = set(batch.reports["report_id"])
        others = set(self.groups_of(report_ids, label_set).index) - report_ids
        batches = [batch, self.load(others)] if others else [batch]
        reports = pd.concat([each.reports.reindex(columns=self._reports.columns, fill_value="") for each in batches])
        linked = [each.link(self._labeler) for each in batches]
        tables = {part: pa.concat_tables(each[part] for each in linked) for part in linked[0]}
        labeling = self._labeler.run_queries(reports, tables, self._schema, label_set)
        return labeling.without(others) if others else labeling

    def _own_labels(self, label_set: LabelSet) -> list[CheckedLabel]:
        if label_set not in self._checked:
            self._checked[label_set] = check_labels(label_set, self._site.ontology, self._reports)
        return self._checked[label_set]
