"""The log of review tasks: what may be written to it, and the tasks that it adds up to."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from hilum.errors import InputError, did_you_mean, some
from hilum.review.tasks import Answer, Cells, Digests, Mode, Task
from hilum.workspace.log import Entry, LogTransaction, ReplayedLog
from hilum.workspace.names import check_name

_LOGGED_FIELDS = ("sample", "mode", "labels", "columns", "cases", "readers", "compared")


class TaskLog(ReplayedLog):
    def _reset(self) -> None:
        self._tasks: dict[str, Task] = {}
        self._corrections: dict[tuple[str, str, str, str], Entry] = {}  # by task, reader, report and sentence

    def _apply(self, entry: Entry) -> None:
        body = dict(entry.body)
        name = body.pop("task")
        if entry.action == "create":
            self._tasks[name] = Task(name=name, mode=Mode(body.pop("mode")), **body)
            return
        task = self._tasks[name]
        match entry.action:
            case "read":
                task.reads[entry.who, body["report"]] = Answer(entry.id, entry.who, entry.why, **body)
            case "agree":
                task.agreed[body["report"]] = Answer(entry.id, entry.who, entry.why, **body)
            case "adjudicate":
                task.adjudicated.setdefault(body["report"], []).append(Answer(entry.id, entry.who, entry.why, **body))
            case "skip":
                task.skipped[entry.who, body["report"]] = entry.id
            case "correct":
                self._corrections[name, entry.who, body["report"], body["text"]] = entry
            case "finish":
                task.finished.add(entry.who)
            case "release":
                task.readers = [reader for reader in task.readers if reader != body["reader"]]
                task.compared = {reader: cases for reader, cases in task.compared.items() if reader != body["reader"]}
            case "withdraw":
                task.is_withdrawn = True

    def tasks(self) -> list[Task]:
        self.catch_up()
        return [task for task in self._tasks.values() if not task.is_withdrawn]

    def task(self, name: str) -> Task:
        tasks = {task.name: task for task in self.tasks()}
        if name not in tasks:
            raise InputError(f"There is no task '{name}'.{did_you_mean(name, tasks)} See `hilum tasks list`.")
        return tasks[name]

    def corrections(self) -> list[Entry]:
        """Each reader's latest correction of each sentence."""
        names = {task.name for task in self.tasks()}
        return [entry for entry in list(self._corrections.values()) if entry.body["task"] in names]

    def check_new_name(self, name: str) -> None:
        self.catch_up()
        check_name(name, "task", self._tasks)

    def create(self, who: str, task: Task) -> None:
        with self._writing() as log:
            check_name(task.name, "task", self._tasks)
            log.append(who, "create", task=task.name, **{name: getattr(task, name) for name in _LOGGED_FIELDS})

    def read(self, who: str, task: Task, report: str, cells: Cells, now: Digests) -> None:
        """Log a reader's answer and, if it was the last one missing, the cells on which all agree."""
        with self._writing_about(who, task, report) as log:
            if who in task.finished and task.read_by(who, report, now):
                raise InputError("You have finished this task, so your answers stand. Adjudicate to change a label.")
            log.append(who, "read", task=task.name, **_answer_body(report, cells, now, labels=now.queries))
            self.catch_up(log)
            if who in task.readers:
                _log_agreement(log, who, task, report, now)

    def skip(self, who: str, task: Task, report: str) -> None:
        with self._writing_about(who, task, report) as log:
            log.append(who, "skip", task=task.name, report=report)

    def correct(self, who: str, task: Task, report: str, sentence: dict[str, Any]) -> None:
        with self._writing_about(who, task, report) as log:
            log.append(who, "correct", task=task.name, report=report, **sentence)

    def finish(self, who: str, task: Task, now: Digests) -> None:
        with self._writing() as log:
            unseen = [report for report in task.waiting(who, now) if (who, report) not in task.skipped]
            if unseen:
                raise InputError(f"You have {len(unseen):,} cases still to read or skip.")
            log.append(who, "finish", task=task.name)

    def adjudicate(self, who: str, task: Task, report: str, cells: Cells, now: Digests, why: str = "") -> None:
        with self._writing() as log:
            if task.is_blind(who, now) or who in task.compared:
                raise InputError("Only reviewers who have finished, and are not being compared, give final answers.")
            if not task.answers(report, now):
                raise InputError("Not every reader has answered this case. It comes back when they have.")
            log.append(who, "adjudicate", why, task=task.name, **_answer_body(report, cells, now, labels=cells))

    def release(self, who: str, task: Task, reader: str, now: Digests) -> None:
        """Go on without a reader. Their answers stay in the log, and no longer count."""
        with self._writing() as log:
            if reader not in task.everyone or task.readers == [reader]:
                raise InputError(f"Name one of {some(task.everyone)}, and leave one reader to make the reference.")
            log.append(who, "release", task=task.name, reader=reader)
            self.catch_up(log)
            for report in task.cases:
                _log_agreement(log, who, task, report, now)

    def withdraw(self, who: str, task: Task) -> None:
        with self._writing() as log:
            log.append(who, "withdraw", task=task.name)

    @contextmanager
    def _writing_about(self, who: str, task: Task, report: str) -> Iterator[LogTransaction]:
        with self._writing() as log:
            if task.is_withdrawn or report not in task.cases_of(who):
                raise InputError(f"Report {report} is not one of the cases of {who} in the task {task.name}.")
            yield log


def _log_agreement(log: LogTransaction, who: str, task: Task, report: str, now: Digests) -> None:
    answers = task.answers(report, now)
    if answers:
        disputed = task.disagreements(report, now)
        unanimous = {label: cell for label, cell in answers[task.readers[0]].items() if label not in disputed}
        log.append(who, "agree", task=task.name, **_answer_body(report, unanimous, now, labels=unanimous))


def _answer_body(report: str, cells: Cells, now: Digests, *, labels: Collection[str]) -> dict[str, Any]:
    wrong = [label for label, cell in cells.items() if label not in now.queries or cell not in (1, 0, -1, None)]
    if wrong:
        raise InputError(f"The answer for {some(wrong)} cannot be kept. Give the task's labels 1, 0, -1 or None.")
    return {
        "report": report,
        "text": now.texts[report],
        "queries": {label: now.queries[label] for label in labels},
        "cells": {label: int(cell) for label, cell in cells.items() if cell is not None},
    }
