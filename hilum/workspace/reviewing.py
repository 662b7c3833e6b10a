"""`Workspace.review`: make review tasks, and open them."""

import getpass
from collections.abc import Hashable, Sequence
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, some
from hilum.labeling import DEFAULT_SET
from hilum.review import Mode, Task
from hilum.review.board import share_out
from hilum.workspace.auditing import Audit, audit
from hilum.workspace.desk import Desk
from hilum.workspace.sampling import draw_sample
from hilum.workspace.workspace import Workspace

MAX_CASES = 20_000


class Reviewing:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._board = workspace, workspace.board
        self._desks: dict[str, tuple[Hashable, Desk]] = {}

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
        """`readers` make the reference. Those `compared` with it read every case, or `share` them out."""
        workspace = self._workspace
        self._board.catch_up()
        self._board.check_name(name)
        if mode not in list(Mode) or not 0 < size <= MAX_CASES:
            raise InputError(f"A task has the mode report or image, and from 1 to {MAX_CASES:,} cases.")
        everyone = [*readers, *compared]
        if not readers or len(set(everyone)) < len(everyone):
            raise InputError("Name at least one reader to make the reference, and name nobody twice.")
        workspace.reviewers.check(everyone)
        if labels not in (names := workspace.label_set_names()):
            raise InputError(
                f"A task needs one of the sets {some(names, 9)}. Put your own in {workspace.folder.labels}."
            )
        label_set = workspace.label_set(labels)
        sample = sample or ("query" if query else "suspect" if model else "random")
        options = {"query": query, "model": Path(model) if model else None, "seed": seed}
        cases = draw_sample(workspace, sample, size, Mode(mode), label_set, **options)  # type: ignore[arg-type]
        task = Task(
            name=name,
            sample=sample,
            mode=Mode(mode),
            labels=labels,
            columns=[label.column for label in label_set.labels],
            cases=cases,
            readers=list(readers),
            compared=share_out(cases, compared, each_once=share),
        )
        self._board.create(who or getpass.getuser(), task)
        return self._board.task(name)

    def open(self, name: str) -> Desk:
        workspace = self._workspace
        if (labels := self._board.task(name).labels) not in workspace.label_set_names():
            raise InputError(f"The label set {labels} is gone. Put it back, or run: hilum tasks withdraw '{name}'")
        label_set = workspace.label_set(labels)
        version = (
            workspace.knowledge.key,
            label_set,
            workspace.folder.stamp("images"),
            *workspace.folder.state().batches,
        )
        if name not in self._desks or self._desks[name][0] != version:
            self._desks[name] = version, Desk(workspace, name, label_set)
        return self._desks[name][1]

    def blind_in(self, reviewer: str) -> list[str]:
        """The tasks in which there are colleagues' answers that this reviewer must not yet see."""
        shared = (task for task in self._board.tasks() if reviewer in task.everyone and len(task.everyone) > 1)
        return [task.name for task in shared if task.is_blind(reviewer, self.open(task.name).basis)]

    def progress(self) -> pd.DataFrame:
        """A row a task."""
        rows = []
        for task in self._board.tasks():
            basis = self.open(task.name).basis
            settled = sum(len(task.settled(report, basis)) == len(basis.queries) for report in list(task.agreed))
            done = {own: len(task.cases_of(own)) - len(task.waiting(own, basis)) for own in task.everyone}
            read = ", ".join(f"{own} {count}/{len(task.cases_of(own))}" for own, count in done.items())
            counts = len(task.cases), read, len(task.disputed(basis)), settled
            rows.append((task.name, task.sample, str(task.mode), task.labels, *counts))
        return pd.DataFrame(rows, columns=["task", "sample", "mode", "labels", "cases", "read", "disputed", "settled"])

    def audit(self, name: str, *, uncertain: str = "positive", seed: int = 0) -> Audit:
        """The readers' agreement, and the labeller's accuracy against what they settled."""
        return audit(self.open(name), uncertain, seed)

    def release(self, name: str, reader: str, *, who: str | None = None) -> None:
        self._board.release(who or getpass.getuser(), self._board.task(name), reader, self.open(name).basis)

    def withdraw(self, name: str, *, who: str | None = None) -> None:
        """The task's answers stay in the log, and no longer count."""
        self._board.withdraw(who or getpass.getuser(), self._board.task(name))
