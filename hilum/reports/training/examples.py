"""What the networks learn from a report that has been laid out. It is cut up by the parser's own code."""

from collections import Counter
from typing import NamedTuple

from hilum.reports.parsing.line_breaks import OpenBreak, find_line_breaks
from hilum.reports.parsing.networks import KINDS
from hilum.reports.parsing.roles import CLASSES, places_of
from hilum.reports.parsing.segments import find_segments, text_for_network
from hilum.reports.parsing.vocabulary import words_of
from hilum.reports.training.layouts import LaidOut

IGNORED = -100


class Example(NamedTuple):
    sentences: list[list[str]]  # their words
    places: list[int]
    classes: list[int]
    kind: int
    breaks: list[OpenBreak]
    are_wraps: list[bool]


def example_of(report: LaidOut, kind: str) -> Example:
    breaks = find_line_breaks(report.text)
    are_wraps = [found.position in report.wraps for found in breaks.open]
    wraps = breaks.wraps | {found.position for found in breaks.open if found.position in report.wraps}
    segments = find_segments(report.text, wraps)
    return Example(
        sentences=[words_of(text_for_network(segment)) for segment in segments],
        places=places_of(segments, report.text, breaks.deliberate),
        classes=[_class_of(report.roles[segment.start : segment.end]) for segment in segments],
        kind=KINDS.index(kind),
        breaks=breaks.open,
        are_wraps=are_wraps,
    )


def _class_of(roles: list[str]) -> int:
    """Where two sentences were run together, any word about this film makes the whole so."""
    counts = Counter(roles)
    role = "film" if "film" in counts else counts.most_common(1)[0][0]
    return CLASSES.index(role) if role else IGNORED
