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
        if now.texts.get(self.report) != self.text:
            return {}
        return {
            label: self.cells.get(label) for label, query in self.queries.items() if now.queries.get(label) == query
        }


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
    reads: dict[tuple[str, str], Answer] = field(default_factory=dict)  # by reader and report, the latest
    agreed: dict[str, Answer] = field(default_factory=dict)  # by report, once all its readers have answered
    adjudicated: dict[str, list[Answer]] = field(default_factory=dict)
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

    def cases_of(self, reader: str) -> list[str]:
        return self.cases if reader in self.readers else self.compared.get(reader, [])

    def read_by(self, reader: str, report: str, now: Digests) -> Cells | None:
        """The reader's answer, if it is whole and still holds."""
        answer = self.reads.get((reader, report))
        if answer is None:
            return None
        cells = answer.valid_cells(now)
        return cells if len(cells) == len(now.queries) else None

    def waiting(self, reader: str, now: Digests) -> list[str]:
        """The reader's unread cases, with the skipped ones last."""
        unread = [report for report in self.cases_of(reader) if not self.read_by(reader, report, now)]
        return sorted(unread, key=lambda report: self.skipped.get((reader, report), 0))

    def seen_by(self, reader: str) -> list[str]:
        """The cases that the reader has answered or skipped, the earliest first. An answer counts over a skip."""
        # The items are copied first, since a colleague's thread may add to them meanwhile.
        entries = {report: entry for (who, report), entry in list(self.skipped.items()) if who == reader}
        entries |= {report: answer.entry for (who, report), answer in list(self.reads.items()) if who == reader}
        return sorted(entries, key=lambda report: entries[report])

    def is_blind(self, reviewer: str, now: Digests) -> bool:
        """Until they have finished, and again while they have answers to renew."""
        if reviewer not in self.everyone:
            return False
        if reviewer not in self.finished:
            return True
        return any((reviewer, report) in self.reads for report in self.waiting(reviewer, now))

    def answers(self, report: str, now: Digests) -> dict[str, Cells]:
        """Each reference reader's answer, or nothing until all have one: a missing read is no agreement."""
        answers = {}
        for reader in self.readers:
            cells = self.read_by(reader, report, now)
            if not cells:
                return {}
            answers[reader] = cells
        return answers

    def disagreements(self, report: str, now: Digests) -> list[str]:
        answers = self.answers(report, now).values()
        return [label for label in now.queries if len({cells[label] for cells in answers}) > 1]

    def majorities(self, report: str, now: Digests) -> Cells:
        """Of the labels on which the readers differ, those on which more than half of them agree."""
        answers = self.answers(report, now).values()
        majorities = {}
        for label in self.disagreements(report, now):
            cell, votes = Counter(cells[label] for cells in answers).most_common(1)[0]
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
        return cells

    def is_settled(self, report: str, now: Digests) -> bool:
        return report in self.agreed and len(self.settled(report, now)) == len(now.queries)

    def disputed(self, now: Digests) -> list[str]:
        """The cases that wait for a final answer."""
        answered = [report for report in self.cases if report in self.agreed]
        return [report for report in answered if not self.is_settled(report, now) and self.answers(report, now)]

    def resolved_disputes(self, now: Digests) -> list[str]:
        """The cases on which the readers differ and that have their final answer, in the order in which they got it."""
        adjudicated = [report for report in self.cases if report in self.adjudicated]
        resolved = [
            report for report in adjudicated if self.disagreements(report, now) and self.is_settled(report, now)
        ]
        return sorted(resolved, key=lambda report: self.adjudicated[report][-1].entry)

    def unanswered(self, now: Digests) -> list[str]:
        """The cases that some reference reader has yet to answer."""
        return [report for report in self.cases if not self.answers(report, now)]
