"""A review task, and what its readers' answers add up to."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from hilum.files.digests import digest
from hilum.labeling import LabelSet

Cells = dict[str, int | None]  # by label: 1, 0, -1, or None for not mentioned


class Mode(StrEnum):
    REPORT = "report"
    IMAGE = "image"


class Digests(NamedTuple):
    """Of the reports and the labels as they are now. An answer that was given about others goes back for review."""

    texts: Mapping[str, str]  # by report
    queries: Mapping[str, str]  # by label, its review key

    @classmethod
    def of(cls, mode: Mode, texts: Mapping[str, str], label_set: LabelSet) -> "Digests":
        """An image read does not depend on the report's text, and no read on its spacing."""
        by_report = {report: digest(*text.split()) if mode is Mode.REPORT else "" for report, text in texts.items()}
        return cls(by_report, {label.column: label.review_key for label in label_set.labels})


class Answer(NamedTuple):
    entry: int  # in the log
    who: str
    why: str
    report: str
    text: str  # its digest
    queries: dict[str, str]  # the review keys of the labels that it answers
    cells: dict[str, int]  # those of them that are not empty

    def valid_cells(self, now: Digests) -> Cells:
        """A label is known by its review key, so the answer holds in every set that has it, under any column."""
        if now.texts.get(self.report) != self.text:
            return {}
        column_of_key = {key: label for label, key in self.queries.items()}
        cells = {}
        for label, key in now.queries.items():
            answered = label if self.queries.get(label) == key else column_of_key.get(key)
            if answered is not None:
                cells[label] = self.cells.get(answered)
        return cells

    def is_whole(self, now: Digests) -> bool:
        """Whether it still holds, and for every label."""
        if self.queries == now.queries:
            return now.texts.get(self.report) == self.text
        return len(self.valid_cells(now)) == len(now.queries)


@dataclass(slots=True, kw_only=True)
class Task:
    name: str
    sample: str
    mode: Mode
    labels: str  # the label set
    columns: list[str]
    cases: list[str]
    readers: list[str]  # who make the reference
    compared: dict[str, list[str]]  # who are compared with it, and their cases
    maker: str = ""
    is_fair: bool = True  # no task that chose its cases kept any report out of the draw
    shares: dict[str, set[str]] = field(default_factory=dict)  # of the readers who handed cases over, or took them
    reads: dict[tuple[str, str], Answer] = field(default_factory=dict)  # by reader and report, the latest
    agreed: dict[str, Answer] = field(default_factory=dict)  # by report, once all its readers have answered
    adjudicated: dict[str, list[Answer]] = field(default_factory=dict)
    reopened: dict[str, set[str]] = field(default_factory=dict)  # by report, the review keys that are open again
    decisions: dict[str, list[tuple[str, Answer]]] = field(default_factory=dict)  # "adjudicate" or "reopen", in order
    adjudicated_reads: dict[str, dict[str, Answer]] = field(default_factory=dict)  # by report and reader, if replaced
    drafts: dict[tuple[str, str], Answer] = field(default_factory=dict)  # by reader and report
    final_drafts: dict[str, dict[str, Answer]] = field(default_factory=dict)  # by report, then adjudicator
    skipped: dict[tuple[str, str], int] = field(default_factory=dict)  # the entry of the latest skip
    finished: set[str] = field(default_factory=set)
    is_withdrawn: bool = False

    @property
    def is_evaluation(self) -> bool:
        return self.sample == "evaluation"

    @property
    def shows_machine(self) -> bool:
        return self.mode is Mode.REPORT and not self.is_evaluation

    @property
    def everyone(self) -> list[str]:
        return [*self.readers, *self.compared]

    def readers_of(self, report: str) -> list[str]:
        """Those who make this case's reference."""
        return [reader for reader in self.readers if reader not in self.shares or report in self.shares[reader]]

    def cases_of(self, reader: str) -> list[str]:
        if reader not in self.readers:
            return self.compared.get(reader, [])
        if reader in self.shares:
            return [report for report in self.cases if report in self.shares[reader]]
        return self.cases

    def has_read(self, reader: str, report: str, now: Digests) -> bool:
        """Whether the reader's answer is whole and still holds."""
        answer = self.reads.get((reader, report))
        return answer is not None and answer.is_whole(now)

    def read_by(self, reader: str, report: str, now: Digests) -> Cells | None:
        return self.reads[reader, report].valid_cells(now) if self.has_read(reader, report, now) else None

    def waiting(self, reader: str, now: Digests) -> list[str]:
        """The reader's unread cases, with the skipped ones last."""
        unread = [report for report in self.cases_of(reader) if not self.has_read(reader, report, now)]
        return sorted(unread, key=lambda report: self.skipped.get((reader, report), 0))

    def is_locked(self, reader: str, report: str, now: Digests) -> bool:
        """A finished reader's answers stand."""
        return reader in self.finished and self.has_read(reader, report, now)

    def is_blind(self, reviewer: str, now: Digests) -> bool:
        """Until they have finished, and again while they have answers to renew."""
        if reviewer not in self.everyone:
            return False
        if reviewer not in self.finished:
            return True
        return any((reviewer, report) in self.reads for report in self.waiting(reviewer, now))

    def is_answered(self, report: str, now: Digests) -> bool:
        """By all its reference readers: a missing read is no agreement."""
        return report in self.agreed and all(self.has_read(reader, report, now) for reader in self.readers_of(report))

    def answers(self, report: str, now: Digests) -> dict[str, Cells]:
        """Each reference reader's answer, or nothing until all have one."""
        if not self.is_answered(report, now):
            return {}
        return {reader: self.reads[reader, report].valid_cells(now) for reader in self.readers_of(report)}

    def vote(self, cell: int | None) -> int | None:
        """An evaluation's form starts empty and asks what is present, so a denial there says no more than silence."""
        return None if cell == 0 and self.is_evaluation and self.mode is Mode.REPORT else cell

    def disagreements(self, report: str, now: Digests) -> list[str]:
        answers = self.answers(report, now).values()
        return [label for label in now.queries if len({self.vote(cells[label]) for cells in answers}) > 1]

    def majorities(self, report: str, now: Digests) -> Cells:
        """Of the labels on which the readers differ, those on which more than half of them agree."""
        answers = self.answers(report, now).values()
        majorities = {}
        for label in self.disagreements(report, now):
            cell, votes = Counter(self.vote(cells[label]) for cells in answers).most_common(1)[0]
            if votes > len(answers) / 2:
                majorities[label] = cell
        return majorities

    def settlements(self, report: str) -> list[Answer]:
        """A later one beats an earlier one, and a person's decision beats mere agreement."""
        agreed = [self.agreed[report]] if report in self.agreed else []
        return agreed + self.adjudicated.get(report, [])

    def settled(self, report: str, now: Digests) -> Cells:
        cells: Cells = {}
        for settlement in self.settlements(report):
            cells |= settlement.valid_cells(now)
        reopened = self.reopened.get(report)
        if reopened:
            return {label: cell for label, cell in cells.items() if now.queries[label] not in reopened}
        return cells

    def late_changes(self, report: str, now: Digests) -> dict[str, list[str]]:
        """By label, the readers who have changed it since the case was last adjudicated."""
        changes: dict[str, list[str]] = {}
        for reader, earlier in list(self.adjudicated_reads.get(report, {}).items()):
            latest = self.reads[reader, report].valid_cells(now)
            for label, cell in earlier.valid_cells(now).items():
                if reader in self.readers and self.vote(latest.get(label, cell)) != self.vote(cell):
                    changes.setdefault(label, []).append(reader)
        return changes

    def is_settled(self, report: str, now: Digests) -> bool:
        if report not in self.agreed:
            return False
        is_unanimous = self.agreed[report].is_whole(now) and not self.reopened.get(report)
        return is_unanimous or len(self.settled(report, now)) == len(now.queries)

    def disputed(self, now: Digests) -> list[str]:
        """The cases that wait for a final answer."""
        return [report for report in self.cases if self.is_answered(report, now) and not self.is_settled(report, now)]
