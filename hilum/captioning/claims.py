"""What a text asserts and denies, as the labeler reads it."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from hilum.captioning.codes import DENIED, Cell, Code
from hilum.extraction import Certainty
from hilum.findings import ReportFindings
from hilum.labeling import Labeler, LabelSet
from hilum.ontology import Ontology
from hilum.reports import parse_reports, read_reports


@dataclass(frozen=True, slots=True, kw_only=True)
class Claims:
    asserted_cells: Code  # with no side and no grade
    denied_labels: frozenset[str]  # those that it rules out, even by a word as broad as "normal"
    asserted_disorders: frozenset[str]  # with all above them
    denied_disorders: frozenset[str]  # in the label set or not
    sides_and_grades: tuple[tuple[str, str], ...]  # of each finding that it asserts. An empty text is not stated


def read_claims(labeler: Labeler, label_set: LabelSet, texts: Iterable[str]) -> dict[str, Claims]:
    """The claims of each text. Labelling has a fixed cost, so give all the texts in one call."""
    distinct_texts = list(dict.fromkeys(texts))
    if not distinct_texts:
        return {}
    label_set = label_set.with_labels(label_set.finding_labels)
    ontology = labeler.linker.ontology
    above_labels = _disorders_above_labels(label_set, ontology)

    reports = read_reports(distinct_texts, exams="any")
    rows = labeler.label(reports, label_set).labels.set_index("report_id").to_dict("index").values()
    parsed = parse_reports(reports)
    composed = labeler.compose(parsed, labeler.extract(text for report in parsed for text in report.texts_to_extract))
    return {
        text: _claims(cells, report, above_labels, ontology)
        for text, cells, report in zip(distinct_texts, rows, composed, strict=True)
    }


def _disorders_above_labels(label_set: LabelSet, ontology: Ontology) -> dict[str, set[str]]:
    """By column, the first disorder that the label's query names, and all above it."""
    return {
        label.column: {upper.id for upper in ontology.above(*label.disorders(ontology)[:1])}
        for label in label_set.labels
    }


def _claims(
    cells: Mapping[Hashable, Any], report: ReportFindings, above_labels: Mapping[str, set[str]], ontology: Ontology
) -> Claims:
    asserted = [finding for _, finding in report.findings if finding.certainty is not Certainty.ABSENT]
    denied = [finding for _, finding in report.findings if finding.certainty is Certainty.ABSENT]
    asserted_disorders = ontology.above(*(disorder for finding in asserted for disorder in finding.link.disorders))
    denied_disorders = frozenset(disorder.id for finding in denied for disorder in finding.link.disorders)
    with_denied_cell = {str(column) for column, value in cells.items() if value == DENIED}
    # "The lungs are normal" rules out a nodule, although it gives that label no cell.
    ruled_out = {column for column, above in above_labels.items() if denied_disorders & above}
    return Claims(
        asserted_cells=frozenset(Cell(str(column), value) for column, value in cells.items() if value),
        denied_labels=frozenset(with_denied_cell | ruled_out),
        asserted_disorders=frozenset(disorder.id for disorder in asserted_disorders),
        denied_disorders=denied_disorders,
        sides_and_grades=tuple((finding.details.side or "", finding.details.grade or "") for finding in asserted),
    )
