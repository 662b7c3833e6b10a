"""An open review task: its cases as a reader sees them, and their answers."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from hilum.errors import InputError, some
from hilum.extraction import Extraction
from hilum.extraction.formats.corrections import as_record, from_record
from hilum.files.digests import digest
from hilum.labeling import Labeling, LabelSet
from hilum.labeling.subjects import subject_keys
from hilum.labeling.tables import patients_of
from hilum.reports.parsing import Role, Sentence, Status
from hilum.review.cell_corrections import corrections_in_force
from hilum.review.form import LabelForm
from hilum.review.task_log import CHANGED_SINCE_OPENED, TaskLog
from hilum.review.tasks import Cells, Digests, Mode, Task
from hilum.review.verdicts import Verdict, denied_by_machine, verdicts_on
from hilum.workspace import Storage
from hilum.workspace.batches import PARSED, Batch
from hilum.workspace.images import images_of
from hilum.workspace.relabeling import Relabeler

_NOT_CORRECTABLE = "Only the sentences of a report that is shown with its findings can be corrected."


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
            return Case(report=report, text=None, images=self.images(report), prefill=None)
        prefill = self._prefill(report, self._corrections(report, reader)) if task.shows_machine else None
        return Case(report=report, text=str(self._reports.at[report, "text"]), images=[], prefill=prefill)

    def images(self, report: str) -> list[tuple[str, str]]:
        """Their paths and views. A task that reads reports shows none."""
        return images_of(self._images, report) if self.task.mode is Mode.IMAGE else []

    def sentence(self, report: str, reader: str, position: int, *, version: str) -> Extraction:
        """One of the sentences that the reader was shown with its findings."""
        self._log.check_version(self.task, report, reader, self.digests, version)
        prefill = self.case(report, reader).prefill
        if not prefill or position not in range(len(prefill.sentences)):
            raise InputError(_NOT_CORRECTABLE)
        return prefill.sentences[position][1]

    def version(self, report: str, reader: str) -> str:
        """What a reader's page passes back with a save, so that it is refused if the case has changed meanwhile."""
        return self._log.version(self.task, report, reader, self.digests)

    def starting_cells(self, case: Case, reader: str) -> Cells:
        """The reader's draft over their earlier answer, as far as those still hold, over the machine's if shown."""
        task = self.task
        cells = dict(case.prefill.cells) if case.prefill else {}
        answers = [task.reads.get((reader, case.report))]
        if not task.is_locked(reader, case.report, self.digests):
            answers.append(task.drafts.get((reader, case.report)))
        for answer in filter(None, answers):
            cells |= answer.valid_cells(self.digests)
        return cells

    def answer(self, reader: str, report: str, cells: Cells, *, version: str | None = None) -> None:
        """Labels that are left out are not mentioned or, on an image, absent."""
        self._check(cells)
        self._log.read(reader, self.task, report, cells, self.digests, version)

    def keep_draft(self, reader: str, report: str, cells: Cells, *, version: str | None = None) -> None:
        """It counts for nothing, and is there when the reader comes back to the case."""
        self._log.draft(reader, self.task, report, cells, self.digests, version)

    def correct(self, reader: str, report: str, sentence: Extraction, *, version: str | None = None) -> None:
        """The cells that it changes go into the reader's draft or, if the case is answered, into the answer."""
        case = self.case(report, reader) if report in self.digests.texts else None
        if not case or not case.prefill or all(shown.text != sentence.text for shown, _ in case.prefill.sentences):
            raise InputError(_NOT_CORRECTABLE)
        version = version or self.version(report, reader)
        before = case.prefill.cells
        after = self._prefill(report, (*self._corrections(report, reader), sentence)).cells
        changes = {label: after[label] for label in self.form.finding_columns if after[label] != before[label]}
        cells = self.form.changed(self.starting_cells(case, reader), changes)
        self._check(cells)
        self._log.correct(reader, self.task, report, as_record(sentence), cells, self.digests, version)

    def skip(self, reader: str, report: str) -> None:
        self._log.skip(reader, self.task, report)

    def finish(self, reader: str) -> None:
        self._log.finish(reader, self.task, self.digests)

    def verdicts(self, report: str) -> dict[str, Verdict]:
        """By label, the answer that holds, which may be another task's or a correction."""
        mode = self.task.mode
        tasks = [task for task in self._log.tasks() if task.mode is mode and report in task.agreed]
        if mode is Mode.IMAGE:
            return verdicts_on(report, tasks, (), self.digests, ())
        corrections = corrections_in_force(self._storage.decision_log.entries())
        own_corrections = [correction for correction in corrections if report in correction.reports]
        is_evaluated = any(task.is_evaluation for task in tasks)
        denied = denied_by_machine(self.machine, [report]).get(report, ()) if is_evaluated else ()
        return verdicts_on(report, tasks, own_corrections, self.digests, denied)

    def settled(self, report: str) -> Cells:
        """The cells that have a final answer in this task, with the values that an export has for them."""
        task = self.task
        settled = task.settled(report, self.digests)
        cells = {label: verdict.cell for label, verdict in self.verdicts(report).items()}
        return {label: cell for label, cell in self.form.consistent(cells, task.mode).items() if label in settled}

    def final_version(self, report: str) -> str:
        """As `version`, for an adjudicator's page."""
        return self._with_verdicts(self._log.final_version(self.task, report, self.digests), report)

    def starting_final(self, report: str, who: str) -> tuple[Cells, str]:
        """An adjudicator's draft over what is settled, over the readers' majorities; and the draft's reason."""
        task = self.task
        cells = task.majorities(report, self.digests) | self.settled(report)
        draft = task.final_drafts.get(report, {}).get(who)
        return (cells | draft.valid_cells(self.digests), draft.why) if draft else (cells, "")

    def adjudicate(self, who: str, report: str, cells: Cells, why: str = "", *, version: str | None = None) -> None:
        """Give the final answer for these labels, whether or not they are settled already."""
        self._storage.reviewers.check([who])
        self._check(self.settled(report) | cells)
        self._decide("adjudicate", who, report, cells, why, version)

    def settle(self, who: str, report: str, shown: Cells, why: str, *, version: str) -> None:
        """Adjudicate a case as a page shows it: every label that is open, and any that was changed."""
        missing = [label.name for column, label in self.form.labels.items() if column not in shown]
        if missing:
            raise InputError(f"Give a final answer for {some(missing)}.")
        own = self.task.settled(report, self.digests)
        settled = {label: verdict.cell for label, verdict in self.verdicts(report).items() if label in own}
        final = _differing(shown, settled)
        kept_denials = [label for label, cell in settled.items() if cell == 0 and own[label] is None]
        cleared = [self.form.labels[label].name for label in kept_denials if shown[label] is None]
        if cleared and self.task.is_evaluation:
            raise InputError(
                f"An evaluation takes no denial away. Leave {some(cleared)} absent, or correct it on Reports."
            )
        self.adjudicate(who, report, final, why, version=version)

    def keep_final_draft(self, who: str, report: str, cells: Cells, why: str, *, version: str | None = None) -> None:
        """Without the cells that are as they were settled, which must follow any later correction."""
        self._decide("draft_final", who, report, _differing(cells, self.settled(report)), why, version)

    def reopen(
        self, who: str, report: str, labels: Iterable[str], why: str = "", *, version: str | None = None
    ) -> None:
        """Unsettle these labels, unanimous or not. They stop counting, and wait for a final answer."""
        self._storage.reviewers.check([who])
        cells: Cells = dict.fromkeys(labels)
        if self.form.normal and not self.form.abnormal.isdisjoint(cells):  # which may depend on the new answer
            cells[self.form.normal.column] = None
        self._decide("reopen", who, report, cells, why, version)

    def _decide(self, action: str, who: str, report: str, cells: Cells, why: str, version: str | None) -> None:
        """The log checks the task's own part of the version again, as it writes."""
        version_in_task = None
        if version is not None:
            version_in_task = self._log.final_version(self.task, report, self.digests)
            if version != self._with_verdicts(version_in_task, report):
                raise InputError(CHANGED_SINCE_OPENED)
        self._log.decide(action, who, self.task, report, cells, self.digests, why, version_in_task)

    def _with_verdicts(self, version_in_task: str, report: str) -> str:
        cells = [f"{label} {verdict.cell}" for label, verdict in self.verdicts(report).items()]
        return digest(version_in_task, *sorted(cells))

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

    def _corrections(self, report: str, reader: str) -> tuple[Extraction, ...]:
        """This reader's, and nobody else's."""
        return tuple(from_record(entry.body) for entry in self._log.corrections_of(self.task, reader, report))

    def _prefill(self, report: str, corrections: tuple[Extraction, ...]) -> Prefill:
        by_text = {sentence.text: sentence for sentence in corrections}
        key = (report, tuple(by_text.values()))
        with self._lock:
            if not corrections:
                return self._prefills[report]
            if key not in self._corrected:
                batch = replace(
                    self.batch,
                    reports=self.batch.reports[self.batch.reports["report_id"] == report],
                    extractions=self.batch.extractions | by_text,
                )
                self._corrected[key] = _prefills_of(batch, self.label(batch))[report]
            return self._corrected[key]


def _differing(cells: Cells, settled: Cells) -> Cells:
    return {label: cell for label, cell in cells.items() if label not in settled or cell != settled[label]}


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
