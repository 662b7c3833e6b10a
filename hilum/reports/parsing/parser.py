"""The steps from a table of reports to their sentences and statuses."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import pandas as pd

from hilum.files.digests import digest
from hilum.reports.parsing import examination
from hilum.reports.parsing.language import is_foreign
from hilum.reports.parsing.line_breaks import find_line_breaks
from hilum.reports.parsing.networks import KINDS, MODEL, Networks, Scores, shipped_networks
from hilum.reports.parsing.plain_text import PlainText, plain_text
from hilum.reports.parsing.records import ADDENDUM, ParsedReport, Role, Section, Sentence, Status
from hilum.reports.parsing.roles import CLASSES, ROLE_UNDER, film_sections, places_of, superseded_by_final
from hilum.reports.parsing.scope import Scope, scopes_of
from hilum.reports.parsing.segments import Segment, find_segments, text_for_network

MAX_SENTENCES = 2_000  # a report with more is flagged
_MAX_LINES = 20_000
# Probabilities. Losing a finding is worse than reading a sentence too many.
_WRAP_FROM = 0.4
_FILM_FROM = 0.3
_DOUBTFUL_FROM = 0.05
_AMENDMENT_FROM = 0.8
_OTHER_KIND_FROM = 0.6
_SURE_HEADINGS = ("history", "indication", "quoted", "preliminary", "footer")
_TITLES_WITHIN = 8  # sentences of the top


class _Segmented(NamedTuple):
    plain: PlainText
    segments: list[Segment]
    places: list[int]


def parse_reports(reports: pd.DataFrame, networks: Networks | None = None) -> list[ParsedReport]:
    """Parse a table from `read_reports`. Each result depends on its own row alone."""
    networks = networks or shipped_networks()
    columns = reports["sections"].tolist()
    segmented = _segment(reports["text"].tolist(), columns, networks)
    scopes = scopes_of(reports)
    parsed = [ParsedReport(Status.UNRECOGNISED if report.segments else Status.EMPTY, []) for report in segmented]
    rows = [row for row, report in enumerate(segmented) if 0 < len(report.segments) <= MAX_SENTENCES]
    if not rows:
        return parsed
    texts = [[text_for_network(segment) for segment in segmented[row].segments] for row in rows]
    answers = networks.classify(texts, [segmented[row].places for row in rows])
    for row, (roles, kinds) in zip(rows, answers, strict=True):
        sentences = _sentences(segmented[row], columns[row], roles)
        parsed[row] = _judge(sentences, segmented[row].segments, kinds, scopes[row], networks)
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


def _sentences(report: _Segmented, columns: Sequence[Section], probabilities: Scores) -> list[Sentence]:
    """The network's roles, except where a column or a final report's heading leaves no doubt."""
    of_film = probabilities[:, :2].sum(1).tolist()
    of_amendment = probabilities[:, 1].tolist()
    other_roles = [Role(CLASSES[2 + best]) for best in probabilities[:, 2:].argmax(1).tolist()]
    places = [report.plain.place_of(segment.start, segment.end) for segment in report.segments]
    certain = dict.fromkeys(superseded_by_final(report.segments), Role.SUPERSEDED)
    for column in columns:
        if column.name in ROLE_UNDER:
            inside = [number for number, (start, _, _) in enumerate(places) if column.start <= start < column.end]
            certain |= dict.fromkeys(inside, ROLE_UNDER[column.name])

    roles = [
        certain.get(number) or (Role.FILM if probability >= _FILM_FROM else other_roles[number])
        for number, probability in enumerate(of_film)
    ]
    if Role.FILM not in roles:  # a wet read counts where there is no report yet
        roles = [Role.FILM if role is Role.SUPERSEDED else role for role in roles]
    sections = film_sections(report.segments, [role is Role.FILM for role in roles], _first_section(columns))
    sentences = []
    for number, (segment, (start, end, anchors), role) in enumerate(zip(report.segments, places, roles, strict=True)):
        section = ADDENDUM if of_amendment[number] >= _AMENDMENT_FROM else sections[number]
        is_announced = number in certain or _is_announced(segment)
        is_doubtful = role is not Role.FILM and not is_announced and of_film[number] >= _DOUBTFUL_FROM
        sentences.append(Sentence(segment.text, start, end, section, role, is_doubtful, anchors))
    return sentences


def _is_announced(segment: Segment) -> bool:
    """Whether it directly follows a heading that agrees with setting it aside."""
    return bool(segment.headings) and segment.headings[-1] in _SURE_HEADINGS


def _judge(
    sentences: list[Sentence], segments: list[Segment], kinds: Scores, scope: Scope, networks: Networks
) -> ParsedReport:
    film_texts = [sentence.text for sentence in sentences if sentence.role is Role.FILM]
    if is_foreign(" ".join(film_texts or [sentence.text for sentence in sentences]), networks.vocabulary.row_of):
        return ParsedReport(Status.OTHER_LANGUAGE, [])
    is_only_a_request = all(sentence.role in (Role.HISTORY, Role.TECHNIQUE) for sentence in sentences)
    if kinds[KINDS.index("not_reported")] >= _OTHER_KIND_FROM and not is_only_a_request:
        return ParsedReport(Status.NOT_REPORTED, [])
    if not scope.any_exam and not _is_chest_radiograph(sentences, segments, kinds, scope):
        return ParsedReport(Status.OTHER_EXAM, [])
    wanted = ParsedReport(Status.READ, [sentence for sentence in sentences if sentence.section in scope.sections])
    may_have_findings = any(sentence.role is Role.FILM or sentence.is_doubtful for sentence in wanted.sentences)
    return wanted if may_have_findings else ParsedReport(Status.EMPTY, [])


def _is_chest_radiograph(sentences: list[Sentence], segments: list[Segment], kinds: Scores, scope: Scope) -> bool:
    """By the metadata, then the title, then the text. With no sign of anything else, it is one."""
    answer = examination.by_metadata(scope.modality, scope.description) if scope.modality or scope.description else None
    if answer is None:
        answer = examination.by_titles(_titles(sentences, segments))
    return bool(kinds[KINDS.index("other")] < _OTHER_KIND_FROM) if answer is None else answer


def _titles(sentences: list[Sentence], segments: list[Segment]) -> list[str]:
    """What names the examination stands above its findings, or under a heading such as "Exam"."""
    titles = []
    is_above_findings = True
    for sentence, segment in zip(sentences[:_TITLES_WITHIN], segments, strict=False):
        is_above_findings = is_above_findings and sentence.role is not Role.FILM
        if sentence.role is Role.TECHNIQUE and (is_above_findings or "technique" in segment.headings):
            titles.append(sentence.text)
    return titles
