"""One review task at work: its cases as a reader sees them, and their answers."""

import threading
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from hilum.errors import InputError
from hilum.extraction import Extraction
from hilum.extraction.formats.corrections import as_record, from_record
from hilum.labeling import Labelling, LabelSet
from hilum.labeling.form import Form
from hilum.labeling.reading import Sentence
from hilum.review import Cells, Mode, Task
from hilum.workspace.batches import Batch, load_reports, patients_of
from hilum.workspace.previewing import label_batch
from hilum.workspace.settled import basis_of
from hilum.workspace.workspace import Workspace


class Prefill(NamedTuple):
    """What the machine makes of a report."""

    sentences: list[tuple[Sentence, Extraction]]
    cells: Cells
    evidence: dict[str, list[str]]  # by label, the words behind its cell


@dataclass(frozen=True, slots=True, kw_only=True)
class Case:
    """All that a reader of the task may see of a report, and no more."""

    report: str
    text: str | None
    images: list[tuple[str, str]]  # path and view
    prefill: Prefill | None


class Desk:
    """Good for as long as the workspace's reports, ontology and label set stay as they are."""

    def __init__(self, workspace: Workspace, name: str, label_set: LabelSet) -> None:
        self._workspace, self._board, self._name = workspace, workspace.board, name
        self.label_set = replace(
            label_set, labels=tuple(own for own in label_set.labels if own.column in self.task.columns)
        )
        if not self.label_set.labels:
            raise InputError(f"The set {self.task.labels} has none of the labels of the task {name} any more.")
        self.form = Form(self.label_set, workspace.ontology)
        self._all_reports = workspace.reports()
        self.reports = self._all_reports.set_index("report_id").loc[self.task.cases]
        self.basis = basis_of(self.task.mode, dict(self.reports["text"].items()), self.label_set)  # type: ignore[arg-type]
        self._corrected: dict[tuple[str, tuple[Extraction, ...]], Prefill] = {}
        self._lock = threading.Lock()

    @property
    def task(self) -> Task:
        return self._board.task(self._name)

    @property
    def patients(self) -> pd.Series:
        """By report. One with no known patient counts as its own."""
        patients = patients_of(self.reports)
        return patients.mask(patients == "", "report " + self.reports.index.to_series())

    @cached_property
    def batch(self) -> Batch:
        folder, knowledge = self._workspace.folder, self._workspace.knowledge
        with folder.locked() as state:
            return load_reports(folder, state.batches, self.task.cases).under(
                knowledge.labeller_of(state), knowledge.key
            )

    def label(self, batch: Batch) -> Labelling:
        return Labelling(
            [label_batch(self._workspace, self._workspace.knowledge, batch, self._all_reports, self.label_set)]
        )

    @cached_property
    def machine(self) -> Labelling:
        return self.label(self.batch)

    @cached_property
    def _prefills(self) -> dict[str, Prefill]:
        return _prefills(self.batch, self.machine)

    @cached_property
    def _images(self) -> pd.DataFrame:
        images = self._workspace.images()
        return images[images["report_id"].isin(self.task.cases)]

    def case(self, report: str, reader: str) -> Case:
        task = self.task
        if task.mode is Mode.IMAGE:
            return Case(report=report, text=None, images=images_of(self._images, report), prefill=None)
        with self._lock:
            prefill = self._prefill(report, reader) if task.shows_machine else None
        return Case(report=report, text=str(self.reports.at[report, "text"]), images=[], prefill=prefill)

    def _prefill(self, report: str, reader: str) -> Prefill:
        """With this reader's own corrections, and nobody else's."""
        mine = (self._name, report, reader)
        own = (e for e in self._board.corrections() if (e.body["task"], e.body["report"], e.who) == mine)
        if not (corrected := tuple(from_record(entry.body) for entry in own)):
            return self._prefills[report]
        if (report, corrected) not in self._corrected:
            batch = replace(
                self.batch,
                reports=self.batch.reports[self.batch.reports["report_id"] == report],
                extractions=self.batch.extractions | {own.text: own for own in corrected},
            )
            self._corrected[report, corrected] = _prefills(batch, self.label(batch))[report]
        return self._corrected[report, corrected]

    def starting_cells(self, case: Case, reader: str) -> Cells:
        """The reader's own earlier answer, as far as it still holds, over the machine's if that is shown."""
        earlier = self.task.reads.get((reader, case.report))
        return (case.prefill.cells if case.prefill else {}) | (earlier.holding(self.basis) if earlier else {})

    def answer(self, reader: str, report: str, cells: Cells) -> None:
        """Labels that are left out are not mentioned or, on an image, absent."""
        self._check(cells)
        if self.task.mode is Mode.IMAGE:
            cells = {label: cells.get(label) or 0 for label in (*self.basis.queries, *cells)}
        self._board.read(reader, self.task, report, cells, self.basis)

    def correct(self, reader: str, report: str, sentence: Extraction) -> None:
        prefill = self.case(report, reader).prefill if report in self.basis.texts else None
        if not prefill or all(own.text != sentence.text for own, _ in prefill.sentences):
            raise InputError("Only the sentences of a report that is shown with its findings can be corrected.")
        self._board.correct(reader, self.task, report, as_record(sentence))

    def skip(self, reader: str, report: str) -> None:
        self._board.skip(reader, self.task, report)

    def finish(self, reader: str) -> None:
        self._board.finish(reader, self.task, self.basis)

    def adjudicate(self, who: str, report: str, cells: Cells, why: str = "") -> None:
        self._workspace.reviewers.check([who])
        self._check(self.task.settled(report, self.basis) | cells)
        self._board.adjudicate(who, self.task, report, cells, self.basis, why)

    def _check(self, cells: Cells) -> None:
        if self.form.normal and self.form.contradicts(cells):
            raise InputError(f"{self.form.normal.name} cannot be present beside an abnormality. Change one of them.")


def images_of(images: pd.DataFrame, report: str) -> list[tuple[str, str]]:
    return list(images.loc[images["report_id"] == report, ["image", "view"]].itertuples(index=False, name=None))


def _prefills(batch: Batch, labelling: Labelling) -> dict[str, Prefill]:
    matrix = labelling.labels.set_index("report_id").to_dict("index")
    prefills = {
        report: Prefill([(own, batch.extractions[own.text]) for own in sentences], dict(matrix[report]), {})  # type: ignore[arg-type]
        for report, sentences in zip(batch.reports["report_id"].tolist(), batch.sentences(), strict=True)
    }
    for report, label, value, words in labelling.evidence[["report_id", "label", "value", "text"]].dropna().to_numpy():
        if prefills[report].cells[label] == value:
            prefills[report].evidence.setdefault(label, []).append(" ".join(words.split()))
    return prefills
