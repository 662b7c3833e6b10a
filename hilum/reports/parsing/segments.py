"""Cut plain text into sentences, each with the headings that stand before it."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from hilum.reports.parsing.headings import LONGEST_HEADING, heading_at_end, section_named, section_of_stamp
from hilum.reports.parsing.plain_text import LINE, PARAGRAPH
from hilum.reports.parsing.sentence_ends import split_sentences

_BREAK = re.compile(f"[{LINE}{PARAGRAPH}]")
_AS_SPACES = str.maketrans({LINE: " ", PARAGRAPH: " "})
_COLON = re.compile(r":(?!\d\d\b)")  # not a time's
# Read backwards, past the stops of a time, "Dr." and "Prov.".
_BEFORE_COLON = re.compile(r"(?i)(?:[^.:;!?]|(?<=\d)[.:](?=\d)|\.(?=(?:rd|vorp)\b))*")
# With no colon: "Conclusion - Fibrosis", "[Findings] Clear", or "FINDINGS The lungs are clear".
_WITHOUT_COLON = re.compile(r"([A-Za-z ]{3,40}?)(?: ?[-–—=;]+ |\] ?)|\[?([A-Z][A-Z ]{3,40}) (?=[A-Z]?[a-z]|\d\.)")
_WORD_OF_LETTERS = re.compile(r"[^\W\d_]\S*")
_ALL_BUT_WORDS = " .:-–—=_#*[]"
_MOST_WORDS_WITHOUT_COLON = 4


class Segment(NamedTuple):
    start: int  # in the plain text
    end: int
    text: str
    headings: tuple[str, ...]  # the sections that open between the sentence before and this one
    heading_words: str


class _Piece(NamedTuple):
    start: int
    end: int
    section: str | None = None  # if it is a heading


def find_segments(text: str, wraps: Collection[int]) -> list[Segment]:
    """`wraps` are the positions of the line breaks that end nothing."""
    flat = text.translate(_AS_SPACES)
    segments = []
    headings: list[str] = []
    heading_words = ""
    start = 0
    for end in [*(found.start() for found in _BREAK.finditer(text) if found.start() not in wraps), len(text)]:
        for piece in _pieces(flat, start, end):
            words = flat[piece.start : piece.end]
            if piece.section:
                headings.append(piece.section)
                heading_words = f"{heading_words[-LONGEST_HEADING:]} {words}"
            else:
                segments.append(Segment(piece.start, piece.end, words, tuple(headings), heading_words))
                headings = []
                heading_words = ""
        start = end + 1
    return segments


def text_for_network(segment: Segment) -> str:
    return f"{segment.heading_words} {segment.text}"


def _pieces(text: str, start: int, end: int) -> Iterator[_Piece]:
    for colon in _COLON.finditer(text, start, end):
        backwards = _BEFORE_COLON.match(text[max(start, colon.start() - LONGEST_HEADING) : colon.start()][::-1])
        words = backwards[0][::-1] if backwards else ""
        heading = heading_at_end(words)
        if heading:
            offset, section = heading
            heading_start = colon.start() - len(words) + offset
            yield from _sentences_and_bare_headings(text, start, heading_start)
            yield _Piece(heading_start, colon.end(), section)
            start = colon.end()
    yield from _sentences_and_bare_headings(text, start, end)


def _sentences_and_bare_headings(text: str, start: int, end: int) -> Iterator[_Piece]:
    for first, stop in split_sentences(text, start, end) if end > start else ():
        heading = _heading_with_no_colon(text[first:stop])
        if not heading:
            yield _Piece(first, stop)
            continue
        length, section = heading
        yield _Piece(first, first + length, section)
        for rest in split_sentences(text, first + length, stop):
            yield _Piece(*rest)


@lru_cache(maxsize=50_000)
def _heading_with_no_colon(sentence: str) -> tuple[int, str] | None:
    """The length and the section of the heading that the sentence is, or starts with."""
    section = _bare_heading(sentence) or section_of_stamp(sentence)
    if section:
        return len(sentence), section
    opening = _WITHOUT_COLON.match(sentence)
    section = _bare_heading(opening[1] or opening[2]) if opening else None
    return (opening.end(), section) if opening and section else None


def _bare_heading(words: str) -> str | None:
    """Only a few words, so that "Addendum to add a small effusion" stays a sentence."""
    if len(words) > LONGEST_HEADING or _COLON.search(words):
        return None
    is_short = len(_WORD_OF_LETTERS.findall(words)) <= _MOST_WORDS_WITHOUT_COLON
    return section_named(words.strip(_ALL_BUT_WORDS)) if is_short else None
