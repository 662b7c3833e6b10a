"""Which reports a review task is given."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, did_you_mean
from hilum.labeling import LabelSet
from hilum.labeling.tables import patients_of
from hilum.review.cell_corrections import corrections_in_force
from hilum.review.overrides import with_settled_answers
from hilum.review.task_log import RANDOM_SAMPLES, TaskLog
from hilum.review.tasks import Mode, Task
from hilum.workspace import Storage
from hilum.workspace.batches import Batch
from hilum.workspace.splits import is_trained_on

SAMPLES = {
    "random": "A random sample",
    "rare": "A sample that covers the rare labels",
    "doubtful": "The reports that the model is least sure of",
    "disagree": "Reports on which the two extractors disagree",
    "query": "The result of a Cypher query",
    "suspect": "Labels that a classifier contradicts most",
    "evaluation": "An evaluation: a random sample, read with nothing filled in",
}
_REPORTS_A_TRY = 2_000


def evaluation_cases(log: TaskLog) -> set[str]:
    return {report for task in log.tasks() if task.is_evaluation for report in task.cases}


def evaluation_patients(log: TaskLog, reports: pd.DataFrame) -> set[str]:
    return set(patients_of(reports)[reports["report_id"].isin(evaluation_cases(log))]) - {""}


def spoilt_for(log: TaskLog, readers: Sequence[str], mode: Mode) -> Iterator[tuple[Task, set[str]]]:
    """The cases that these readers have in the other mode, by task. Nobody reads an image knowing its report."""
    for task in log.tasks(with_withdrawn=True):
        if task.mode is mode:
            continue
        reports: set[str] = set()
        for reader in readers:
            if mode is Mode.IMAGE:
                reports.update(report for who, report in [*task.reads, *task.skipped] if who == reader)
            if not task.is_withdrawn and reader not in task.finished:
                reports.update(task.cases_of(reader))
        yield task, reports


class Sampler:
    def __init__(self, storage: Storage, log: TaskLog, label_set: LabelSet, mode: Mode, readers: Sequence[str]) -> None:
        self.is_fair = True  # after a draw: no task that chose its cases kept any report out of it
        self._readers = readers
        self._storage = storage
        self._log = log
        self._label_set = label_set
        self._mode = mode

    def draw(
        self, sample: str, size: int, *, query: str | Path | None, suspects: list[str] | None, seed: int
    ) -> list[str]:
        """`suspects` are the reports that a classifier contradicts, the worst first."""
        if sample not in SAMPLES:
            raise InputError(f"Unknown sample '{sample}'.{did_you_mean(sample, SAMPLES)} Choose {', '.join(SAMPLES)}.")
        if (sample == "query") != (query is not None) or (sample == "suspect") != (suspects is not None):
            raise InputError(
                "A query goes with the sample 'query', and a classifier with 'suspect'. Each needs its own."
            )
        pool = self._pool(sample)
        shuffled = sorted(pool["report_id"])
        salt = sample if self._mode is Mode.REPORT else f"{sample} {self._mode}"  # or both would begin with the same
        random.Random(f"{salt} {seed}").shuffle(shuffled)

        candidates: Iterable[str] = shuffled
        if sample == "rare":
            candidates = self._one_of_each_label(shuffled)
        elif sample == "doubtful":
            candidates = self._least_sure(set(shuffled))
        elif sample == "disagree":
            candidates = self._where_extractors_differ(pool.set_index("report_id").loc[shuffled])
        elif query is not None:
            candidates = _among(shuffled, self._storage.cohort(query))
        elif suspects is not None:
            candidates = _among(suspects, set(shuffled))
        cases = list(islice(candidates, size))
        if not cases:
            raise InputError(
                f"No report fits this sample, of the {len(pool):,} that no other task has taken. Try another."
            )
        return cases

    def _pool(self, sample: str) -> pd.DataFrame:
        reports = self._storage.reports()
        if self._mode is Mode.IMAGE:
            reports = reports[reports["report_id"].isin(self._storage.images()["report_id"])]
            if reports.empty:
                raise InputError("No report has an image yet. Link some with `hilum add --images FOLDER`.")
        else:
            reports = reports[reports["text"].str.strip() != ""]
        if sample == "evaluation":
            reports = reports[~is_trained_on(self._storage.folder, patients_of(reports))]
        for task, taken in [*self._repeats(sample), *spoilt_for(self._log, self._readers, self._mode)]:
            is_taken = reports["report_id"].isin(taken)
            if is_taken.any() and task.sample not in RANDOM_SAMPLES:
                self.is_fair = False
            reports = reports[~is_taken]
        return reports

    def _repeats(self, sample: str) -> Iterator[tuple[Task, set[str]]]:
        """The cases of this mode that are not drawn again, by task.

        An evaluation may draw those of ordinary tasks, since without them it would lack the rare and the difficult.
        """
        for task in self._log.tasks():
            if task.mode is self._mode and (task.is_evaluation or sample not in ("query", "evaluation")):
                yield task, set(task.cases)

    def _one_of_each_label(self, report_ids: list[str]) -> Iterable[str]:
        """A positive report of each label in turn, the rarest label first."""
        machine = self._storage.machine_labeling(self._label_set)
        corrections = corrections_in_force(self._storage.decision_log.entries())
        labeling = with_settled_answers(machine, self._label_set, self._log, corrections)
        is_positive = labeling.labels.set_index("report_id").loc[report_ids].isin([1, -1])
        by_label = sorted((is_positive.index[column].tolist() for _, column in is_positive.items()), key=len)
        return dict.fromkeys(report for turn in zip_longest(*by_label) for report in turn if report)

    def _least_sure(self, report_ids: set[str]) -> Iterable[str]:
        """For each of the most doubtful sentences, one report that holds it."""
        margins: dict[str, tuple[float, str]] = {}
        with self._storage.folder.locked() as state:
            if state.extractor != "bert":
                raise InputError("The lexicon extractor has no measure of doubt. Use the sample 'disagree'.")
            for batch_id in state.batches:
                batch = Batch.load(self._storage.folder, batch_id, report_ids)
                for report, sentences in batch.sentences.items():
                    for sentence in sentences:
                        margins[sentence.text] = (batch.extractions[sentence.text].margin, report)
        return dict.fromkeys(report for _, report in sorted(margins.values()))

    def _where_extractors_differ(self, reports: pd.DataFrame) -> Iterator[str]:
        """On what is present or uncertain. The other extractor reads only as many reports as it takes."""
        stored = self._storage.machine_labeling(self._label_set).labels.set_index("report_id").fillna(0)
        other_labeler = self._storage.labeler("lexicon" if self._storage.folder.state().extractor == "bert" else "bert")
        for first in range(0, len(reports), _REPORTS_A_TRY):
            part = reports.iloc[first : first + _REPORTS_A_TRY].reset_index()
            part["sections"] = [()] * len(part)
            other = other_labeler.label(part, self._label_set).labels.set_index("report_id").fillna(0)
            yield from other.index[(other != stored.loc[other.index]).any(axis=1)]


def _among(ordered: list[str], allowed: set[str]) -> list[str]:
    return [report for report in dict.fromkeys(ordered) if report in allowed]
