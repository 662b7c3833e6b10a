"""The corpus's blocks and sentences, sorted so that any kind can be drawn at random."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from hilum.reports.parsing.roles import AMENDMENT
from hilum.reports.training.corpus import AS_HEADED, ROLE_OF_BLOCK, Block, Line, Report

_ROLES_INSIDE_FINDINGS = ("comparison", "technique", "recommendation", "communication", "boilerplate", "history")
_SHORT_WORDS = 5
_KEEPS_ITS_CAPITAL = re.compile(r"[A-Z]{2}|[A-Z]\W")


def after_clause(clause: str, sentence: str) -> str:
    """
    >>> after_clause("On CT,", "There is a nodule.")
    'On CT, there is a nodule.'
    """
    return f"{clause} {sentence if _KEEPS_ITS_CAPITAL.match(sentence) else sentence[0].lower() + sentence[1:]}"


class Pools:
    def __init__(
        self, reports: Sequence[Report], sentences: dict[str, list[str]], findings: list[str], rng: random.Random
    ) -> None:
        self.rng = rng
        self.sentences = sentences
        self.other_reports: list[dict[str, Block]] = []  # each with a title and findings
        self._blocks: dict[str, list[Block]] = defaultdict(list)
        self._findings = findings + 3 * sentences["film"]
        self._other_titles: list[str] = []
        self._other_histories: list[Block] = []
        for report in reports:
            if report.kind == "chest":
                self._learn_chest(report)
            elif report.kind == "other":
                self._learn_other(report)
        self.short_findings = [text for text in self._findings if len(text.split()) <= _SHORT_WORDS]

    def _learn_chest(self, report: Report) -> None:
        for block in report.blocks:
            if block.lines:
                self._blocks[block.name].append(block)
            if block.name == "findings":
                self._findings += [line.text for line in block.lines if line.role == "film"]

    def _learn_other(self, report: Report) -> None:
        blocks = {block.name: block for block in report.blocks if block.lines}
        if "history" in blocks:
            self._other_histories.append(blocks["history"])
        if "title" in blocks:
            self._other_titles.append(blocks["title"].lines[0].text)
            if "findings" in blocks:
                self.other_reports.append(blocks)

    def one_of(self, name: str) -> str:
        return self.rng.choice(self.sentences[name])

    def headed(self, headings: str, lines: list[Line]) -> Block:
        return Block(AS_HEADED, self.one_of(headings), lines)

    def some(self, *names: str, share: float = 0.35) -> list[Block]:
        return [self.block(name) for name in names if self.rng.random() < share]

    def block(self, name: str) -> Block:
        rng = self.rng
        written = rng.choice(self._blocks[name])
        role = ROLE_OF_BLOCK[name]
        if name == "header" and rng.random() < 0.2:
            return written._replace(lines=[Line(self.one_of("letterheads"), role), *written.lines])
        if name == "history" and rng.random() < 0.08:
            diagnosis = Line(rng.choice(self.short_findings), role)
            return self.headed("history_headings", [diagnosis] if rng.random() < 0.5 else written.lines)
        if name in ("header", "title") or rng.random() < 0.35:
            return written
        if name == "history" and rng.random() < 0.15:
            return rng.choice(self._other_histories)
        if name == "comparison" and rng.random() < 0.25:
            date = rng.choice(["", " XXXX", ", 3/14/2019", " of 2 May", " from last week", " dated ___"])
            return written._replace(lines=[Line(rng.choice(self._other_titles).rstrip(".") + date, role)])
        if name in ("prior", "preliminary") or role == AMENDMENT:
            lines = [Line(rng.choice(self._findings), role) for _ in range(rng.randint(1, 4))]
            is_whole_report = name == "prior" and rng.random() < 0.4
            heading = self.one_of(f"{name}_headings") if role != AMENDMENT and rng.random() < 0.5 else written.heading
            return Block(name, heading, self.with_own_headings(lines) if is_whole_report else lines)
        count = rng.choice([1, 1, 2, 2, 3] if name in ("history", "footer") else [1, 1, 1, 2])
        heading = "" if name == "footer" else written.heading
        return Block(name, heading, [Line(text, role) for text in rng.sample(self.sentences[role], count)])

    def film(self, name: str, length: int) -> Block:
        rng = self.rng
        if rng.random() < 0.25 and length > 1:
            return rng.choice(self._blocks[name])
        short_share = rng.choice([0, 0.2, 0.2, 1])
        lines = [Line(self._finding(short_share), "film") for _ in range(length)]
        if length > 1 and rng.random() < 0.15:
            role = rng.choice(_ROLES_INSIDE_FINDINGS)
            # A bare diagnosis among the findings is a finding, so only a longer sentence can be history there.
            texts = [text for text in rng.sample(self.sentences[role], 20) if len(text.split()) > _SHORT_WORDS]
            if texts:
                lines.insert(rng.randint(0, length), Line(texts[0], role))
        return Block(name, rng.choice(self._blocks[name]).heading, lines)

    def findings_as(self, role: str, *, most: int) -> list[Line]:
        return [Line(self._finding(short_share=0.4), role) for _ in range(self.rng.randint(1, most))]

    def findings_and_impression(self) -> list[Block]:
        blocks = [self.film("findings", self.rng.randint(1, 5)), self.film("impression", 1)]
        return blocks[: self.rng.randint(1, 2)]

    def plain_report(self) -> list[Block]:
        return [*self.some("title", "history", "comparison"), *self.findings_and_impression()]

    def _finding(self, short_share: float) -> str:
        """Now and then with a clause that sounds like another role."""
        rng = self.rng
        text = rng.choice(self.short_findings if rng.random() < short_share else self._findings)
        if rng.random() < 0.07:
            return after_clause(self.one_of("lead_ins"), text)
        if rng.random() < 0.05:
            tail = rng.choice(self.sentences["tails"])
            return text.rstrip(".") + (tail if tail[0] in ",;:" else f" {tail}")
        return text

    def with_own_headings(self, findings: list[Line]) -> list[Line]:
        """A report that is quoted whole."""
        first, *rest = findings
        history = self.rng.choice(self.sentences["history"])
        above = [f"Exam: {self.block('title').lines[0].text}", f"History: {history}"][self.rng.randrange(3) :]
        texts = [*above, f"Findings: {first.text}", *(line.text for line in rest), f"Impression: {first.text}"]
        return [Line(text, first.role) for text in texts]
