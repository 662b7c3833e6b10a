"""Make new reports from the corpus's blocks and sentences, so that no role can be told from its neighbours' words."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from hilum.reports.parsing.examination import by_title, names_other_modality
from hilum.reports.parsing.roles import AMENDMENT
from hilum.reports.training.corpus import AS_HEADED, CONTINUED, ROLE_OF_BLOCK, Block, Line, Report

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
        self._other_modalities: list[Block] = []  # findings, under their title
        for report in reports:
            if report.kind == "chest":
                self._learn_chest(report)
            elif report.kind == "other":
                self._learn_other(report)
        self._short_findings = [text for text in self._findings if len(text.split()) <= _SHORT_WORDS]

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
            title = blocks["title"].lines[0].text
            self._other_titles.append(title)
            if "findings" in blocks and by_title(title) is False and not names_other_modality(title):
                self._other_radiographs.append(blocks["findings"])
            if "findings" in blocks and names_other_modality(title) and len(title.split()) <= _SHORT_WORDS:
                self._other_modalities.append(blocks["findings"]._replace(heading=title.rstrip(".")))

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

    def awkward(self) -> Report:
        """One of the kinds of report in which it is hardest to tell what counts."""
        shares = {
            self._amended: 6,
            self._in_versions: 5,
            self._with_quotation: 2,
            self._with_other_modality: 3,
            self._revealing: 2,
            self._untitled_scan: 1,
            self._untitled_abdomen: 1,
            self._phantom: 0.5,
        }
        return self._rng.choices(list(shares), list(shares.values()))[0]()

    def _amended(self) -> Report:
        """An addendum below its report or above it, where a heading, a signature or a title parts them."""
        rng = self._rng
        addendum = self._headed("addendum_headings", self._block("addendum").lines)
        signature = self._some("footer", share=0.4)
        original = self._plain_report()
        if rng.random() < 0.35:
            return Report("chest", [*original, *signature, addendum, *self._some("footer")])
        if rng.random() < 0.5:
            original[0] = self._headed("original_headings", original[0].lines)
            if original[0].lines[0].role == "history":
                original.insert(0, self._headed("original_headings", self._block("title").lines))
                original[1] = self._block("history")
        elif original[0].name != "title" and not signature:
            original.insert(0, self._block("title"))
        return Report("chest", [*self._some("header"), addendum, *signature, *original])

    def _in_versions(self) -> Report:
        """The final version, and above or below it those that it replaces."""
        rng = self._rng
        drafts = [
            self._headed("preliminary_headings", self._findings_as("superseded", most=3))
            for _ in range(rng.choice([1, 1, 2]))
        ]
        final = [self._headed("final_headings", self._findings_as("film", most=5))]
        if rng.random() < 0.3:
            final.append(self._film("impression", 1))
        if rng.random() < 0.5:
            versions = drafts + final
        else:
            versions = (final if rng.random() < 0.6 else self._plain_report()) + drafts
        return Report("chest", [*self._some("header", "title", "history"), *versions, *self._some("footer")])

    def _with_quotation(self) -> Report:
        quoted = [line.text.rstrip(".") + "." for line in self._findings_as("comparison", most=4)]
        quoted[0] = f'{self._one_of("quoting")} "{quoted[0]}'
        quoted[-1] += '"'
        comparison = Block("comparison", "", [Line(text, "comparison") for text in quoted])
        return Report("chest", [*self._some("title", "history"), comparison, *self._findings_and_impression()])

    def _with_other_modality(self) -> Report:
        """A health check's results. The other examinations are set aside as an older report is."""
        rng = self._rng
        parts = [Block(AS_HEADED, self._block("title").lines[0].text.rstrip("."), self._findings_as("film", most=5))]
        for other in rng.sample(self._other_modalities, rng.choice([1, 1, 2])):
            lines = [Line(line.text, "comparison") for line in other.lines[: rng.randint(1, 5)]]
            if rng.random() < 0.3:
                lines += self._findings_as("comparison", most=1)
            parts.append(Block(AS_HEADED, other.heading, lines))
        return Report("chest", [*self._some("header", "history"), *parts, *self._some("footer")])

    def _revealing(self) -> Report:
        """The findings run on from words about the technique."""
        first, *rest = self._findings_as("film", most=4)
        opening = Line(f"{self._one_of('revealing')} {self._rng.choice(['', '- '])}{first.text}", "film")
        findings = Block(AS_HEADED, self._rng.choice(["", "", "Technique"]), [opening, *rest])
        above = [*self._some("header", "title"), self._block("history")]
        return Report("chest", [*above, findings, *self._some("footer")])

    def _untitled_scan(self) -> Report:
        """Findings that a radiograph could have, but for one sign."""
        lines = self._findings_as("film", most=4)
        signed = self._rng.randrange(len(lines))
        lines[signed] = Line(f"{lines[signed].text.rstrip('.')} {self._one_of('other_signs')}.", "film")
        return Report("other", [Block("findings", "", lines)])

    def _untitled_abdomen(self) -> Report:
        rng = self._rng
        texts = rng.sample(self._sentences["abdomen"], rng.randint(1, 2))
        texts += rng.sample(self._sentences["abdomen_edge"], rng.randint(1, 2))
        rng.shuffle(texts)
        return Report("other", [Block("findings", "", [Line(text, "film") for text in texts])])

    def _phantom(self) -> Report:
        lines = [Line(self._one_of(name), "boilerplate") for name in ("not_a_patient", "phantom_findings") * 2]
        notes = Block("footer", "", lines[: self._rng.randint(1, 4)])
        return Report("not_reported", [*self._some("header", "title", share=0.6), notes, *self._some("footer")])

    def _plain_report(self) -> list[Block]:
        return [*self._some("title", "history", "comparison"), *self._findings_and_impression()]

    def _findings_and_impression(self) -> list[Block]:
        blocks = [self._film("findings", self._rng.randint(1, 5)), self._film("impression", 1)]
        return blocks[: self._rng.randint(1, 2)]

    def _findings_as(self, role: str, *, most: int) -> list[Line]:
        return [Line(self._finding(short_share=0.4), role) for _ in range(self._rng.randint(1, most))]

    def _some(self, *names: str, share: float = 0.35) -> list[Block]:
        return [self._block(name) for name in names if self._rng.random() < share]

    def _headed(self, headings: str, lines: list[Line]) -> Block:
        return Block(AS_HEADED, self._one_of(headings), lines)

    def _one_of(self, name: str) -> str:
        return self._rng.choice(self._sentences[name])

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
        if name == "header" and rng.random() < 0.2:
            return written._replace(lines=[Line(self._one_of("letterheads"), role), *written.lines])
        if name == "history" and rng.random() < 0.08:
            diagnosis = Line(rng.choice(self._short_findings), role)
            return self._headed("history_headings", [diagnosis] if rng.random() < 0.5 else written.lines)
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
