"""Lay a report out in a style drawn at random, and remember each word's role and which line breaks are wraps."""

import random
import re
from collections.abc import Callable
from itertools import zip_longest
from typing import NamedTuple

from hilum.reports.parsing.headings import section_named
from hilum.reports.parsing.plain_text import LINE, PARAGRAPH, plain_text
from hilum.reports.parsing.records import FILM_SECTIONS
from hilum.reports.parsing.roles import AMENDMENT
from hilum.reports.training.corpus import AS_HEADED, ROLE_OF_BLOCK, Block, Line, Report

_USUAL_HEADINGS = {
    "title": ["Exam", "Examination", "Study", "Procedure", "Type of examination"],
    "history": [
        *("History", "Indication", "Indication", "Clinical history", "Reason for exam", "Clinical information", "Hx"),
        *("Clinical details", "Referral", "Diagnosis", "Dx", "Why ordered", "Ordering diagnosis", "Data", "Symptoms"),
    ],
    "technique": ["Technique", "Technique", "Views", "Protocol"],
    "comparison": ["Comparison", "Comparison", "Comparisons", "Prior study", "Reference exam", "Compared with"],
    "prior": ["Prior report", "Previous report", "Previous findings", "Prior impression", "Old report"],
    "preliminary": [
        "Preliminary report",
        "Wet read",
        "Provisional findings",
        "Preliminary impression",
        "PFI",
        "Resident read",
    ],
    "findings": ["Findings"] * 8
    + ["Report", "Observations", "Comment", "Chest", "PA and lateral chest", "Portable AP view"],
    "impression": ["Impression"] * 8 + ["Conclusion", "Opinion", "Summary", "Diagnosis", "Findings and impression"],
    "addendum": ["Addendum", "Addendum", "Correction"],
    "attestation": ["Attestation", "Attending review"],
    "recommendation": ["Recommendation", "Recommendation(s)", "Advice"],
    "communication": ["Notification", "Communication"],
}
_NEEDS_HEADING = ("prior", "preliminary", "addendum", "attestation")
_EARLIER = re.compile(r"(?i)compar|prior|previous|earlier|old|show|report")
_CASES: list[Callable[[str], str]] = [str, str.upper, str.lower]
_MASKS = ("XXXX", "XXXX", "___")
_LIST_MARKS = ("{}.", "{}.", "{})", "-", "•", "*")


class LaidOut(NamedTuple):
    text: str  # plain
    roles: list[str]  # by character
    wraps: set[int]


class _Word(NamedTuple):
    text: str
    role: str
    gap: str  # after it
    is_last: bool  # of its sentence


class Style:
    """How one hospital's system writes."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self.case = rng.choices(_CASES, [14, 4, 1])[0]
        self.heading_case = rng.choices(_CASES, [1, 2, 0])[0]
        self.after_heading = rng.choices(
            [(":", " "), (":", LINE), (":", PARAGRAPH), ("", LINE), (" -", " ")], [24, 8, 2, 3, 1]
        )[0]
        self.between_blocks = rng.choice([" ", LINE, LINE, PARAGRAPH, PARAGRAPH])
        self.between_sentences = rng.choices([" ", LINE, PARAGRAPH], [12, 7, 1])[0]
        self.drops_stops = self.between_sentences != " " and rng.random() < 0.5
        self.width = rng.choice([0, 0, 0, rng.randint(25, 100), rng.randint(55, 85)])
        self.is_ragged = rng.random() < 0.2  # as a proportional font wraps
        self.wrap = PARAGRAPH if rng.random() < 0.07 else LINE
        self.stray_breaks = rng.random() < 0.08
        self.mask = rng.choice(_MASKS)
        self.masked_share = rng.choice([0, 0, 0, 0.04, 0.12])
        self.typo_share = rng.choice([0, 0, 0.02])
        self.headed_share = rng.choice([1, 1, 1, 0.8, 0.5])
        self.has_findings_heading = rng.random() < 0.65
        self.keeps_empty_sections = rng.random() < 0.12

    def lay_out(self, report: Report) -> LaidOut:
        words = [word for block in self._with_headings(report.blocks) for word in self._words_of(block)]
        return self._wrapped(words)

    def _with_headings(self, blocks: list[Block]) -> list[Block]:
        rng = self._rng
        headed = [block._replace(heading=self._heading_of(block, is_alone=len(blocks) == 1)) for block in blocks]
        names = [block.name for block in headed]
        if "findings" in names and rng.random() < 0.12:  # the findings' heading stands above the blocks before them
            position = names.index("findings")
            headed[position] = headed[position]._replace(heading="")
            first = position
            while first and names[first - 1] in ("history", "comparison", "technique") and rng.random() < 0.8:
                first -= 1
            headed.insert(first, Block("findings", rng.choice(["Findings", "Findings", "Report"]), []))
        elif AS_HEADED in names:
            pass  # its versions have their own headings
        elif "preliminary" not in names and rng.random() < 0.06:
            headed.insert(0, Block("header", rng.choice(["Final report", "Final report", "Preliminary report"]), []))
        elif "preliminary" in names and rng.random() < 0.4:
            headed.insert(rng.choice([0, names.index("preliminary") + 1]), Block("header", "Final report", []))
        if self.keeps_empty_sections:
            headed = self._with_empty_sections(headed)
        return [part for block in headed for part in self._with_inner_headings(block)]

    def _with_empty_sections(self, blocks: list[Block]) -> list[Block]:
        """A form's headings stay where nothing was entered under them, or where it was masked."""
        known = [number for number, block in enumerate(blocks) if section_named(block.heading) in FILM_SECTIONS]
        if not known:
            return blocks
        names = [name for name in ("history", "technique", "comparison") if self._rng.random() < 0.55]
        empty = [Block(name, self._rng.choice(_USUAL_HEADINGS[name][:3]), []) for name in names]
        return blocks[: known[0]] + empty + blocks[known[0] :]

    def _heading_of(self, block: Block, *, is_alone: bool) -> str:
        rng = self._rng
        usual = _USUAL_HEADINGS.get(block.name)
        if not usual:
            return block.heading
        heading = block.heading if block.heading and rng.random() < 0.5 else rng.choice(usual)
        if block.name in _NEEDS_HEADING:
            return heading
        if block.name == "history":  # with none, a bare diagnosis could not be told from a finding
            is_plain = all(len(line.text.split()) > 5 for line in block.lines)
            return "" if rng.random() < (0.2 if is_plain else 0.01) else heading
        if block.name == "comparison" and not _says_it_is_earlier(block):  # or an earlier study's name is a title
            return heading
        if block.name == "title" or is_alone:
            return heading if rng.random() < 0.35 else ""
        if block.name == "findings" and not self.has_findings_heading:
            return ""
        return heading if rng.random() < self.headed_share else ""

    def _with_inner_headings(self, block: Block) -> list[Block]:
        """A quoted, preliminary or amending report may have the headings of a whole one."""
        if block.name not in _NEEDS_HEADING or len(block.lines) < 2 or self._rng.random() > 0.15:
            return [block]
        findings = block._replace(heading="Findings", lines=block.lines[:-1])
        return [block._replace(lines=[]), findings, block._replace(heading="Impression", lines=block.lines[-1:])]

    def _words_of(self, block: Block) -> list[_Word]:
        rng = self._rng
        words = []
        if block.heading:
            mark, gap = self.after_heading if self.between_blocks != " " else (":", " ")
            role = block.lines[0].role if block.name == AS_HEADED else ROLE_OF_BLOCK[block.name]
            if section_named(block.heading) is None and role in ("film", AMENDMENT) and mark != ":":
                role = ""  # by itself, such a line has no role that matters
            words += self._sentence(Line(self.heading_case(block.heading) + mark, role), gap, is_heading=True)
        is_list = block.name == "impression" or self.between_sentences != " "
        list_mark = rng.choice(_LIST_MARKS) if is_list and len(block.lines) > 1 and rng.random() < 0.3 else ""
        between = LINE if block.name in ("header", "footer") and rng.random() < 0.6 else self.between_sentences
        if list_mark and not list_mark.startswith("{"):
            between = LINE
        for number, line in enumerate(block.lines, 1):
            gap = between if number < len(block.lines) else self.between_blocks
            if between == " " and self.between_blocks != " " and rng.random() < 0.08:
                gap = self.between_blocks
            text = line.text
            if gap == " " and not text.endswith((".", "!", ":")):
                text += "."
            elif self.drops_stops and gap != " ":
                text = text.removesuffix(".")
            words += self._sentence(Line(f"{list_mark.format(number)} {text}", line.role), gap)
        return words

    def _sentence(self, line: Line, gap: str, *, is_heading: bool = False) -> list[_Word]:
        texts = plain_text(line.text).text.split()
        words = [_Word(self.case(text if is_heading else self._noisy(text)), line.role, " ", False) for text in texts]
        return [*words[:-1], words[-1]._replace(gap=gap, is_last=True)] if words else []

    def _noisy(self, word: str) -> str:
        chance = self._rng.random()
        letters = word.rstrip(".,:")
        if chance < self.masked_share and len(letters) > 3:
            return self.mask + word[len(letters) :]
        if 1 - chance < self.typo_share and len(letters) > 5:
            position = self._rng.randrange(1, len(letters) - 1)
            return word[:position] + word[position + 1 :]
        return word

    def _wrapped(self, words: list[_Word]) -> LaidOut:
        rng = self._rng
        pieces: list[str] = []
        roles: list[str] = []
        wraps = set()
        line_length = 0
        room = self.width
        for word, following in zip_longest(words, words[1:]):
            gap = word.gap if following else ""
            line_length += len(word.text) + 1
            is_full = following and self.width and line_length + len(following.text) > room
            if gap == " " and (is_full or (self.stray_breaks and rng.random() < 0.12)):
                gap = self.wrap
                if not word.is_last:
                    wraps.add(len(roles) + len(word.text))
            elif gap and gap != " " and self.wrap == PARAGRAPH:
                gap = PARAGRAPH
            if gap != " ":
                line_length = 0
                room = self.width - (rng.randint(0, 12) if self.is_ragged else rng.choice([0, 0, 1, 2]))
            pieces += [word.text, gap]
            roles += [word.role] * (len(word.text) + len(gap))
        return LaidOut("".join(pieces), roles, wraps)


def _says_it_is_earlier(block: Block) -> bool:
    return all(_EARLIER.search(line.text) for line in block.lines)
