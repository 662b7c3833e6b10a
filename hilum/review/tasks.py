"""A review task, and what its readers' answers add up to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

Cells = dict[str, int | None]  # by label: 1, 0, -1, or None for not mentioned


class Mode(StrEnum):
    REPORT = "report"
    IMAGE = "image"


class Basis(NamedTuple):
    """What answers are about now. One that was given about anything else goes back for review."""

    texts: Mapping[str, str]  # by report, a hash
    queries: Mapping[str, str]  # by label, a hash


class Answer(NamedTuple):
    entry: int
    who: str
    why: str
    report: str
    text: str
    queries: dict[str, str]  # of the labels that it answers
    cells: dict[str, int]  # those of them that are not empty

    def holding(self, basis: Basis) -> Cells:
        if basis.texts.get(self.report) != self.text:
            return {}
        return {label: self.cells.get(label) for label, own in self.queries.items() if basis.queries.get(label) == own}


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
    agreed: dict[str, Answer] = field(default_factory=dict)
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

    def read_by(self, reader: str, report: str, basis: Basis) -> Cells | None:
        """The reader's answer, if it is whole and still holds."""
        answer = self.reads.get((reader, report))
        cells = answer.holding(basis) if answer else {}
        return cells if cells and len(cells) == len(basis.queries) else None

    def waiting(self, reader: str, basis: Basis) -> list[str]:
        """The reader's unread cases, with the skipped ones last."""
        unread = (report for report in self.cases_of(reader) if not self.read_by(reader, report, basis))
        return sorted(unread, key=lambda report: self.skipped.get((reader, report), 0))

    def is_blind(self, reviewer: str, basis: Basis) -> bool:
        """Until they have finished, and again while they have answers to renew."""
        if reviewer not in self.everyone:
            return False
        to_renew = ((reviewer, report) in self.reads for report in self.waiting(reviewer, basis))
        return reviewer not in self.finished or any(to_renew)

    def answers(self, report: str, basis: Basis) -> dict[str, Cells]:
        """Each reference reader's answer, or nothing until all have one: a missing read is no agreement."""
        reads = {reader: own for reader in self.readers if (own := self.read_by(reader, report, basis))}
        return reads if len(reads) == len(self.readers) else {}

    def disagreements(self, report: str, basis: Basis) -> list[str]:
        answers = self.answers(report, basis).values()
        return [label for label in basis.queries if len({own[label] for own in answers}) > 1]

    def settlements(self, report: str) -> list[Answer]:
        """A later one beats an earlier one, and a person's decision beats mere agreement."""
        return [*filter(None, [self.agreed.get(report)]), *self.adjudicated.get(report, ())]

    def settled(self, report: str, basis: Basis) -> Cells:
        return {label: cell for own in self.settlements(report) for label, cell in own.holding(basis).items()}

    def disputed(self, basis: Basis) -> list[str]:
        """The cases that wait for a final answer."""
        unsettled = (report for report in list(self.agreed) if len(self.settled(report, basis)) < len(basis.queries))
        waiting = {report for report in unsettled if self.answers(report, basis)}
        return [report for report in self.cases if report in waiting]
