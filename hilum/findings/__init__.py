"""From a sentence's entities to findings that are linked to the ontology. There is no graph here."""

from hilum.findings.finding import Finding
from hilum.findings.report_findings import ReportComposer, ReportFindings, Status
from hilum.findings.sentence_findings import SentenceComposer
from hilum.findings.sentences import Sentence, sentence_spans, sentences_at

__all__ = [
    "Finding",
    "ReportComposer",
    "ReportFindings",
    "Sentence",
    "SentenceComposer",
    "Status",
    "sentence_spans",
    "sentences_at",
]
