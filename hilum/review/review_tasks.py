"""`Workspace.review`: make review tasks, open them, and audit them."""

import getpass
import logging
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, some
from hilum.kg import Reach
from hilum.labeling import DEFAULT_SET, Labeling, LabelSet
from hilum.labeling.checking import check_labels
from hilum.progress import Progress, no_progress
from hilum.review.audit import Audit, audit
from hilum.review.cell_corrections import CellCorrection, corrections_in_force
from hilum.review.form import LabelForm
from hilum.review.overrides import with_settled_answers, without_contradicted_normals
from hilum.review.sampling import Sampler, spoilt_for
from hilum.review.session import ReviewSession
from hilum.review.task_log import TaskLog
from hilum.review.tasks import Mode, Task
from hilum.workspace import Storage
from hilum.workspace.images import IMAGE_TABLE
from hilum.workspace.pseudonyms import real_report_ids

MAX_CASES = 20_000


class ReviewTasks:
    def __init__(self, storage: Storage, suspects_of: Callable[[Path], list[str]]) -> None:
        """`suspects_of` gives the reports that a classifier contradicts most."""
        self.storage = storage
        self.log = TaskLog(storage.task_log)
        self._suspects_of = suspects_of
        self._sessions: dict[str, tuple[Hashable, ReviewSession]] = {}

    def create(
        self,
        name: str,
        *,
        readers: Sequence[str],
        sample: str | None = None,
        size: int = 100,
        labels: str = DEFAULT_SET,
        mode: str = "report",
        compared: Sequence[str] = (),
        share: bool = False,
        query: str | Path | None = None,
        model: str | Path | None = None,
        seed: int = 0,
        who: str | None = None,
    ) -> Task:
        """Make a task, which its readers then find in the app.

        Args:
            name: A new one, of letters and digits.
            readers: The reviewers who make the reference. Each reads every case.
            sample: "random", "rare", "doubtful", "disagree" or "evaluation", unless there is a `query` or a `model`.
            size: The most cases.
            labels: The name of a label set. Its numeric labels, and those that look past a report, are left out.
            mode: "report" or "image": what the readers see.
            compared: Reviewers who are compared with the reference.
            share: Those compared share out the cases, and do not each read all.
            query: Cypher, or a file of it, that returns the reports to draw from.
            model: A classifier's folder. The cases are those whose labels it contradicts most.
            seed: The same seed draws the same cases.
            who: Whom the log names as the task's maker; by default, this process's user.

        Returns:
            The task, with its `cases`.

        Example::

            hilum.Workspace("site").review.create("check", readers=["Ana", "Ben"], sample="rare", size=50)
        """
        self.log.check_new_name(name)
        if mode not in list(Mode) or not 0 < size <= MAX_CASES:
            raise InputError(f"A task has the mode report or image, and from 1 to {MAX_CASES:,} cases.")
        self._check_readers(readers, compared)
        label_set = self._answerable_labels(self._named_set(labels))
        sample = sample or _implied_sample(query, model)
        suspects = real_report_ids(self.storage, self._suspects_of(Path(model))) if model else None
        sampler = Sampler(self.storage, self.log, label_set, Mode(mode), [*readers, *compared])
        cases = sampler.draw(sample, size, query=query, suspects=suspects, seed=seed)
        task = Task(
            name=name,
            sample=sample,
            mode=Mode(mode),
            labels=labels,
            columns=label_set.columns,
            cases=cases,
            readers=list(readers),
            compared={reader: cases[turn :: len(compared)] if share else cases for turn, reader in enumerate(compared)},
            is_fair=sampler.is_fair,
        )
        self.log.create(who or getpass.getuser(), task)
        return self.log.task(name)

    def open(self, name: str) -> ReviewSession:
        """The task, with its cases to read and to adjudicate."""
        labels = self.log.task(name).labels
        if labels not in self.storage.label_set_names():
            raise InputError(f"The label set {labels} is gone. Put it back, or run: hilum tasks withdraw '{name}'")
        label_set = self.storage.label_set(labels)
        version = (self.storage.version(), label_set, self.storage.folder.table_version(IMAGE_TABLE))
        if name not in self._sessions or self._sessions[name][0] != version:
            self._sessions[name] = (version, ReviewSession(self.storage, self.log, name, label_set))
        return self._sessions[name][1]

    def labeling(self, label_set: LabelSet, on_progress: Progress = no_progress) -> Labeling:
        """Every report's cells, with the settled answers in place of the machine's."""
        return self.with_answers(self.storage.machine_labeling(label_set, on_progress), label_set)

    def with_answers(
        self, machine: Labeling, label_set: LabelSet, corrections: Sequence[CellCorrection] | None = None
    ) -> Labeling:
        """The same, from the machine's cells. A preview gives other `corrections` than those in force."""
        if corrections is None:
            corrections = corrections_in_force(self.storage.decision_log.entries())
        labeling = with_settled_answers(machine, label_set, self.log, corrections)
        if labeling.reviewed.empty:
            return labeling
        return without_contradicted_normals(labeling, LabelForm(label_set, self.storage.ontology))

    def blind_in(self, reviewer: str) -> list[str]:
        """The tasks in which this reviewer must not yet see colleagues' answers, or hilum's own labels."""
        own = [task for task in self.log.tasks() if reviewer in task.everyone]
        blinded = [task for task in own if len(task.everyone) > 1 or not task.shows_machine]
        return [task.name for task in blinded if task.is_blind(reviewer, self.open(task.name).digests)]

    def hidden_from(self, reviewer: str) -> frozenset[str]:
        """The cases of those tasks, which no other page may show this reviewer."""
        return frozenset(report for name in self.blind_in(reviewer) for report in self.log.task(name).cases)

    def progress(self, viewer: str | None = None) -> pd.DataFrame:
        """A row a task: how many of its cases are read, disputed and settled.

        Args:
            viewer: A reviewer. Where they still read blind, the last two are left empty: they tell who matched whom.
        """
        rows = []
        for task in self.log.tasks():
            now = self.open(task.name).digests
            read = []
            for reader in task.everyone:
                total = len(task.cases_of(reader))
                read.append(f"{reader} {total - len(task.waiting(reader, now))}/{total}")
            outcomes: tuple[int | None, int | None] = (None, None)
            if not viewer or not task.is_blind(viewer, now):
                outcomes = (len(task.disputed(now)), sum(task.is_settled(report, now) for report in task.cases))
            described = (task.name, task.sample, str(task.mode), task.labels, len(task.cases))
            rows.append((*described, ", ".join(read), *outcomes))
        table = pd.DataFrame(rows, columns=["task", "sample", "mode", "labels", "cases", "read", "disputed", "settled"])
        return table.astype({"disputed": "Int64", "settled": "Int64"})

    def audit(self, name: str, *, uncertain: str = "positive", seed: int = 0) -> Audit:
        """The readers' agreement, and the labeler's accuracy against what they settled.

        Args:
            name: The task's.
            uncertain: How -1 counts: "positive", "negative" or "ignore".
            seed: Of the bootstrap intervals.
        """
        return audit(self.open(name), self.log.tasks(), uncertain, seed)

    def release(self, name: str, reader: str, *, who: str | None = None) -> None:
        """Let a task go on without one of its readers."""
        self.log.release(who or getpass.getuser(), self.log.task(name), reader)

    def replace(self, name: str, reader: str, successor: str, *, who: str | None = None) -> int:
        """Give a reader's unread cases to another reviewer, and return their number. The answers so far stand."""
        self.storage.reviewers.check([successor])
        task = self.log.task(name)
        now = self.open(name).digests
        unread = set(task.waiting(reader, now))
        for other, reports in spoilt_for(self.log, [successor], task.mode):
            if reports & unread:
                raise InputError(
                    f"{successor} also has some of these cases in the task {other.name}, and would read their images "
                    "knowing their reports. Choose someone else."
                )
        return self.log.replace(who or getpass.getuser(), task, reader, successor, now)

    def withdraw(self, name: str, *, who: str | None = None) -> None:
        """The task's answers stay in the log, and no longer count."""
        self.log.withdraw(who or getpass.getuser(), self.log.task(name))

    def _check_readers(self, readers: Sequence[str], compared: Sequence[str]) -> None:
        everyone = [*readers, *compared]
        if not readers or len(set(everyone)) < len(everyone):
            raise InputError("Name at least one reader to make the reference, and name nobody twice.")
        self.storage.reviewers.check(everyone)

    def _named_set(self, labels: str) -> LabelSet:
        names = self.storage.label_set_names()
        if labels not in names:
            raise InputError(
                f"A task needs one of the sets {some(names, 9)}. Put your own in {self.storage.folder.labels}."
            )
        return self.storage.label_set(labels)

    def _answerable_labels(self, label_set: LabelSet) -> LabelSet:
        """A reader sees one report, and answers 1, 0 or -1."""
        own_labels = check_labels(label_set, self.storage.ontology, self.storage.reports())
        left_out = [own.label.column for own in own_labels if own.reach is not Reach.REPORT]
        left_out += [label.column for label in label_set.labels if label.is_numeric and label.column not in left_out]
        reason = "A task cannot ask for a number, or for a label that looks past its own report"
        if len(left_out) == len(label_set.labels):
            raise InputError(f"{reason}, and the set {label_set.name} has no other label. Choose another set.")
        if left_out:
            logging.getLogger("hilum").warning("%s, so it leaves out %s.", reason, some(left_out))
        return label_set.with_labels(label for label in label_set.labels if label.column not in left_out)


def _implied_sample(query: str | Path | None, model: str | Path | None) -> str:
    if query:
        return "query"
    return "suspect" if model else "random"
