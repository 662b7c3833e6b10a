"""The log of review tasks: what may be written to it, and the tasks that it adds up to."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from hilum.errors import InputError, did_you_mean, some
from hilum.review.consensus import MAX_COMMENT_CHARACTERS
from hilum.review.log import DecisionLog, Entry, Follower, Pen
from hilum.review.tasks import Answer, Basis, Cells, Mode, Task


class Board(Follower):
    def __init__(self, log: DecisionLog) -> None:
        super().__init__(log)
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
                task.readers = [own for own in task.readers if own != body["reader"]]
                task.compared = {own: cases for own, cases in task.compared.items() if own != body["reader"]}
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
        live = {task.name for task in self.tasks()}
        return [entry for (name, *_), entry in list(self._corrections.items()) if name in live]

    def check_name(self, name: str) -> None:
        if not re.fullmatch(r"\w[\w .-]{0,59}", name) or name in self._tasks:
            raise InputError(f"'{name}' is taken, or is no name for a task. Give a new one, of letters and digits.")

    def create(self, who: str, task: Task) -> None:
        with self._writing() as pen:
            self.check_name(task.name)
            fields = ("sample", "mode", "labels", "columns", "cases", "readers", "compared")
            pen.append(who, "create", task=task.name, **{name: getattr(task, name) for name in fields})

    def read(self, who: str, task: Task, report: str, cells: Cells, basis: Basis) -> None:
        """Log a reader's answer and, if it was the last one missing, the cells on which all agree."""
        with self._reading(who, task, report) as pen:
            if who in task.finished and task.read_by(who, report, basis):
                raise InputError("You have finished this task, so your answers stand. Adjudicate to change a label.")
            pen.append(who, "read", task=task.name, **_answer(report, cells, basis, basis.queries))
            self._follow(pen)
            if who in task.readers:
                _log_agreement(pen, who, task, report, basis)

    def skip(self, who: str, task: Task, report: str) -> None:
        with self._reading(who, task, report) as pen:
            pen.append(who, "skip", task=task.name, report=report)

    def correct(self, who: str, task: Task, report: str, sentence: dict[str, Any]) -> None:
        with self._reading(who, task, report) as pen:
            pen.append(who, "correct", task=task.name, report=report, **sentence)

    def finish(self, who: str, task: Task, basis: Basis) -> None:
        with self._writing() as pen:
            if unseen := [own for own in task.waiting(who, basis) if (who, own) not in task.skipped]:
                raise InputError(f"You have {len(unseen):,} cases still to read or skip.")
            pen.append(who, "finish", task=task.name)

    def adjudicate(self, who: str, task: Task, report: str, cells: Cells, basis: Basis, why: str = "") -> None:
        with self._writing() as pen:
            if task.is_blind(who, basis) or who in task.compared:
                raise InputError("Only reviewers who have finished, and are not being compared, give final answers.")
            if not task.answers(report, basis):
                raise InputError("Not every reader has answered this case. It comes back when they have.")
            if len(why) > MAX_COMMENT_CHARACTERS:
                raise InputError(f"The comment is longer than {MAX_COMMENT_CHARACTERS:,} characters. Shorten it.")
            pen.append(who, "adjudicate", why, task=task.name, **_answer(report, cells, basis, cells))

    def release(self, who: str, task: Task, reader: str, basis: Basis) -> None:
        """Go on without a reader. Their answers stay in the log, and no longer count."""
        with self._writing() as pen:
            if reader not in task.everyone or task.readers == [reader]:
                raise InputError(f"Name one of {some(task.everyone)}, and leave one reader to make the reference.")
            pen.append(who, "release", task=task.name, reader=reader)
            self._follow(pen)
            for report in task.cases:
                _log_agreement(pen, who, task, report, basis)

    def withdraw(self, who: str, task: Task) -> None:
        with self._writing() as pen:
            pen.append(who, "withdraw", task=task.name)

    @contextmanager
    def _reading(self, who: str, task: Task, report: str) -> Iterator[Pen]:
        with self._writing() as pen:
            if task.is_withdrawn or report not in task.cases_of(who):
                raise InputError(f"Report {report} is not one of the cases of {who} in the task {task.name}.")
            yield pen

    def _reset(self) -> None:
        self._tasks, self._corrections = {}, {}


def share_out(cases: Sequence[str], readers: Sequence[str], *, each_once: bool) -> dict[str, list[str]]:
    return {own: list(cases[n :: len(readers)] if each_once else cases) for n, own in enumerate(readers)}


def _log_agreement(pen: Pen, who: str, task: Task, report: str, basis: Basis) -> None:
    if answers := task.answers(report, basis):
        unanimous = basis.queries.keys() - task.disagreements(report, basis)
        cells = {label: cell for label, cell in answers[task.readers[0]].items() if label in unanimous}
        pen.append(who, "agree", task=task.name, **_answer(report, cells, basis, cells))


def _answer(report: str, cells: Cells, basis: Basis, labels: Collection[str]) -> dict[str, Any]:
    if wrong := [label for label, cell in cells.items() if label not in basis.queries or cell not in (1, 0, -1, None)]:
        raise InputError(f"The answer for {some(wrong)} cannot be kept. Give the task's labels 1, 0, -1 or None.")
    return {
        "report": report,
        "text": basis.texts[report],
        "queries": {label: basis.queries[label] for label in labels},
        "cells": {label: int(cell) for label, cell in cells.items() if cell is not None},
    }
