"""A line break is a wrap, or the end of a sentence. Punctuation settles some, and a network the rest."""

import re
from functools import cached_property
from typing import NamedTuple

from hilum.reports.parsing.examination import title_at_start
from hilum.reports.parsing.headings import LONGEST_HEADING, section_named, section_of_stamp
from hilum.reports.parsing.plain_text import LINE, PARAGRAPH
from hilum.reports.parsing.sentence_ends import ABBREVIATIONS
from hilum.words import WORD

WORDS_BEFORE = 7
WORDS_AFTER = 5
FEATURE_COUNT = 20

_BREAK = re.compile(f"[{LINE}{PARAGRAPH}]")
_ABBREVIATED = "|".join(word for words in ABBREVIATIONS.values() for word in words)
_ENDS_WITH_ABBREVIATION = re.compile(rf"(?i)(?:\b(?:{_ABBREVIATED})|\b[a-z])\.$")
_STOP_INSIDE_LINE = re.compile(r"\w\w\. \w")
_LEADS_INTO_LIST = re.compile(r"(?i)\b(?:of|for|no|without|following|includes?) ?:$")  # "No evidence of:"
_FIELD = re.compile(r"[^\W\d_][\w/-]*(?: [\w/-]+){0,3} ?[:?] ?\w")  # of a form, as in "Effusion: no"
_BULLETS = tuple("-*•·–")
_USUAL_WIDTH = 80
_CHARACTERS_SEEN = 120  # on each side of a break


class OpenBreak(NamedTuple):
    """A break that the network must judge."""

    position: int
    before: list[str]  # the last words of the line
    after: list[str]
    features: list[float]


class LineBreaks(NamedTuple):
    wraps: set[int]  # the positions of those that are known to be wraps
    open: list[OpenBreak]
    deliberate: set[int]  # where the next word would have fitted on the line, or a paragraph ends


def find_line_breaks(text: str) -> LineBreaks:
    breaks = LineBreaks(set(), [], set())
    lines = _BREAK.split(text)
    if len(lines) == 1:
        return breaks
    page = _Page(text, lines)
    position = -1
    in_list = False
    for number, line in enumerate(lines[:-1]):
        position += len(line) + 1
        following = lines[number + 1]
        if not line or not following:
            continue
        if page.spare_room(number) >= 0 or (text[position] == PARAGRAPH and not page.is_double_spaced):
            breaks.deliberate.add(position)
        ends_list = in_list and following[0].isupper()
        in_list = (in_list or bool(_LEADS_INTO_LIST.search(line[-20:]))) and following.startswith(_BULLETS)
        if ends_list or _starts_with_heading(following) or (_FIELD.match(line) and _FIELD.match(following)):
            continue
        if section_of_stamp(line) or (position in breaks.deliberate and _borders_a_title(line, following)):
            continue
        if in_list or line.endswith(":"):
            breaks.wraps.add(position)
        elif not line.endswith((".", "!")) or _ENDS_WITH_ABBREVIATION.search(line[-10:]):
            before = WORD.findall(line[-_CHARACTERS_SEEN:])[-WORDS_BEFORE:]
            after = WORD.findall(following[:_CHARACTERS_SEEN])[:WORDS_AFTER]
            breaks.open.append(OpenBreak(position, before, after, page.features(number, text[position])))
    return breaks


def _borders_a_title(line: str, following: str) -> bool:
    if not line[0].isupper() or following[0].islower():
        return False
    _, _, last_word = line.rpartition(" ")
    may_be_letterhead = ":" not in line and last_word.istitle()
    return title_at_start(line) == line or (may_be_letterhead and title_at_start(following) == following)


def _starts_with_heading(line: str) -> bool:
    words, colon, _ = line[:LONGEST_HEADING].partition(":")
    return bool(colon and section_named(words))


class _Page:
    """What the shape of the whole text says about each of its breaks."""

    def __init__(self, text: str, lines: list[str]) -> None:
        self._lines = lines
        self._width = max(map(len, lines))
        self._text = text
        self.is_double_spaced = LINE not in text and len(lines) > 3

    @cached_property
    def _of_page(self) -> list[float]:
        text = self._text
        lines = self._lines
        unfinished = [number for number, line in enumerate(lines[:-1]) if not line.endswith((".", ":"))]
        full = sum(self.spare_room(number) < 0 for number in unfinished)
        return [
            text.isupper(),
            text.islower(),
            self.is_double_spaced,
            min(len(lines), 10) / 10,
            min(self._width / _USUAL_WIDTH, 2),
            full / max(1, len(unfinished)),
            min(len(_STOP_INSIDE_LINE.findall(text)), 4) / 4,
            text.rstrip().endswith("."),
        ]

    def spare_room(self, number: int, width: int | None = None) -> int:
        """In characters, had the next word gone on this line."""
        next_word, _, _ = self._lines[number + 1].partition(" ")
        return (width or self._width) - len(self._lines[number]) - 1 - len(next_word)

    def features(self, number: int, kind: str) -> list[float]:
        line = self._lines[number]
        following = self._lines[number + 1]
        nearby_width = max(map(len, self._lines[max(0, number - 2) : number + 3]))
        _, _, last_word = line.rpartition(" ")
        return [
            *self._of_page,
            kind == PARAGRAPH,
            _squashed(self.spare_room(number)),
            _squashed(self.spare_room(number, nearby_width)),
            min(len(line) / _USUAL_WIDTH, 2),
            following[0].islower(),
            following[0].isupper() and following[1:2].islower(),
            following[:2].isupper(),
            last_word[:1].isupper(),
            line.isupper(),
            line[0].islower(),
            section_named(line) is not None,
            section_named(following) is not None,
        ]


def _squashed(characters: int) -> float:
    return max(-1, min(characters / 8, 2))
