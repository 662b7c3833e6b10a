"""A reviewer's cases in order: how far each is, and which comes before and after the one in view."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from hilum.review.tasks import Digests, Task


class State(StrEnum):
    UNREAD = "unread"
    SKIPPED = "skipped"
    READ = "read"
    CHANGED = "changed"  # read, with a later draft that differs
    WAITING = "waiting"  # for some reader's answer
    DISPUTED = "disputed"
    AGREED = "agreed"
    SETTLED = "settled"  # by an adjudicator
    REVISED = "revised"  # the same, but a reader has changed an answer since
    HIDDEN = "hidden"  # from this adjudicator, who is still to read it blind in another task


@dataclass(frozen=True, slots=True)
class Queue:
    states: dict[str, State]  # by report, in the task's order
    to_do: list[str]  # the next first
    done: list[str]  # the latest last

    def count(self, state: State) -> int:
        return sum(each is state for each in self.states.values())

    def number_of(self, report: str) -> int:
        return list(self.states).index(report) + 1

    def report_at(self, number: int) -> str | None:
        """None unless there is such a case, and it can be opened."""
        report = list(self.states)[number - 1] if 0 < number <= len(self.states) else None
        return report if report and self.states[report] not in (State.WAITING, State.HIDDEN) else None

    def before(self, report: str | None) -> str | None:
        """The case that was done before this one."""
        earlier = self.done[: self.done.index(report)] if report in self.done else self.done
        return earlier[-1] if earlier else None

    def after(self, report: str) -> str | None:
        """The next case to do, in the task's order, starting again at its end."""
        cases = list(self.states)
        place = cases.index(report)
        to_do = set(self.to_do)
        return next((case for case in cases[place + 1 :] + cases[:place] if case in to_do), None)


def reading_queue(task: Task, reader: str, now: Digests) -> Queue:
    """It rests on this reader's entries alone."""
    states = {}
    entries = {}  # of the cases that the reader has answered or skipped
    for report in task.cases_of(reader):
        states[report] = _reading_state(task, reader, report, now)
        if (reader, report) in task.reads:
            entries[report] = task.reads[reader, report].entry
        elif (reader, report) in task.skipped:
            entries[report] = task.skipped[reader, report]
    return Queue(states, task.waiting(reader, now), sorted(entries, key=entries.__getitem__))


def adjudication_queue(task: Task, who: str, now: Digests, hidden: Collection[str]) -> Queue:
    """The cases for which this adjudicator has a draft come first."""
    states = {report: State.HIDDEN if report in hidden else _final_state(task, report, now) for report in task.cases}
    disputed = [report for report, state in states.items() if state in (State.DISPUTED, State.REVISED)]
    settled = [report for report, state in states.items() if state is State.SETTLED]
    disputed.sort(key=lambda report: who not in task.final_drafts.get(report, {}))
    settled.sort(key=lambda report: task.adjudicated[report][-1].entry)
    return Queue(states, disputed, settled)


def _reading_state(task: Task, reader: str, report: str, now: Digests) -> State:
    if not task.has_read(reader, report, now):
        return State.SKIPPED if (reader, report) in task.skipped else State.UNREAD
    draft = task.drafts.get((reader, report))
    if draft is None or reader in task.finished:
        return State.READ
    answered = task.reads[reader, report].valid_cells(now)
    return State.READ if draft.valid_cells(now).items() <= answered.items() else State.CHANGED


def _final_state(task: Task, report: str, now: Digests) -> State:
    if not task.is_answered(report, now):
        return State.WAITING
    if not task.is_settled(report, now):
        return State.DISPUTED
    if task.late_changes(report, now):
        return State.REVISED
    return State.SETTLED if report in task.adjudicated else State.AGREED
