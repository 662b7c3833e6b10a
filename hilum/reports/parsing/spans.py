"""Stretches of several sentences whose role is certain from how they open and close."""

import re
from collections.abc import Sequence

from hilum.reports.parsing.examination import by_title, names_other_modality, title_at_start
from hilum.reports.parsing.headings import is_for_patients
from hilum.reports.parsing.records import ADDENDUM, FINDINGS, Role
from hilum.reports.parsing.roles import starts_line, starts_paragraph
from hilum.reports.parsing.segments import Segment

_DRAFTS = {"preliminary", "provisional"}
_OPENS_QUOTATION = re.compile(r"""(?<![\w.])["“]\w[^"”]*$""")
_QUOTATION_MARK = re.compile(r'["”]')
_ECG = re.compile(r"(?i)e[ck]g")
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


def of_second_examination(segments: Sequence[Segment], places: Sequence[int], roles: Sequence[Role]) -> list[int]:
    """The paragraph below a report that a title such as "USG abdomen" opens, or all of that examination's report."""
    inside = []
    has_findings = False
    opened_at = None
    is_whole_report = False
    for number, (segment, role) in enumerate(zip(segments, roles, strict=True)):
        title = title_at_start(segment.text)
        stands_apart = starts_line(places[number]) and not segment.headings
        if title and has_findings and stands_apart and _is_other_study(title, roles[number - 1 : number + 1]):
            opened_at = number
            is_whole_report = title == segment.text and _has_own_findings(segments, number)
        elif opened_at is not None:
            follows_title = number == opened_at + 1 and ":" not in segments[opened_at].text
            ends_paragraph = segment.headings or (starts_paragraph(places[number]) and not follows_title)
            if (title and by_title(title)) or ADDENDUM in segment.headings or (ends_paragraph and not is_whole_report):
                opened_at = None
        if opened_at is not None and role is Role.FILM:
            inside.append(number)
        has_findings = has_findings or (role is Role.FILM and title != segment.text)
    return inside


def _is_other_study(title: str, roles_up_to_it: Sequence[Role]) -> bool:
    """Not one that is advised, nor "ECG:", which may name the leads on the film."""
    return names_other_modality(title) and Role.RECOMMENDATION not in roles_up_to_it and not _ECG.fullmatch(title)


def _has_own_findings(segments: Sequence[Segment], title: int) -> bool:
    return any(FINDINGS in segment.headings for segment in segments[title + 1 : title + 6])
