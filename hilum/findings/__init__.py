"""From a sentence's entities to findings that are linked to the ontology. There is no graph here."""

from hilum.findings.finding import Finding
from hilum.findings.report_findings import ReportComposer, ReportFindings
from hilum.findings.sentence_findings import SentenceComposer

__all__ = ["Finding", "ReportComposer", "ReportFindings", "SentenceComposer"]
