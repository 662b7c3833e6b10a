"""The steps from a table of reports to their sentences and statuses."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import pandas as pd

from hilum.files.digests import digest
from hilum.reports.parsing import examination
from hilum.reports.parsing.doubts import has_unreadable_findings, is_code, speaks_of_today
from hilum.reports.parsing.examination import title_at_start
from hilum.reports.parsing.language import is_foreign, without_foreign_footer
from hilum.reports.parsing.line_breaks import find_line_breaks
from hilum.reports.parsing.networks import KINDS, MODEL, Networks, Scores, shipped_networks
from hilum.reports.parsing.plain_text import PlainText, plain_text
from hilum.reports.parsing.records import ADDENDUM, ParsedReport, Role, Section, Sentence, Status
from hilum.reports.parsing.roles import CLASSES, ROLE_UNDER, addendum_above, film_sections, places_of
from hilum.reports.parsing.scope import Scope, scopes_of
from hilum.reports.parsing.segments import Segment, find_segments, text_for_network
from hilum.reports.parsing.spans import notes_for_patients, of_second_examination, quoted_roles, superseded_by_final

MAX_SENTENCES = 2_000  # a report with more is flagged
_MAX_LINES = 20_000
# Probabilities. Losing a finding is worse than reading a sentence too many.
_WRAP_FROM = 0.4
_FILM_FROM = 0.35
_DOUBTFUL_FROM = 0.05
_AMENDMENT_FROM = 0.8
_OTHER_KIND_FROM = 0.6
_OTHER_SNIPPET_FROM = 0.9
_SURE_HEADINGS = ("history", "indication", "quoted", "preliminary", "footer")
_FEW_WORDS = 2  # in each sentence
_TITLES_WITHIN = 8  # sentences of the top
_RUNS_INTO_FINDINGS = re.compile(r"(?i)\b(?:reveal|show|demonstrat)(?:s|es|ed|ing)(?: the following)? ?:")
_TAKEN_FOR_TITLE = (Role.FILM, Role.BOILERPLATE, Role.HISTORY)  # but "CT chest" may be a comparison, or advice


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


def _sentences(report: _Segmented, columns: Sequence[Section], probabilities: Scores, scope: Scope) -> list[Sentence]:
    """The network's roles, except where a column, a heading, a title or quotation marks leave no doubt."""
    segments = report.segments
    of_film = probabilities[:, :2].sum(1).tolist()
    other_roles = [Role(CLASSES[2 + best]) for best in probabilities[:, 2:].argmax(1).tolist()]
    spans = [report.plain.place_of(segment.start, segment.end) for segment in segments]
    film_from = _DOUBTFUL_FROM if _is_snippet(segments) else _FILM_FROM
    likely = [Role.FILM if chance >= film_from else role for chance, role in zip(of_film, other_roles, strict=True)]

    certain = _certain_roles(report, likely, scope)
    for column in columns:
        if column.name in ROLE_UNDER:
            inside = [number for number, (start, _, _) in enumerate(spans) if column.start <= start < column.end]
            certain |= dict.fromkeys(inside, ROLE_UNDER[column.name])
    roles = [certain.get(number, role) for number, role in enumerate(likely)]
    if Role.FILM not in roles:  # a wet read counts where there is no report yet
        roles = [Role.FILM if role is Role.SUPERSEDED else role for role in roles]

    sections = _sections(report, roles, probabilities[:, 1].tolist(), _first_section(columns))
    sentences = []
    for number, (segment, (start, end, anchors), role) in enumerate(zip(segments, spans, roles, strict=True)):
        is_sure = role is Role.FILM or number in certain or _is_announced(segment)
        is_doubtful = not is_sure and (of_film[number] >= _DOUBTFUL_FROM or speaks_of_today(segment.text, role))
        sentences.append(Sentence(segment.text, start, end, sections[number], role, is_doubtful, anchors))
    return sentences


def _is_snippet(segments: list[Segment]) -> bool:
    """One sentence with no heading, which is about a chest radiograph unless it clearly is not."""
    return len(segments) == 1 and not segments[0].headings and not examination.names_other_modality(segments[0].text)


def _is_a_few_words(segments: list[Segment]) -> bool:
    """Too few to tell the examination by their style, as in "No fracture. No effusion."."""
    return all(not segment.headings and len(segment.text.split()) <= _FEW_WORDS for segment in segments)


def _certain_roles(report: _Segmented, likely: list[Role], scope: Scope) -> dict[int, Role]:
    certain = quoted_roles(report.segments, likely)
    certain |= dict.fromkeys(notes_for_patients(report.segments, likely), Role.BOILERPLATE)
    if not scope.any_exam:
        certain |= dict.fromkeys(of_second_examination(report.segments, report.places, likely), Role.COMPARISON)
    for number, segment in enumerate(report.segments[:_TITLES_WITHIN]):
        if not segment.headings and likely[number] in _TAKEN_FOR_TITLE and title_at_start(segment.text) == segment.text:
            certain[number] = Role.TECHNIQUE
        elif "technique" in segment.headings and _RUNS_INTO_FINDINGS.search(segment.text):
            certain[number] = Role.FILM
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
    if has_unreadable_findings(sentences):
        return ParsedReport(Status.UNRECOGNISED, [])
    wanted = ParsedReport(Status.READ, [sentence for sentence in sentences if sentence.section in scope.sections])
    may_have_findings = any(sentence.role is Role.FILM or sentence.is_doubtful for sentence in wanted.sentences)
    return wanted if may_have_findings else ParsedReport(Status.EMPTY, [])


def _is_chest_radiograph(sentences: list[Sentence], segments: list[Segment], kinds: Scores, scope: Scope) -> bool:
    """By the metadata, then the title, then the text. With no sign of anything else, it is one."""
    answer = examination.by_metadata(scope.modality, scope.description) if scope.modality or scope.description else None
    if answer is None:
        sure, likely = _titles(sentences, segments)
        answer = examination.by_titles(sure)
        if answer is None:
            answer = examination.by_titles(likely)
    other_from = _OTHER_SNIPPET_FROM if _is_snippet(segments) or _is_a_few_words(segments) else _OTHER_KIND_FROM
    return bool(kinds[KINDS.index("other")] < other_from) if answer is None else answer


def _titles(sentences: list[Sentence], segments: list[Segment]) -> tuple[list[str], list[str]]:
    """What surely names the examination, and what may: a letterhead can list CT and MRI."""
    sure = []
    likely = []
    is_above_findings = True
    for sentence, segment in zip(sentences[:_TITLES_WITHIN], segments, strict=False):
        title = title_at_start(sentence.text)
        if sentence.role is Role.TECHNIQUE and "technique" in segment.headings:
            sure.append(examination.as_radiograph_of_other_part(sentence.text) or sentence.text)
        elif title and sentence.role in (Role.TECHNIQUE, Role.FILM):
            if is_above_findings or (sure and examination.by_title(title)):
                sure.append(title)
        elif sentence.role is Role.TECHNIQUE and is_above_findings:
            likely.append(sentence.text)
        is_above_findings = is_above_findings and sentence.role is not Role.FILM
    return sure, likely
