"""Compose findings with no extractor, from sentences in the markup of docs/markup.md."""

from functools import cache

from hilum.extraction.formats.markup import parse_markup
from hilum.findings import ReportComposer, Sentence
from hilum.ontology import Linker, load_ontology


@cache
def _composer():
    return ReportComposer(Linker(load_ontology()))


def compose(**sections):
    """A report's status and findings. Each argument is a section, as a list of marked sentences."""
    text = ""
    sentences = []
    extractions = {}
    for section, marked_sentences in sections.items():
        for marked in marked_sentences:
            extraction = parse_markup(marked)
            extractions[extraction.text] = extraction
            sentences.append(Sentence(extraction.text, len(text), section))
            text += extraction.text + " "
    return _composer().compose(text, sentences, extractions)


def findings_of(*marked_sentences):
    """The findings of a report with one section."""
    return [finding for _, finding in compose(findings=marked_sentences).findings]


def in_words(finding):
    """Its certainty, its side if it has one, and its disorders: "present left pleural_effusion"."""
    words = [finding.certainty, finding.side, *sorted(disorder.id for disorder in finding.link.disorders)]
    return " ".join(word for word in words if word)


def findings_in_words(*marked_sentences):
    return [in_words(finding) for finding in findings_of(*marked_sentences)]


def report_in_words(**sections):
    return [in_words(finding) for _, finding in compose(**sections).findings]
