"""Label some stored reports again, on a graph in memory.

The counts after a decision, its preview, and a reader's corrected report all come from here.
"""

from collections.abc import Collection

import pandas as pd

from hilum.labeling import Labeling, LabelSet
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
        self._columns = all_reports.columns
        self._schema = report_schema(all_reports)
        state = self._folder.state()
        self._labeler = site.labeler(state.extractor, self._folder.model_of(state))

    def load(self, report_ids: Collection[str]) -> Batch:
        with self._folder.locked() as state:
            batch = Batch.gather(self._folder, state.batches, report_ids)
        return batch.refreshed(self._labeler, self._site.key)

    def label(self, batch: Batch, label_set: LabelSet) -> Labeling:
        reports = batch.reports.reindex(columns=self._columns, fill_value="")
        return self._labeler.run_queries(reports, batch.link(self._labeler), self._schema, label_set)
