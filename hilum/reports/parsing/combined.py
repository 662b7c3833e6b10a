"""A report of a chest radiograph together with another examination: whose findings are whose, and whose impression."""

from collections.abc import Sequence

from hilum.reports.parsing.examination import by_title, is_wholly_other, names_other_modality, title_at_start
from hilum.reports.parsing.records import ADDENDUM, FINDINGS, IMPRESSION, Role
from hilum.reports.parsing.roles import starts_line, starts_paragraph
from hilum.reports.parsing.segments import Segment

_STATE_FINDINGS = (Role.FILM, Role.OTHER_EXAM)
_HEADING_WITHIN = 5  # sentences of its report's title


def chest_titles(segments: Sequence[Segment], roles: Sequence[Role]) -> list[int]:
    """The sentences that are, or start with, the name of this chest radiograph."""
    titled = (number for number, role in enumerate(roles) if role in (Role.FILM, Role.TECHNIQUE))
    return [number for number in titled if by_title(title_at_start(segments[number].text))]


def under_other_titles(segments: Sequence[Segment], places: Sequence[int], roles: Sequence[Role]) -> list[int]:
    """The findings that a title such as "USG abdomen" opens, above this film's or below them."""
    titles = {number: title for number, segment in enumerate(segments) if (title := title_at_start(segment.text))}
    others = [number for number, title in titles.items() if is_wholly_other(title)]
    if not others:
        return []
    findings = (number for number, role in enumerate(roles) if role is Role.FILM)
    first_finding = next((number for number in findings if titles.get(number) != segments[number].text), len(roles))
    last_chest_title = max(chest_titles(segments, roles), default=0)
    inside: list[int] = []
    end = 0
    for number in others:
        is_advised = Role.RECOMMENDATION in roles[max(0, number - 1) : number + 1]
        is_below_film = number > first_finding and starts_line(places[number]) and not segments[number].headings
        is_above_film = number < last_chest_title and roles[number] in (Role.OTHER_EXAM, Role.TECHNIQUE)
        if number >= end and (is_below_film or is_above_film) and not is_advised:
            end = _end_of_part(segments, places, number)
            inside += range(number, end)
    return [number for number in inside if roles[number] in _STATE_FINDINGS]


def in_shared_impressions(segments: Sequence[Segment], roles: Sequence[Role]) -> list[int]:
    """The findings in each impression that does not follow this film's findings alone, and is not marked as its own."""
    if Role.OTHER_EXAM not in roles:
        return []
    shared = []
    reported: set[Role] = set()  # since the last impression
    in_impression = False
    is_shared = False
    is_under_film_name = False
    has_scan = any(names_other_modality(title_at_start(segment.text)) for segment in segments)
    for number, (segment, role) in enumerate(zip(segments, roles, strict=True)):
        title = title_at_start(segment.text)
        if IMPRESSION in segment.headings:
            in_impression = True
            is_shared = reported != {Role.FILM}
            reported = set()
        elif FINDINGS in segment.headings or title == segment.text or (title and not is_shared):
            in_impression = False
        names_film = _names_film(segment, beside_scan=has_scan)
        stays_under_name = is_under_film_name and role is Role.FILM and not segment.headings
        is_under_film_name = stays_under_name or (names_film and ":" not in segment.text)
        if role not in _STATE_FINDINGS or title == segment.text:
            continue
        if not in_impression:
            reported.add(role)
        elif is_shared and not names_film and not is_under_film_name:
            shared.append(number)
    return shared


def _end_of_part(segments: Sequence[Segment], places: Sequence[int], start: int) -> int:
    """It ends with its paragraph, unless it is a whole report with its own heading for the findings."""
    is_title_alone = ":" not in segments[start].text
    is_scan = names_other_modality(title_at_start(segments[start].text))
    below = segments[start + 1 : start + 1 + _HEADING_WITHIN]
    is_whole_report = is_title_alone and any(FINDINGS in segment.headings for segment in below)
    for number in range(start + 1, len(segments)):
        segment = segments[number]
        follows_title = is_title_alone and number == start + 1
        ends_paragraph = segment.headings or (starts_paragraph(places[number]) and not follows_title)
        if _names_film(segment, beside_scan=is_scan) or ADDENDUM in segment.headings:
            return number
        if ends_paragraph and not is_whole_report:
            return number
    return len(segments)


def _names_film(segment: Segment, *, beside_scan: bool) -> bool:
    """Whether it is, or starts with, the film's name. A bare "Chest" will do, unless it may be a part of a scan."""
    label, _, _ = segment.text.partition(":")
    return by_title(title_at_start(label if beside_scan else f"XR {label}")) is True
