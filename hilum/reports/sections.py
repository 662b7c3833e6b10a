"""Split a report at its headings."""

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hilum.files import plain_name

FINDINGS, ADDENDUM = "findings", "addendum"

_HEADINGS = tomllib.loads(Path(__file__).with_name("headings.toml").read_text(encoding="utf-8"))
READ_SECTIONS: frozenset[str] = frozenset(_HEADINGS["read"])
SECTION_NAMED: dict[str, str] = {
    plain_name(heading): section
    for section, headings in (_HEADINGS["read"] | _HEADINGS["skipped"]).items()
    for heading in headings
}

_BEFORE_COLON = re.compile(r"(?:^|(?<=[.:;!?]))([^.:;!?\r\n]*):(?!\d)", re.MULTILINE)
_LINE_START = re.compile(
    r"^[ \t*#=_-]*([^\W\d_][^\W\d_ ]*(?: [^\W\d_]+){0,3})(?:[ \t*=_.-]*\r?$| [-–—] )", re.MULTILINE
)
_DATED_ADDENDUM = re.compile(
    r"(?:^|(?<=\. ))[ \t*#=_-]*(?i:addendum)\b(?:(?:[^:\n]|:(?=\d)){0,60}?:(?!\d))?", re.MULTILINE
)
_FINAL_REPORT = re.compile(r"(?<=\n)[ \t]*FINAL REPORT\b")  # which ends a wet read
# A blank line, a "Field:" line, or a new sentence on a new line.
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n|\n(?=[ \t]*[^\W\d_][\w /]{1,30}:)")
_LINE_END = re.compile(r"\n(?=[ \t]*[A-Z])")
_SENTENCE_END = re.compile(r"(?<=\w\w\.)\s")


class Section(NamedTuple):
    """A stretch of a report that is labelled."""

    name: str
    start: int  # characters into the report
    end: int  # exclusive


class _Heading(NamedTuple):
    start: int
    end: int
    section: str


def split_sections(text: str, *, default: str = FINDINGS) -> list[Section]:
    """The findings, impression and addenda of a report. Text with no heading belongs to `default`.

    >>> split_sections("HISTORY: Fever. FINDINGS: Clear lungs.")
    [Section(name='findings', start=25, end=38)]
    """
    headings = [_Heading(0, 0, default), *_find_headings(text)]
    ends = [heading.start for heading in headings[1:]] + [len(text)]
    last_findings = max((h.start for h in headings[1:] if h.section == FINDINGS), default=-1)
    sections: list[Section] = []
    amended = past_preamble = False
    for position, (heading, end) in enumerate(zip(headings, ends, strict=True)):
        name, start = heading.section, heading.end
        if name == ADDENDUM:
            # One that stands above the report ends where the report begins.
            amended = bool(sections)
        has_heading = heading.end > heading.start
        past_preamble |= has_heading and name in READ_SECTIONS and name != ADDENDUM
        if name not in READ_SECTIONS:
            # With no findings heading, the findings simply follow the preamble.
            follows_preamble = (
                not past_preamble
                and last_findings < start
                and name not in ("recommendation", "notification", "preliminary")
            )
            if not follows_preamble:
                continue
            is_last = position == len(headings) - 1 or headings[position + 1].section in READ_SECTIONS
            name, start = FINDINGS, _end_of_preamble(text, heading, end, is_last=is_last)
        if text[start:end].strip(" \t\r\n*#=_-") and (
            has_heading or end == len(text) or not _is_title(text[start:end])
        ):
            sections.append(Section(ADDENDUM if amended else name, start, end))
    # A wet read is superseded by the report, so it counts only where there is no report yet.
    wet = (
        Section(FINDINGS, own.end, end) for own, end in zip(headings, ends, strict=True) if own.section == "preliminary"
    )
    return sections or list(wet)


def headings_in(text: str) -> list[str]:
    """The sections that the text's headings open."""
    return [heading.section for heading in _find_headings(text) if heading.end > heading.start]


def title_of(text: str) -> str:
    """The line that names the examination: the technique's, or else a first line with no heading."""
    headings = _find_headings(text)
    technique = next((heading for heading in headings if heading.section == "technique"), _Heading(0, 0, ""))
    end = next((heading.start for heading in headings if heading.start >= technique.end), len(text))
    return text[technique.end : end].strip().partition("\n")[0][:200]


def _is_title(text: str) -> bool:
    """Whether this is a line such as "FINAL REPORT" or "CHEST PA" above the first heading."""
    words = set(plain_name(text).split("_"))
    return words <= {*_HEADINGS["film_words"], "final", "report", "radiology", "x", "ray", "and", "lateral"}


def _end_of_preamble(text: str, heading: _Heading, end: int, *, is_last: bool) -> int:
    body = end - len(text[heading.end : end].lstrip())
    if not is_last:
        marks = [_PARAGRAPH_END]
    elif heading.section in ("technique", "comparison"):
        marks = [_PARAGRAPH_END, _LINE_END, _SENTENCE_END]
    else:
        marks = [_PARAGRAPH_END, _LINE_END]
    for mark in marks:
        if (found := mark.search(text, body, end)) and text[found.end() : end].strip():
            return found.end()
    return end


def _find_headings(text: str) -> list[_Heading]:
    headings: list[_Heading] = []
    for heading in sorted(_candidates(text), key=lambda heading: (heading.start, -heading.end)):
        if not headings or heading.start >= headings[-1].end:
            headings.append(heading)
    return headings


def _candidates(text: str) -> Iterator[_Heading]:
    for found in _DATED_ADDENDUM.finditer(text) if "addendum" in text.lower() else ():
        yield _Heading(*found.span(), ADDENDUM)
    for found in _FINAL_REPORT.finditer(text) if "FINAL" in text else ():
        yield _Heading(found.start(), found.start(), FINDINGS)
    for found in _LINE_START.finditer(text) if "\n" in text else filter(None, [_LINE_START.match(text)]):
        # A hard-wrapped sentence may leave "findings." alone on a line.
        if found[1][0].isupper() and (section := SECTION_NAMED.get(plain_name(found[1]))):
            yield _Heading(*found.span(), section)
    for found in _BEFORE_COLON.finditer(text) if ":" in text else ():
        if named := _name_before_colon(found[1][-80:]):
            yield _Heading(found.end(1) - named[1], found.end(), named[0])


@lru_cache(maxsize=4096)
def _name_before_colon(words: str) -> tuple[str, int] | None:
    """The section that the words before a colon open, and how many of their characters are its heading."""
    name = plain_name(words)
    if name in SECTION_NAMED:
        return SECTION_NAMED[name], len(words)
    # A heading may run on from the section before: "no effusion IMPRESSION:".
    for capital in re.finditer(r"(?<=\s)[A-Z]", words):
        if section := SECTION_NAMED.get(plain_name(words[capital.start() :])):
            runs_on = section in READ_SECTIONS or not words[: capital.start()].isupper()
            if runs_on and not re.search(r"(?i)\b(no|other|acute|incidental|additional)\s+$", words[: capital.start()]):
                return section, len(words) - capital.start()
    parts = name.split("_")
    section = SECTION_NAMED.get(parts[0]) or SECTION_NAMED.get(parts[-1])
    if len(parts) <= 4 and section in ("indication", "history"):
        return section, len(words)
    if len(parts) <= 8 and not set(parts).isdisjoint(_HEADINGS["film_words"]):
        return FINDINGS, 0  # the words stay, since "Chest tube:" is a finding
    return None
