"""What the parser makes of a report."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from enum import StrEnum
from operator import itemgetter
from typing import NamedTuple

FINDINGS = "findings"
IMPRESSION = "impression"
ADDENDUM = "addendum"
FILM_SECTIONS = (FINDINGS, IMPRESSION, ADDENDUM)

Anchor = tuple[int, int]  # a position in plain text, and the same place in the text as it was given


class Status(StrEnum):
    """Only a report that was read has cells."""

    READ = "read"
    EMPTY = "empty"  # it says nothing about a film
    UNRECOGNISED = "unrecognised"  # no finding was recognised, or one could not be told from the text around it
    OTHER_EXAM = "other_exam"
    OTHER_LANGUAGE = "other_language"
    NOT_REPORTED = "not_reported"  # cancelled, or stored with no reading


class Role(StrEnum):
    """Only a sentence about this film gives cells."""

    FILM = "film"
    HISTORY = "history"
    COMPARISON = "comparison"
    TECHNIQUE = "technique"
    RECOMMENDATION = "recommendation"
    COMMUNICATION = "communication"
    SUPERSEDED = "superseded"
    BOILERPLATE = "boilerplate"
    OTHER_EXAM = "other_exam"  # what another examination in the same report shows


class Section(NamedTuple):
    """The stretch of a report that came from one column of its table."""

    name: str
    start: int
    end: int  # exclusive


class Sentence(NamedTuple):
    text: str  # plain, and on one line
    start: int  # characters into the report as it was given
    end: int  # exclusive
    section: str  # findings, impression or addendum
    role: Role = Role.FILM
    is_doubtful: bool = False  # set aside but perhaps about this film, or kept but perhaps about another
    anchors: tuple[Anchor, ...] = ()  # where markup or spacing makes `text` differ in length from the report

    @property
    def is_shared(self) -> bool:
        """Whether it is in an impression that sums up this film and another examination together."""
        return self.is_doubtful and self.role is Role.FILM

    def place_of(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` lies in the report."""
        if not self.anchors:
            return self.start + start, self.start + end
        return given_span(((0, self.start), *self.anchors), start, end)


class ParsedReport(NamedTuple):
    status: Status
    sentences: list[Sentence]  # of every role

    @property
    def film_sentences(self) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.role is Role.FILM]

    @property
    def texts_to_extract(self) -> list[str]:
        """Those about this film, those that may be, advice, and what another examination shows."""
        roles = (Role.FILM, Role.RECOMMENDATION, Role.OTHER_EXAM)
        return [sentence.text for sentence in self.sentences if sentence.role in roles or sentence.is_doubtful]


def given_span(anchors: Sequence[Anchor], start: int, end: int) -> tuple[int, int]:
    """From plain text to the text as given. The anchors are in order, and the first is at 0."""
    plain_start, given_start = anchors[bisect_right(anchors, start, key=itemgetter(0)) - 1]
    plain_end, given_end = anchors[max(0, bisect_left(anchors, end, key=itemgetter(0)) - 1)]
    return given_start + start - plain_start, given_end + end - plain_end
