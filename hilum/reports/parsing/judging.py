"""A report's status, once its sentences have their roles."""

from collections.abc import Container

from hilum.reports.parsing import examination
from hilum.reports.parsing.combined import chest_titles
from hilum.reports.parsing.doubts import has_unreadable_findings
from hilum.reports.parsing.examination import title_at_start
from hilum.reports.parsing.language import is_foreign
from hilum.reports.parsing.networks import KINDS, Scores
from hilum.reports.parsing.records import ParsedReport, Role, Sentence, Status
from hilum.reports.parsing.scope import Scope
from hilum.reports.parsing.segments import Segment

TITLES_WITHIN = 8  # sentences of the top
# Probabilities.
_OTHER_KIND_FROM = 0.6
_OTHER_SNIPPET_FROM = 0.9
_FEW_WORDS = 2  # in each sentence


def judge(
    sentences: list[Sentence], segments: list[Segment], kinds: Scores, scope: Scope, english_words: Container[str]
) -> ParsedReport:
    film_texts = [sentence.text for sentence in sentences if sentence.role is Role.FILM]
    if is_foreign(" ".join(film_texts or [sentence.text for sentence in sentences]), english_words):
        return ParsedReport(Status.OTHER_LANGUAGE, [])
    is_only_a_request = all(sentence.role in (Role.HISTORY, Role.TECHNIQUE) for sentence in sentences)
    if kinds[KINDS.index("not_reported")] >= _OTHER_KIND_FROM and not is_only_a_request:
        return ParsedReport(Status.NOT_REPORTED, [])
    if not scope.any_exam:
        status = _by_examination(sentences, segments, kinds, scope)
        if status is not Status.READ:
            return ParsedReport(status, [])
    if has_unreadable_findings(sentences):
        return ParsedReport(Status.UNRECOGNISED, [])
    wanted = ParsedReport(Status.READ, [sentence for sentence in sentences if sentence.section in scope.sections])
    may_have_findings = any(sentence.role is Role.FILM or sentence.is_doubtful for sentence in wanted.sentences)
    return wanted if may_have_findings else ParsedReport(Status.EMPTY, [])


def is_snippet(segments: list[Segment]) -> bool:
    """One sentence with no heading, which is about a chest radiograph unless it clearly is not."""
    return len(segments) == 1 and not segments[0].headings and not examination.names_other_modality(segments[0].text)


def _by_examination(sentences: list[Sentence], segments: list[Segment], kinds: Scores, scope: Scope) -> Status:
    """By the metadata, then the title, then the text. With no sign of anything else, it is a chest radiograph."""
    has_metadata = scope.modality or scope.description
    is_chest = examination.by_metadata(scope.modality, scope.description) if has_metadata else None
    if is_chest is False:
        return Status.OTHER_EXAM
    roles = [sentence.role for sentence in sentences]
    sure, likely = _titles(sentences, segments)
    if any(map(examination.names_film_and_scan, [" and ".join(sure), *sure, *likely])):
        # Then the scan's findings must have been found.
        return Status.READ if Role.OTHER_EXAM in roles else Status.UNRECOGNISED
    if is_chest is None:
        is_chest = examination.by_titles(sure)
    if is_chest is None:
        is_chest = examination.by_titles(likely)
    may_follow_another = is_chest is False and Role.OTHER_EXAM in roles and chest_titles(segments, roles)
    if is_chest is None or may_follow_another:
        other_from = _OTHER_SNIPPET_FROM if is_snippet(segments) or _is_a_few_words(segments) else _OTHER_KIND_FROM
        is_chest = bool(kinds[KINDS.index("other")] < other_from)
    return Status.READ if is_chest else Status.OTHER_EXAM


def _is_a_few_words(segments: list[Segment]) -> bool:
    """Too few to tell the examination by their style, as in "No fracture. No effusion."."""
    return all(not segment.headings and len(segment.text.split()) <= _FEW_WORDS for segment in segments)


def _titles(sentences: list[Sentence], segments: list[Segment]) -> tuple[list[str], list[str]]:
    """What surely names the examination, and what may: a letterhead can list CT and MRI."""
    sure = []
    likely = []
    is_above_findings = True
    for sentence, segment in zip(sentences[:TITLES_WITHIN], segments, strict=False):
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
