"""Stretches of several sentences whose role is certain from how they open and close."""

import re
from collections.abc import Sequence

from hilum.reports.parsing.headings import is_for_patients
from hilum.reports.parsing.records import Role
from hilum.reports.parsing.segments import Segment

_DRAFTS = {"preliminary", "provisional"}
_OPENS_QUOTATION = re.compile(r"""(?<![\w.])["“]\w[^"”]*$""")
_QUOTATION_MARK = re.compile(r'["”]')
_MAY_QUOTE = (Role.COMPARISON, Role.HISTORY, Role.SUPERSEDED)
_LONGEST_QUOTATION = 20  # sentences


def superseded_by_final(segments: Sequence[Segment]) -> range:
    """The sentences from a preliminary reading's heading to that of a final report below it."""
    first = next((number for number, segment in enumerate(segments) if _DRAFTS.intersection(segment.headings)), None)
    if first is not None:
        for number in range(first + 1, len(segments)):
            if "final" in segments[number].headings:
                return range(first, number)
    return range(0)


def quoted_roles(segments: Sequence[Segment], roles: Sequence[Role]) -> dict[int, Role]:
    """A quotation that opens in a sentence which is set aside keeps that role until it closes."""
    quoted: dict[int, Role] = {}
    for first, (segment, role) in enumerate(zip(segments, roles, strict=True)):
        if role in _MAY_QUOTE and first not in quoted and _OPENS_QUOTATION.search(segment.text):
            following = range(first + 1, min(first + _LONGEST_QUOTATION, len(segments)))
            last = next((number for number in following if _QUOTATION_MARK.search(segments[number].text)), None)
            if last is not None and segments[last].text.rstrip(".)").endswith(('"', "”")):
                quoted |= dict.fromkeys(range(first, last + 1), role)
    return quoted


def notes_for_patients(segments: Sequence[Segment], roles: Sequence[Role]) -> list[int]:
    """Below a report, from a heading such as "Care at home" to the next."""
    inside = []
    has_findings = False
    is_inside = False
    for number, (segment, role) in enumerate(zip(segments, roles, strict=True)):
        if segment.headings:
            is_inside = has_findings and "footer" in segment.headings and is_for_patients(segment.heading_words)
        if is_inside:
            inside.append(number)
        has_findings = has_findings or role is Role.FILM
    return inside
