"""Which reports each fine-tuned model learnt from, so that a removal can name the models that it does not reach."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from hilum.extraction.bert.model_files import model_digest
from hilum.workspace.access_log import system_user
from hilum.workspace.folder import Folder
from hilum.workspace.log import Entry, Log


class TunedModels:
    def __init__(self, folder: Folder) -> None:
        self._log = Log(folder.data / "finetuning.sqlite")

    @contextmanager
    def recording(self, model: Path, report_ids: Collection[str], start: Path | None) -> Iterator[None]:
        """The block trains the model, which also holds what the model that it starts from had learnt."""
        inherited = self.reports_by_digest().get(model_digest(start), set()) if start else set()
        place = str(model.resolve())
        with self._log.writing() as log:
            log.append(system_user(), "start", model=place, reports=sorted({*report_ids, *inherited}))
        yield
        with self._log.writing() as log:
            log.append(system_user(), "finish", model=place, digest=model_digest(model))

    def reports_by_place(self) -> dict[Path, set[str]]:
        """By the folder that each model was written to, or is being."""
        return {Path(entry.body["model"]): reports for entry, reports in self._trainings()}

    def reports_by_digest(self) -> dict[str, set[str]]:
        """For a model that may have been copied since."""
        return {entry.body["digest"]: reports for entry, reports in self._trainings() if entry.action == "finish"}

    def _trainings(self) -> Iterator[tuple[Entry, set[str]]]:
        """Each entry, with the reports of its training."""
        started: dict[str, set[str]] = {}
        for entry in self._log.entries():
            if entry.action == "start":
                started[entry.body["model"]] = set(entry.body["reports"])
            yield entry, started.get(entry.body["model"], set())
