"""Make new reports from the corpus's blocks and sentences, so that no role can be told from its neighbours' words."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from hilum.reports.parsing.examination import by_title, names_other_modality
from hilum.reports.parsing.roles import AMENDMENT
from hilum.reports.training.corpus import CONTINUED, ROLE_OF_BLOCK, Block, Line, Report

# How often a made-up report has each block besides its findings and impression, in their usual order.
_ABOVE = {
    "header": 0.12,
    "title": 0.3,
    "history": 0.7,
    "technique": 0.2,
    "comparison": 0.45,
    "prior": 0.04,
    "preliminary": 0.08,
}
_BELOW = {
    "recommendation": 0.12,
    "communication": 0.08,
    "prior": 0.07,
    "preliminary": 0.02,
    "addendum": 0.04,
    "attestation": 0.04,
    "footer": 0.3,
}
_ROLES_INSIDE_FINDINGS = ("comparison", "technique", "recommendation", "communication", "boilerplate", "history")
_SHORT_WORDS = 5
_KEEPS_ITS_CAPITAL = re.compile(r"[A-Z]{2}|[A-Z]\W")


class Recombiner:
    def __init__(
        self, reports: Sequence[Report], sentences: dict[str, list[str]], findings: list[str], rng: random.Random
    ) -> None:
        self._rng = rng
        self._sentences = sentences
        self._blocks: dict[str, list[Block]] = defaultdict(list)
        self._findings = findings + 3 * sentences["film"]
        self._other_titles: list[str] = []
        self._other_histories: list[Block] = []
        self._other_radiographs: list[Block] = []
        for report in reports:
            if report.kind == "chest":
                self._learn_chest(report)
            elif report.kind == "other":
                self._learn_other(report)
        self._short_findings = [text for text in self._findings if len(text.split()) <= _SHORT_WORDS]

    def _learn_chest(self, report: Report) -> None:
        for block in report.blocks:
            self._blocks[block.name].append(block)
            if block.name == "findings":
                self._findings += [line.text for line in block.lines if line.role == "film"]

    def _learn_other(self, report: Report) -> None:
        blocks = {block.name: block for block in report.blocks if block.lines}
        if "history" in blocks:
            self._other_histories.append(blocks["history"])
        if "title" in blocks:
            title = blocks["title"].lines[0].text
            self._other_titles.append(title)
            if "findings" in blocks and by_title(title) is False and not names_other_modality(title):
                self._other_radiographs.append(blocks["findings"])

    def varied(self, report: Report) -> Report:
        """A written report, often without its title, and with clutter from others."""
        rng = self._rng
        blocks = list(report.blocks)
        has_film = any(line.role == "film" for block in blocks for line in block.lines)
        if has_film and rng.random() < 0.55:
            blocks = [block for block in blocks if block.name not in ("title", "technique")]
        if has_film and rng.random() < 0.25:
            blocks = [block for block in blocks if block.name in ("findings", "impression", "addendum")] or blocks
        if report.kind == "other" and rng.random() < 0.25:  # so that a chest complaint does not make a chest film
            blocks = [self._block(rng.choice(["history", "comparison"])), *blocks]
        if rng.random() < 0.12:
            blocks.insert(0, self._block("header"))
        if rng.random() < 0.2:
            blocks.append(self._block("footer"))
        if report.kind == "not_reported" and rng.random() < 0.6:
            blocks = [self._block("title"), self._block("history")][rng.randrange(2) :] + [
                block for block in blocks if block.name not in ("title", "history")
            ]
        return Report(report.kind, blocks)

    def snippet(self) -> Report:
        """A few findings with nothing around them, as a user might type."""
        return Report("chest", [self._film("findings", self._rng.choice([1, 1, 1, 2, 2, 3]))])

    def _request(self) -> Report:
        """An order that nobody has reported on yet. Its history may be a bare diagnosis."""
        history = self._block("history")
        if self._rng.random() < 0.5:
            diagnosis = Line(self._rng.choice(self._short_findings), "history")
            history = Block("history", self._rng.choice(["History", "Indication", "Clinical history"]), [diagnosis])
        return Report("chest", [self._block("title"), history][self._rng.randrange(2) :])

    def made_up(self) -> Report:
        rng = self._rng
        if rng.random() < 0.03:
            return self._request()
        film = [self._film("findings", rng.randint(1, 8)), self._film("impression", rng.choice([1, 1, 1, 2, 2, 3, 4]))]
        film = rng.choices([film, film[:1], film[1:]], [7, 2, 1])[0]
        if len(film[0].lines) > 2 and rng.random() < 0.05:
            film[:1] = self._with_other_radiograph(film[0])
        elif len(film[0].lines) > 1 and rng.random() < 0.1:
            film[:1] = self._interrupted(film[0])
        above = [self._block(name) for name, share in _ABOVE.items() if rng.random() < share]
        below = [self._block(name) for name, share in _BELOW.items() if rng.random() < share]
        if rng.random() < 0.3:
            rng.shuffle(above)
        blocks = [*above, *film, *below]
        if rng.random() < 0.12:  # the impression, or another block, stands out of its usual order
            moved = rng.choice([film[-1], rng.choice(blocks)])
            blocks.remove(moved)
            blocks.insert(0 if moved is film[-1] else rng.randint(0, len(blocks)), moved)
        return Report("chest", blocks)

    def _with_other_radiograph(self, chest: Block) -> list[Block]:
        """One report of two radiographs, which includes a chest one."""
        label = self._rng.choice(["Chest.", "Chest:", "Chest x-ray:", "PA and lateral chest."])
        parts = [[Line(label, ""), *chest.lines], self._rng.choice(self._other_radiographs).lines]
        first, second = parts if self._rng.random() < 0.7 else parts[::-1]
        return [chest._replace(lines=first + second)]

    def _interrupted(self, findings: Block) -> list[Block]:
        """A short block in the middle, after which the findings go on with no heading."""
        cut = self._rng.randrange(1, len(findings.lines))
        inside = self._block(
            self._rng.choice(["recommendation", "comparison", "communication", "history", "technique"])
        )
        rest = Block(CONTINUED, "", findings.lines[cut:])
        return [findings._replace(lines=findings.lines[:cut]), inside._replace(lines=inside.lines[:1]), rest]

    def _finding(self, short_share: float) -> str:
        """Now and then with a clause that sounds like another role."""
        rng = self._rng
        text = rng.choice(self._short_findings if rng.random() < short_share else self._findings)
        if rng.random() < 0.07:
            text = text if _KEEPS_ITS_CAPITAL.match(text) else text[0].lower() + text[1:]
            return f"{rng.choice(self._sentences['lead_ins'])} {text}"
        if rng.random() < 0.05:
            tail = rng.choice(self._sentences["tails"])
            return text.rstrip(".") + (tail if tail[0] in ",;:" else f" {tail}")
        return text

    def _film(self, name: str, length: int) -> Block:
        rng = self._rng
        if rng.random() < 0.25 and length > 1:
            return rng.choice(self._blocks[name])
        short_share = rng.choice([0, 0.2, 0.2, 1])
        lines = [Line(self._finding(short_share), "film") for _ in range(length)]
        if length > 1 and rng.random() < 0.15:
            role = rng.choice(_ROLES_INSIDE_FINDINGS)
            # A bare diagnosis among the findings is a finding, so only a longer sentence can be history there.
            texts = [text for text in rng.sample(self._sentences[role], 20) if len(text.split()) > _SHORT_WORDS]
            if texts:
                lines.insert(rng.randint(0, length), Line(texts[0], role))
        return Block(name, rng.choice(self._blocks[name]).heading, lines)

    def _with_own_headings(self, findings: list[Line]) -> list[Line]:
        """A report that is quoted whole."""
        first, *rest = findings
        history = self._rng.choice(self._sentences["history"])
        above = [f"Exam: {self._block('title').lines[0].text}", f"History: {history}"][self._rng.randrange(3) :]
        texts = [*above, f"Findings: {first.text}", *(line.text for line in rest), f"Impression: {first.text}"]
        return [Line(text, first.role) for text in texts]

    def _block(self, name: str) -> Block:
        rng = self._rng
        written = rng.choice(self._blocks[name])
        role = ROLE_OF_BLOCK[name]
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
            return written._replace(lines=self._with_own_headings(lines) if is_whole_report else lines)
        count = rng.choice([1, 1, 2, 2, 3] if name in ("history", "footer") else [1, 1, 1, 2])
        heading = "" if name == "footer" else written.heading
        return Block(name, heading, [Line(text, role) for text in rng.sample(self._sentences[role], count)])
