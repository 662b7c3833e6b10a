"""The log of review tasks: what may be written to it, and the tasks that it adds up to."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from hilum.errors import InputError, counted, did_you_mean, some
from hilum.files.digests import digest
from hilum.review.replay import apply_entry
from hilum.review.tasks import Cells, Digests, Mode, Task
from hilum.workspace.log import Entry, LogTransaction, ReplayedLog
from hilum.workspace.names import check_name

RANDOM_SAMPLES = ("random", "evaluation")
CHANGED_SINCE_OPENED = (
    "Nothing was saved: someone has settled, reopened or read this case since you opened it, or it has changed. "
    "Check it again as it is now."
)
_LOGGED_FIELDS = ("sample", "mode", "labels", "columns", "cases", "readers", "compared", "is_fair")
_CHANGES_OF_A_CASE = ("read", "correct", "adjudicate", "reopen")


class TaskLog(ReplayedLog):
    """A method that takes a `version` refuses to write if the case no longer has it. With None, it does not check."""

    def _reset(self) -> None:
        self._tasks: dict[str, Task] = {}
        self._corrections: dict[tuple[str, str, str], dict[str, Entry]] = {}  # by task, reader, report; then sentence
        self._last_change: dict[tuple[str, str, str | None], int] = {}  # by task, report and reader, or None if final

    def _apply(self, entry: Entry) -> None:
        body = dict(entry.body)
        name = body.pop("task")
        if entry.action == "create":
            body.setdefault("is_fair", self._was_fair_in_format_1(body["mode"]))
            self._tasks[name] = Task(name=name, maker=entry.who, mode=Mode(body.pop("mode")), **body)
            return
        apply_entry(self._tasks[name], entry)
        if entry.action == "correct":
            self._corrections.setdefault((name, entry.who, body["report"]), {})[body["text"]] = entry
        if entry.action in _CHANGES_OF_A_CASE:
            reader = entry.who if entry.action in ("read", "correct") else None
            self._last_change[name, body["report"], reader] = entry.id

    def _was_fair_in_format_1(self, mode: str) -> bool:
        """The first release kept the cases of earlier tasks out of an evaluation."""
        chosen = [task for task in self._tasks.values() if not task.is_withdrawn and task.sample not in RANDOM_SAMPLES]
        return not any(task.shows_machine or task.mode == mode for task in chosen)

    def tasks(self, *, with_withdrawn: bool = False) -> list[Task]:
        self.catch_up()
        return [task for task in list(self._tasks.values()) if with_withdrawn or not task.is_withdrawn]

    def task(self, name: str) -> Task:
        tasks = {task.name: task for task in self.tasks()}
        if name in self._tasks and name not in tasks:
            raise InputError(f"The task {name} has been withdrawn.")
        if name not in tasks:
            raise InputError(f"There is no task '{name}'.{did_you_mean(name, tasks)} See `hilum tasks list`.")
        return tasks[name]

    def corrections(self) -> list[Entry]:
        """Each reader's latest correction of each sentence."""
        names = {task.name for task in self.tasks()}
        with self._lock:
            entries = [entry for by_sentence in self._corrections.values() for entry in by_sentence.values()]
        return [entry for entry in entries if entry.body["task"] in names]

    def corrections_of(self, task: Task, reader: str, report: str) -> list[Entry]:
        return list(self._corrections.get((task.name, reader, report), {}).values())

    def version(self, task: Task, report: str, reader: str, now: Digests) -> str:
        """Of a case as its reader has it. No colleague's answer changes it, so it tells a blind reader nothing."""
        last_change = self._last_change.get((task.name, report, reader), 0)
        return digest(task.name, report, reader, now.texts[report], *now.queries.values(), str(last_change))

    def check_version(self, task: Task, report: str, reader: str, now: Digests, version: str | None) -> None:
        if version is not None and version != self.version(task, report, reader, now):
            raise InputError(
                "Nothing was saved: this case was changed in another window, or its report or a label has changed. "
                "Check it again as it is now."
            )

    def final_version(self, task: Task, report: str, now: Digests) -> str:
        """Of a case as an adjudicator has it."""
        reads = [self.version(task, report, reader, now) for reader in task.readers_of(report)]
        return digest(*reads, str(self._last_change.get((task.name, report, None), 0)))

    def check_new_name(self, name: str) -> None:
        self.catch_up()
        check_name(name, "task", self._tasks)

    def create(self, who: str, task: Task) -> None:
        with self._writing() as log:
            check_name(task.name, "task", self._tasks)
            log.append(who, "create", task=task.name, **{name: getattr(task, name) for name in _LOGGED_FIELDS})

    # A reader's entries

    def read(self, who: str, task: Task, report: str, cells: Cells, now: Digests, version: str | None) -> None:
        with self._reading(who, task, report, now, version) as log:
            log.append(who, "read", **_answer_body(task, report, cells, now, labels=now.queries))

    def draft(self, who: str, task: Task, report: str, cells: Cells, now: Digests, version: str | None) -> None:
        with self._reading(who, task, report, now, version) as log:
            log.append(who, "draft", **_answer_body(task, report, cells, now, labels=cells))

    def correct(
        self, who: str, task: Task, report: str, sentence: dict[str, Any], cells: Cells, now: Digests, version: str
    ) -> None:
        """Log a corrected sentence with the cells that follow from it: as the answer, if the case has one already."""
        with self._reading(who, task, report, now, version) as log:
            action = "read" if task.has_read(who, report, now) else "draft"
            log.append(who, "correct", task=task.name, report=report, **sentence)
            log.append(who, action, **_answer_body(task, report, cells, now, labels=now.queries))

    def skip(self, who: str, task: Task, report: str) -> None:
        with self._writing() as log:
            _check_own_case(who, task, report)
            log.append(who, "skip", task=task.name, report=report)

    def finish(self, who: str, task: Task, now: Digests) -> None:
        with self._writing() as log:
            unseen = [report for report in task.waiting(who, now) if (who, report) not in task.skipped]
            if unseen:
                raise InputError(f"You have {counted(len(unseen), 'case')} still to read or skip.")
            log.append(who, "finish", task=task.name)

    @contextmanager
    def _reading(
        self, who: str, task: Task, report: str, now: Digests, version: str | None
    ) -> Iterator[LogTransaction]:
        with self._writing() as log:
            _check_own_case(who, task, report)
            self.check_version(task, report, who, now, version)
            if task.is_locked(who, report, now):
                raise InputError("You have finished this task, so your answers stand. Adjudicate to change a label.")
            yield log

    # An adjudicator's entries

    def decide(
        self, action: str, who: str, task: Task, report: str, cells: Cells, now: Digests, why: str, version: str | None
    ) -> None:
        """`action` is "adjudicate", "draft_final" or "reopen", and concerns the labels of these cells."""
        with self._writing() as log:
            check_may_adjudicate(who, task, now)
            if task.is_withdrawn or not task.is_answered(report, now):
                raise InputError("Not every reader has answered this case. It comes back when they have.")
            if version is not None and version != self.final_version(task, report, now):
                raise InputError(CHANGED_SINCE_OPENED)
            log.append(who, action, why, **_answer_body(task, report, cells, now, labels=cells))

    # A lead's entries

    def release(self, who: str, task: Task, reader: str) -> None:
        """Go on without a reader. Their answers stay in the log, and no longer count."""
        with self._writing() as log:
            _check_is_reader(task, reader)
            if any(task.readers_of(report) == [reader] for report in task.cases):
                raise InputError(f"Some cases would have no reader to make the reference. Replace {reader} instead.")
            log.append(who, "release", task=task.name, reader=reader)

    def replace(self, who: str, task: Task, reader: str, successor: str, now: Digests) -> int:
        """Give a reader's unread cases to another, and return their number. The answers given so far stand."""
        with self._writing() as log:
            _check_is_reader(task, reader)
            earlier = {name for name, _ in task.reads}
            earlier.update(answer.who for answers in task.adjudicated.values() for answer in answers)
            if successor in task.everyone or successor in earlier:
                raise InputError(f"{successor} has already had a part in the task {task.name}. Choose someone else.")
            unread = [report for report in task.cases_of(reader) if not task.has_read(reader, report, now)]
            if not unread:
                raise InputError(f"{reader} has read every case, so there is nothing to hand over.")
            log.append(who, "replace", task=task.name, reader=reader, successor=successor, cases=unread)
        return len(unread)

    def withdraw(self, who: str, task: Task) -> None:
        with self._writing() as log:
            log.append(who, "withdraw", task=task.name)


def check_may_adjudicate(who: str, task: Task, now: Digests) -> None:
    if task.is_blind(who, now) or who in task.compared:
        raise InputError("Only reviewers who have finished, and are not being compared, give final answers.")


def _check_own_case(who: str, task: Task, report: str) -> None:
    if task.is_withdrawn or report not in task.cases_of(who):
        raise InputError(f"That is not one of the cases of {who} in the task {task.name}.")


def _check_is_reader(task: Task, reader: str) -> None:
    if reader not in task.everyone:
        raise InputError(f"{reader} is not a reader of the task {task.name}. Name one of {some(task.everyone)}.")


def _answer_body(task: Task, report: str, cells: Cells, now: Digests, *, labels: Collection[str]) -> dict[str, Any]:
    wrong = [label for label, cell in cells.items() if label not in now.queries or cell not in (1, 0, -1, None)]
    if wrong:
        raise InputError(f"The answer for {some(wrong)} cannot be kept. Give the task's labels 1, 0, -1 or None.")
    return {
        "task": task.name,
        "report": report,
        "text": now.texts[report],
        "queries": {label: now.queries[label] for label in labels},
        "cells": {label: int(cell) for label, cell in cells.items() if cell is not None},
    }
