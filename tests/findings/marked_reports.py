"""Compose findings with no extractor, from sentences in the markup of docs/markup.md."""

from functools import cache

from hilum.extraction.formats.markup import parse_markup
from hilum.findings import ReportComposer
from hilum.ontology import Linker, load_ontology
from hilum.reports.parsing import ParsedReport, Role, Sentence, Status

_PARSED_AS = {
    "doubtful": {"section": "findings", "role": Role.HISTORY, "is_doubtful": True},
    "other_exam": {"section": "findings", "role": Role.OTHER_EXAM},
    "shared": {"section": "impression", "is_doubtful": True},
}


@cache
def _composer():
    return ReportComposer(Linker(load_ontology()))


def compose(doubtful=(), **sections):
    """A report's status and findings. Each argument is a section, as a list of marked sentences.

    Those that are `doubtful` were set aside as history, without confidence. Those of `other_exam` are another
    examination's findings, and `shared` is an impression of both.
    """
    start = 0
    sentences = []
    extractions = {}
    for section, marked_sentences in {"doubtful": doubtful, **sections}.items():
        for marked in marked_sentences:
            extraction = parse_markup(marked)
            extractions[extraction.text] = extraction
            sentence = Sentence(extraction.text, start, start + len(extraction.text), section)
            sentences.append(sentence._replace(**_PARSED_AS.get(section, {})))
            start = sentence.end + 1
    return _composer().compose(ParsedReport(Status.READ, sentences), extractions)


def findings_of(*marked_sentences):
    """The findings of a report with one section."""
    return [finding for _, finding in compose(findings=marked_sentences).findings]


def in_words(finding):
    """Its certainty, its side if it has one, and its disorders: "present left pleural_effusion"."""
    words = [finding.certainty, finding.details.side, *sorted(disorder.id for disorder in finding.link.disorders)]
    return " ".join(word for word in words if word)


def findings_in_words(*marked_sentences):
    return [in_words(finding) for finding in findings_of(*marked_sentences)]


def report_in_words(**sections):
    return [in_words(finding) for _, finding in compose(**sections).findings]
