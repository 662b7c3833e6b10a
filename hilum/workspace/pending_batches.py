"""Batches are extracted into a folder of their own, named for their content, so that a killed add resumes there."""

import shutil
import time
from functools import partial

import pandas as pd

from hilum.files.digests import digest
from hilum.labeling import Labeler
from hilum.ontology.changes import Change
from hilum.progress import Progress
from hilum.workspace.batches import PARSED, Batch
from hilum.workspace.folder import Folder, State, new_id
from hilum.workspace.linked_tables import linked_files, linked_path
from hilum.workspace.parquet import write_folder
from hilum.workspace.site_ontology import SiteOntology

_LINKED = "linked"
_KEPT_SECONDS = 7 * 86_400


class PendingBatches:
    def __init__(self, folder: Folder, site: SiteOntology, state: State, batches: list[pd.DataFrame]) -> None:
        self._folder = folder
        self._site = site
        self._state = state
        self._batches = {folder.unfinished / self._name_of(reports): reports for reports in batches}

    def _name_of(self, reports: pd.DataFrame) -> str:
        given = reports.drop(columns=["sections", PARSED], errors="ignore")
        columns = ["\0".join(given[name].tolist()) for name in given]
        return digest(self._site.key, self._state.extractor, self._state.model or "", *given.columns, *columns)

    def are_extracted(self) -> bool:
        return all(path.exists() for path in self._batches)

    def extract(self, cluster: str | None, on_progress: Progress) -> None:
        left = {path: reports for path, reports in self._batches.items() if not path.exists()}
        labeler = self._site.labeler(self._state.extractor, self._folder.model_of(self._state))
        work = partial(_extract_batch, ontology_key=self._site.key, edits=self._site.edits)
        results = labeler.map(work, list(left.values()), report_count=sum(map(len, left.values())), cluster=cluster)
        done = len(self._batches) - len(left)
        for path, files in zip(left, results, strict=True):
            if not path.exists():  # another add of the same reports may have been quicker
                write_folder(path, files)
            done += 1
            on_progress(done / len(self._batches))

    def discard(self) -> None:
        for path in self._batches:
            shutil.rmtree(path, ignore_errors=True)

    def adopt(self) -> list[str]:
        """Move the batches in, under the lock. They count once the state names the ids that this returns."""
        batch_ids = [new_id() for _ in self._batches]
        for path, batch_id in zip(self._batches, batch_ids, strict=True):
            moved = path.rename(self._folder.batches / batch_id)
            (moved / _LINKED).rename(linked_path(self._folder, batch_id, self._site))
        for abandoned in self._folder.unfinished.iterdir():
            if abandoned.exists() and time.time() - abandoned.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(abandoned, ignore_errors=True)
        return batch_ids


def _extract_batch(
    labeler: Labeler, reports: pd.DataFrame, *, ontology_key: str, edits: list[Change]
) -> dict[str, bytes]:
    batch = Batch.extract(reports, labeler, ontology_key)
    linked = linked_files(batch.link(labeler), edits)
    return batch.files() | {f"{_LINKED}/{name}": content for name, content in linked.items()}
