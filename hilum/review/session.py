"""An open review task: its cases as a reader sees them, and their answers."""

import threading
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from hilum.errors import InputError
from hilum.extraction import Extraction
from hilum.extraction.formats.corrections import as_record, from_record
from hilum.labeling import Labeling, LabelSet
from hilum.labeling.subjects import subject_keys
from hilum.labeling.tables import patients_of
from hilum.reports.parsing import Role, Sentence, Status
from hilum.review.form import LabelForm
from hilum.review.task_log import TaskLog
from hilum.review.tasks import Cells, Digests, Mode, Task
from hilum.workspace import Storage
from hilum.workspace.batches import PARSED, Batch
from hilum.workspace.images import images_of
from hilum.workspace.relabeling import Relabeler


class Prefill(NamedTuple):
    """What the machine makes of a report."""

    sentences: list[tuple[Sentence, Extraction]]
    set_aside: list[Sentence]
    status: Status
    cells: Cells
    evidence: dict[str, list[str]]  # by label, the words behind its cell


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """All that a reader of the task may see of a report, and no more."""

    report: str
    text: str | None
    images: list[tuple[str, str]]  # path and view
    prefill: Prefill | None


class ReviewSession:
    """Good for as long as the workspace's reports, ontology and label set stay as they are."""

    def __init__(self, storage: Storage, log: TaskLog, name: str, label_set: LabelSet) -> None:
        self._storage = storage
        self._log = log
        self._name = name
        task = self.task
        answerable = label_set.without_numeric_labels().labels
        self.label_set = label_set.with_labels(label for label in answerable if label.column in task.columns)
        if not self.label_set.labels:
            raise InputError(f"The set {task.labels} has none of the labels of the task {name} any more.")
        self.form = LabelForm(self.label_set, storage.ontology)
        all_reports = storage.reports()
        self._relabeler = Relabeler(storage, storage.site_ontology(), all_reports)
        self._reports = all_reports.set_index("report_id").loc[task.cases]
        self.digests = Digests.of(task.mode, dict(zip(task.cases, self._reports["text"], strict=True)), self.label_set)
        self._corrected: dict[tuple[str, tuple[Extraction, ...]], Prefill] = {}
        self._lock = threading.Lock()

    @property
    def task(self) -> Task:
        return self._log.task(self._name)

    @property
    def subjects(self) -> pd.Series:
        """By report."""
        return subject_keys(self._reports.index.to_series(), patients_of(self._reports))

    @cached_property
    def batch(self) -> Batch:
        return self._relabeler.load(self.task.cases)

    @cached_property
    def machine(self) -> Labeling:
        return self.label(self.batch)

    def label(self, batch: Batch) -> Labeling:
        return self._relabeler.label(batch, self.label_set)

    def case(self, report: str, reader: str) -> Case:
        """What this reader is shown: the images alone, or the text and, except in an evaluation, its machine cells."""
        task = self.task
        if task.mode is Mode.IMAGE:
            return Case(report=report, text=None, images=images_of(self._images, report), prefill=None)
        with self._lock:
            prefill = self._prefill(report, reader) if task.shows_machine else None
        return Case(report=report, text=str(self._reports.at[report, "text"]), images=[], prefill=prefill)

    def starting_cells(self, case: Case, reader: str) -> Cells:
        """The reader's earlier answer, as far as it still holds, over the machine's if that is shown."""
        machine_cells = case.prefill.cells if case.prefill else {}
        earlier = self.task.reads.get((reader, case.report))
        return machine_cells | (earlier.valid_cells(self.digests) if earlier else {})

    def answer(self, reader: str, report: str, cells: Cells) -> None:
        """Labels that are left out are not mentioned or, on an image, absent."""
        self._check(cells)
        if self.task.mode is Mode.IMAGE:
            cells = {label: cells.get(label) or 0 for label in (*self.label_set.columns, *cells)}
        self._log.read(reader, self.task, report, cells, self.digests)

    def correct(self, reader: str, report: str, sentence: Extraction) -> None:
        prefill = self.case(report, reader).prefill if report in self.digests.texts else None
        if not prefill or all(shown.text != sentence.text for shown, _ in prefill.sentences):
            raise InputError("Only the sentences of a report that is shown with its findings can be corrected.")
        self._log.correct(reader, self.task, report, as_record(sentence))

    def skip(self, reader: str, report: str) -> None:
        self._log.skip(reader, self.task, report)

    def finish(self, reader: str) -> None:
        self._log.finish(reader, self.task, self.digests)

    def adjudicate(self, who: str, report: str, cells: Cells, why: str = "") -> None:
        self._storage.reviewers.check([who])
        self._check(self.task.settled(report, self.digests) | cells)
        self._log.adjudicate(who, self.task, report, cells, self.digests, why)

    def _check(self, cells: Cells) -> None:
        if self.form.normal and self.form.contradicts(cells):
            raise InputError(f"{self.form.normal.name} cannot be present beside an abnormality. Change one of them.")

    @cached_property
    def _images(self) -> pd.DataFrame:
        images = self._storage.images()
        return images[images["report_id"].isin(self.task.cases)]

    @cached_property
    def _prefills(self) -> dict[str, Prefill]:
        return _prefills_of(self.batch, self.machine)

    def _prefill(self, report: str, reader: str) -> Prefill:
        """With this reader's corrections, and nobody else's."""
        corrections = tuple(
            from_record(entry.body)
            for entry in self._log.corrections()
            if entry.who == reader and entry.body["task"] == self._name and entry.body["report"] == report
        )
        if not corrections:
            return self._prefills[report]
        if (report, corrections) not in self._corrected:
            batch = replace(
                self.batch,
                reports=self.batch.reports[self.batch.reports["report_id"] == report],
                extractions=self.batch.extractions | {sentence.text: sentence for sentence in corrections},
            )
            self._corrected[report, corrections] = _prefills_of(batch, self.label(batch))[report]
        return self._corrected[report, corrections]


def _prefills_of(batch: Batch, labeling: Labeling) -> dict[str, Prefill]:
    rows = labeling.labels.set_index("report_id").to_dict("index")
    prefills = {}
    for report, parsed in zip(batch.reports["report_id"], batch.reports[PARSED], strict=True):
        extracted = [(sentence, batch.extractions[sentence.text]) for sentence in parsed.film_sentences]
        set_aside = [sentence for sentence in parsed.sentences if sentence.role is not Role.FILM]
        status = Status(labeling.flagged.get(report, Status.READ))
        cells = {str(label): cell for label, cell in rows[report].items()}
        prefills[report] = Prefill(extracted, set_aside, status, cells, evidence={})
    for report, label, value, words in labeling.evidence[["report_id", "label", "value", "text"]].dropna().to_numpy():
        if prefills[report].cells[label] == value:
            prefills[report].evidence.setdefault(label, []).append(" ".join(words.split()))
    return prefills
