"""Each sentence's role: what the network is told of its place, and what is made of the network's answer."""

from collections.abc import Collection, Sequence

from hilum.reports.parsing.headings import SECTIONS
from hilum.reports.parsing.plain_text import PARAGRAPH
from hilum.reports.parsing.records import ADDENDUM, FILM_SECTIONS, FINDINGS, Role
from hilum.reports.parsing.segments import Segment

# The network's classes. An amendment is about this film too, and overrides what came before it.
AMENDMENT = "amendment"
CLASSES = [Role.FILM, AMENDMENT, *(role for role in Role if role is not Role.FILM)]
ROLE_UNDER = {
    "indication": Role.HISTORY,
    "history": Role.HISTORY,
    "technique": Role.TECHNIQUE,
    "comparison": Role.COMPARISON,
    "recommendation": Role.RECOMMENDATION,
    "preliminary": Role.SUPERSEDED,
    "notification": Role.COMMUNICATION,
}
_ORIGINAL = "original"
_QUOTING = {"quoted", "preliminary", "provisional"}
_OPEN_A_REPORT = {FINDINGS, "final", "history", "indication", "technique"}

# A sentence's place is a set of these, kept as the bits of a number.
_UNDER = {section: 1 << bit for bit, section in enumerate(["", *SECTIONS])}
_OPENS = {section: 1 << bit for bit, section in enumerate(SECTIONS, len(_UNDER))}
_STARTS_LINE, _STARTS_PARAGRAPH, _PAST_FIRST_LINE, _PAST_FIRST_PARAGRAPH, _FINDINGS_FOLLOW, _FINDINGS_PRECEDE = (
    1 << bit for bit in range(len(_UNDER) + len(_OPENS), len(_UNDER) + len(_OPENS) + 6)
)
PLACE_BITS = _FINDINGS_PRECEDE.bit_length()


def places_of(
    segments: Sequence[Segment], text: str, deliberate: Collection[int], first_section: str = ""
) -> list[int]:
    """`deliberate` are the positions of the line breaks that no wrapping made."""
    with_findings = [number for number, segment in enumerate(segments) if FINDINGS in segment.headings]
    places = []
    section = first_section
    since_heading = 0
    previous_end = 0
    for number, segment in enumerate(segments):
        place = 0
        for position in range(previous_end, segment.start if deliberate else 0):
            if position in deliberate:
                place |= _STARTS_LINE | (_STARTS_PARAGRAPH if text[position] == PARAGRAPH else 0)
        if segment.headings:
            section = segment.headings[-1]
            since_heading = 0
            place |= sum({_OPENS[heading] for heading in segment.headings})
        elif place:
            since_heading |= _PAST_FIRST_LINE | (_PAST_FIRST_PARAGRAPH if place & _STARTS_PARAGRAPH else 0)
        if with_findings:
            place |= _FINDINGS_FOLLOW if number < with_findings[-1] else 0
            place |= _FINDINGS_PRECEDE if number >= with_findings[0] else 0
        places.append(place | since_heading | _UNDER[section])
        previous_end = segment.end
    return places


def starts_line(place: int) -> bool:
    return bool(place & _STARTS_LINE)


def starts_paragraph(place: int) -> bool:
    return bool(place & _STARTS_PARAGRAPH)


def film_sections(segments: Sequence[Segment], roles: Sequence[Role], first_section: str = "") -> list[str]:
    """The section that each sentence belongs to by the headings: findings, impression or addendum."""
    section = first_section if first_section in FILM_SECTIONS else FINDINGS
    sections = []
    has_report = False
    is_amended = False  # from then on, "Findings" is the addendum's own heading
    is_quoting = False  # and so may "Impression" be an older report's
    for segment, role in zip(segments, roles, strict=True):
        is_quoting = role is not Role.FILM and (is_quoting or not _QUOTING.isdisjoint(segment.headings))
        for heading in segment.headings:
            is_amended = (is_amended or (heading == ADDENDUM and has_report)) and heading != _ORIGINAL
            if heading == ADDENDUM or (heading in FILM_SECTIONS and not is_quoting):
                section = heading
            elif heading in ("final", "history", "indication", _ORIGINAL):
                section = FINDINGS
        sections.append(ADDENDUM if is_amended else section)
        has_report = has_report or (role is Role.FILM and section != ADDENDUM)
    return sections


def addendum_above(segments: Sequence[Segment], places: Sequence[int], roles: Sequence[Role]) -> range:
    """The sentences of an addendum that stands above the report that it amends."""
    first = next((number for number, segment in enumerate(segments) if ADDENDUM in segment.headings), None)
    if first is None or Role.FILM in roles[:first]:
        return range(0)
    original = next((number for number in range(first, len(roles)) if _ORIGINAL in segments[number].headings), None)
    if original is not None:
        return range(first, original)
    stated = next((number for number in range(first, len(roles)) if roles[number] is Role.FILM), len(roles))
    below = range(first + 1, len(roles))
    # The surest sign of where it ends counts: a report's heading, then a signature or a title, then a blank line.
    for ends in (
        [number for number in below if _OPEN_A_REPORT.intersection(segments[number].headings)],
        [number for number in below if number > stated and roles[number] in (Role.BOILERPLATE, Role.TECHNIQUE)],
        [number for number in below if number > stated and starts_paragraph(places[number])],
    ):
        if ends and ADDENDUM not in segments[ends[0]].headings:
            return range(first, ends[0])
    return range(0)
