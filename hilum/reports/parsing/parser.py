"""The steps from a table of reports to their sentences and statuses."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import pandas as pd

from hilum.files.digests import digest
from hilum.reports.parsing.combined import in_shared_impressions, under_other_titles
from hilum.reports.parsing.doubts import is_code, speaks_of_today
from hilum.reports.parsing.examination import title_at_start
from hilum.reports.parsing.judging import TITLES_WITHIN, is_snippet, judge
from hilum.reports.parsing.language import without_foreign_footer
from hilum.reports.parsing.line_breaks import find_line_breaks
from hilum.reports.parsing.networks import MODEL, Networks, Scores, shipped_networks
from hilum.reports.parsing.plain_text import PlainText, plain_text
from hilum.reports.parsing.records import ADDENDUM, ParsedReport, Role, Section, Sentence, Status
from hilum.reports.parsing.roles import CLASSES, ROLE_UNDER, addendum_above, film_sections, places_of
from hilum.reports.parsing.scope import Scope, scopes_of
from hilum.reports.parsing.segments import Segment, find_segments, text_for_network
from hilum.reports.parsing.spans import notes_for_patients, quoted_roles, superseded_by_final

MAX_SENTENCES = 2_000  # a report with more is flagged
_MAX_LINES = 20_000
# Probabilities. Losing a finding is worse than reading a sentence too many.
_WRAP_FROM = 0.4
_FILM_FROM = 0.35
_DOUBTFUL_FROM = 0.05
_AMENDMENT_FROM = 0.8
_SURE_HEADINGS = ("history", "indication", "quoted", "preliminary", "footer")
_TAKEN_FOR_TITLE = (Role.FILM, Role.OTHER_EXAM, Role.BOILERPLATE, Role.HISTORY)  # not a comparison, nor advice


class _Segmented(NamedTuple):
    plain: PlainText
    segments: list[Segment]
    places: list[int]


def parse_reports(reports: pd.DataFrame, networks: Networks | None = None) -> list[ParsedReport]:
    """Parse a table from `read_reports`. Each result depends on its own row alone."""
    networks = networks or shipped_networks()
    columns = reports["sections"].tolist()
    given = reports["text"].tolist()
    segmented = _segment(given, columns, networks)
    scopes = scopes_of(reports)
    parsed = [ParsedReport(Status.UNRECOGNISED if report.segments else Status.EMPTY, []) for report in segmented]
    rows = [row for row, report in enumerate(segmented) if 0 < len(report.segments) <= MAX_SENTENCES]
    rows = [row for row in rows if not is_code(given[row])]
    if not rows:
        return parsed
    texts = [[text_for_network(segment) for segment in segmented[row].segments] for row in rows]
    answers = networks.classify(texts, [segmented[row].places for row in rows])
    for row, (roles, kinds) in zip(rows, answers, strict=True):
        sentences = _sentences(segmented[row], columns[row], roles, scopes[row])
        sentences = without_foreign_footer(sentences, networks.vocabulary.row_of)
        parsed[row] = judge(sentences, segmented[row].segments, kinds, scopes[row], networks.vocabulary.row_of)
    return parsed


@cache
def parser_digest() -> str:
    """Of the shipped networks. A workspace records it, and so knows when `hilum reread` would read differently."""
    return digest(*(path.read_bytes() for path in sorted(MODEL.glob("*.onnx"))))


def _segment(texts: list[str], columns: list[Sequence[Section]], networks: Networks) -> list[_Segmented]:
    plain_texts = [plain_text(text, networks.vocabulary.row_of) for text in texts]
    line_breaks = [find_line_breaks(plain.text) for plain in plain_texts]
    open_breaks = [(breaks, found) for breaks in line_breaks for found in breaks.open[:_MAX_LINES]]
    probabilities = networks.wrap_probabilities([found for _, found in open_breaks])
    for (breaks, found), probability in zip(open_breaks, probabilities, strict=True):
        if probability >= _WRAP_FROM:
            breaks.wraps.add(found.position)
    segmented = []
    for plain, breaks, sections in zip(plain_texts, line_breaks, columns, strict=True):
        segments = find_segments(plain.text, breaks.wraps)
        places = places_of(segments, plain.text, breaks.deliberate, _first_section(sections))
        segmented.append(_Segmented(plain, segments, places))
    return segmented


def _first_section(columns: Sequence[Section]) -> str:
    return columns[0].name if columns else ""


def _sentences(report: _Segmented, columns: Sequence[Section], probabilities: Scores, scope: Scope) -> list[Sentence]:
    """The network's roles, except where a column, a heading, a title or quotation marks leave no doubt."""
    segments = report.segments
    of_film = probabilities[:, :2].sum(1).tolist()
    other_roles = [Role(CLASSES[2 + best]) for best in probabilities[:, 2:].argmax(1).tolist()]
    spans = [report.plain.place_of(segment.start, segment.end) for segment in segments]
    film_from = _DOUBTFUL_FROM if is_snippet(segments) else _FILM_FROM
    likely = [Role.FILM if chance >= film_from else role for chance, role in zip(of_film, other_roles, strict=True)]

    certain = _certain_roles(report, likely)
    for column in columns:
        if column.name in ROLE_UNDER:
            inside = [number for number, (start, _, _) in enumerate(spans) if column.start <= start < column.end]
            certain |= dict.fromkeys(inside, ROLE_UNDER[column.name])
    roles = [certain.get(number, role) for number, role in enumerate(likely)]
    if scope.any_exam:
        roles = [Role.FILM if role is Role.OTHER_EXAM else role for role in roles]
    if Role.FILM not in roles:  # a wet read counts where there is no report yet
        roles = [Role.FILM if role is Role.SUPERSEDED else role for role in roles]
    unsettled = [number for number in in_shared_impressions(segments, roles) if number not in certain]
    shared = {number for number in unsettled if of_film[number] >= _DOUBTFUL_FROM}
    roles = [Role.FILM if number in shared else role for number, role in enumerate(roles)]

    sections = _sections(report, roles, probabilities[:, 1].tolist(), _first_section(columns))
    sentences = []
    for number, (segment, (start, end, anchors), role) in enumerate(zip(segments, spans, roles, strict=True)):
        is_sure = role is Role.FILM or number in certain or _is_announced(segment)
        may_be_of_film = of_film[number] >= _DOUBTFUL_FROM or speaks_of_today(segment.text, role)
        is_doubtful = number in shared or (may_be_of_film and not is_sure)
        sentences.append(Sentence(segment.text, start, end, sections[number], role, is_doubtful, anchors))
    return sentences


def _certain_roles(report: _Segmented, likely: list[Role]) -> dict[int, Role]:
    certain = quoted_roles(report.segments, likely)
    certain |= dict.fromkeys(notes_for_patients(report.segments, likely), Role.BOILERPLATE)
    certain |= dict.fromkeys(under_other_titles(report.segments, report.places, likely), Role.OTHER_EXAM)
    for number, segment in enumerate(report.segments[:TITLES_WITHIN]):
        if not segment.headings and likely[number] in _TAKEN_FOR_TITLE and title_at_start(segment.text) == segment.text:
            certain[number] = Role.TECHNIQUE
    return certain | dict.fromkeys(superseded_by_final(report.segments), Role.SUPERSEDED)


def _sections(report: _Segmented, roles: list[Role], of_amendment: list[float], first_section: str) -> list[str]:
    """By the headings. The network finds an addendum whose heading is not known."""
    sections = film_sections(report.segments, roles, first_section)
    above = addendum_above(report.segments, report.places, roles)
    if not above:
        pairs = zip(sections, of_amendment, strict=True)
        return [ADDENDUM if chance >= _AMENDMENT_FROM else section for section, chance in pairs]
    original = film_sections(report.segments[above.stop :], roles[above.stop :])
    return sections[: above.start] + [ADDENDUM] * len(above) + original


def _is_announced(segment: Segment) -> bool:
    """Whether it directly follows a heading that agrees with setting it aside."""
    return bool(segment.headings) and segment.headings[-1] in _SURE_HEADINGS
