"""Batches are read into a folder of their own, named for their content, so that a killed add resumes there."""

import shutil
import time
from functools import partial

import pandas as pd

from hilum.curation import Change
from hilum.files.digests import digest
from hilum.labeling import Labeller, Progress
from hilum.parallel import executor_for, map_batches
from hilum.workspace.batches import Batch
from hilum.workspace.folder import Folder, State, new_id, write_files
from hilum.workspace.knowledge import Knowledge
from hilum.workspace.linking import linked_files, linked_path

_LINKED, _KEPT_SECONDS = "linked", 7 * 86_400


class Reading:
    def __init__(self, folder: Folder, knowledge: Knowledge, state: State, batches: list[pd.DataFrame]) -> None:
        self._folder, self._knowledge, self._state = folder, knowledge, state
        reader = (knowledge.key, state.extractor, state.model or "")
        texts = (own.drop(columns=["sections", "sentences"], errors="ignore") for own in batches)
        names = (digest(*reader, *own.columns, *("\0".join(own[name].tolist()) for name in own)) for own in texts)
        self._batches = {folder.unfinished / name: own for name, own in zip(names, batches, strict=True)}

    def is_done(self) -> bool:
        return all(path.exists() for path in self._batches)

    def run(self, cluster: str | None, on_progress: Progress) -> None:
        left, knowledge = {path: own for path, own in self._batches.items() if not path.exists()}, self._knowledge
        work = partial(_read, knowledge.labeller_of(self._state), knowledge.key, knowledge.edits)
        with executor_for(sum(map(len, left.values())), cluster) as executor:
            results = zip(left, map_batches(work, list(left.values()), executor), strict=True)
            for done, (path, files) in enumerate(results, len(self._batches) - len(left) + 1):
                if not path.exists():  # another add of the same reports may have been quicker
                    write_files(path, files)
                on_progress(done / len(self._batches))

    def adopt(self) -> list[str]:
        """Move the batches in, under the lock. They count once the state names the ids that this returns."""
        ids = [new_id() for _ in self._batches]
        for path, batch_id in zip(self._batches, ids, strict=True):
            moved = path.rename(self._folder.batches / batch_id)
            (moved / _LINKED).rename(linked_path(self._folder, batch_id, self._knowledge))
        for abandoned in self._folder.unfinished.iterdir():
            if abandoned.exists() and time.time() - abandoned.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(abandoned, ignore_errors=True)
        return ids


def _read(labeller: Labeller, key: str, edits: list[Change], reports: pd.DataFrame) -> dict[str, bytes]:
    labeller = labeller.here()
    batch = Batch.extract(reports, labeller, key)
    return batch.files() | {f"{_LINKED}/{name}": own for name, own in linked_files(batch.link(labeller), edits).items()}
