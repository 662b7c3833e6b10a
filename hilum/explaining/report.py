"""Turn what the pipeline made of a report into an `Explanation`."""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from hilum.explaining.links import explain_link, words_of
from hilum.explaining.records import (
    Cell,
    ExplainedEntity,
    ExplainedFinding,
    ExplainedRecommendation,
    ExplainedSentence,
    Explanation,
)
from hilum.explaining.trace import Trace, TracedFinding
from hilum.explaining.unlabeled import unlabeled_in
from hilum.extraction import Entity
from hilum.findings import Finding
from hilum.labeling import Labeling, LabelSet
from hilum.labeling.tables import FOR
from hilum.reports.parsing import Role, Sentence, Status
from hilum.reports.parsing.statuses import by_cause

_LabelsById = dict[str, dict[str, float]]  # for each finding, the value that it gives each label


class _Hit(NamedTuple):
    """A finding that a label's query returned."""

    label: str
    finding_id: str
    value: float


def explain_report(trace: Trace, labeling: Labeling, label_set: LabelSet) -> Explanation:
    """The `labeling` holds the traced report's cells, and may hold other reports' too."""
    row = labeling.machine_labels["report_id"].tolist().index(trace.report_id)
    hits = _hits(labeling, row)
    labels_by_id: _LabelsById = defaultdict(dict)
    for hit in hits:
        labels_by_id[hit.finding_id][hit.label] = hit.value
    sentences = [
        _sentence(number, sentence, trace, labels_by_id) for number, sentence in enumerate(trace.parsed.sentences, 1)
    ]
    return Explanation(
        report_id=trace.report_id,
        text=labeling.texts([trace.report_id])[trace.report_id],
        label_set=label_set.name,
        status=trace.composed.status,
        cause=_cause(trace),
        sentences=tuple(sentences),
        recommendations=tuple(_recommendations(trace)),
        cells=tuple(_cells(labeling, row, hits)),
        unlabeled=tuple(unlabeled_in(trace, label_set, labels_by_id)),
    )


def _cause(trace: Trace) -> str:
    status = trace.composed.status
    if status is Status.READ:
        return "Read to its end"
    if trace.parsed.status is not Status.READ:
        (cause,) = by_cause({trace.report_id: status})
        return cause
    if all(trace.linker.unclassified in finding.link.disorders for _, finding in trace.composed.findings):
        return "No finding was recognised"
    if any(sentence.is_shared for sentence in trace.parsed.sentences):
        return "It cannot be told which of the report's examinations shows an abnormality"
    return "A sentence that was set aside in doubt names an abnormality that the rest does not"


def _hits(labeling: Labeling, row: int) -> list[_Hit]:
    hits = labeling.hits
    hits = hits[(hits["report"] == row) & (hits["finding"] >= 0)].drop_duplicates().sort_values(["label", "finding"])
    labels = [labeling.columns[number] for number in hits["label"]]
    finding_ids = labeling.tables["Finding"]["id"].take(hits["finding"].to_numpy()).to_pylist()
    numeric = labeling.numeric_columns
    values = [value if label in numeric else int(value) for label, value in zip(labels, hits["value"], strict=True)]
    return list(map(_Hit, labels, finding_ids, values))


def _cells(labeling: Labeling, row: int, hits: list[_Hit]) -> list[Cell]:
    report_id = labeling.machine_labels["report_id"].iloc[row]
    reviewed = set(labeling.reviewed["label"][labeling.reviewed["report_id"] == report_id])
    numeric = labeling.numeric_columns
    return [
        Cell(
            label=label,
            value=_value(labeling.labels[label], row),
            machine_value=_value(labeling.machine_labels[label], row),
            is_reviewed=label in reviewed,
            findings=tuple(dict.fromkeys(hit.finding_id for hit in hits if hit.label == label)),
            is_numeric=label in numeric,
        )
        for label in labeling.columns
    ]


def _value(column: pd.Series, row: int) -> float | None:
    value = column.iloc[row]
    if pd.isna(value):
        return None
    return float(value) if column.dtype == "Float64" else int(value)


def _sentence(number: int, sentence: Sentence, trace: Trace, labels_by_id: _LabelsById) -> ExplainedSentence:
    extraction = trace.extractions.get(sentence.text)
    return ExplainedSentence(
        number=number,
        text=sentence.text,
        start=sentence.start,
        end=sentence.end,
        role=sentence.role,
        section=sentence.section if sentence.role is Role.FILM else None,
        is_doubtful=sentence.is_doubtful,
        entities=tuple(_entity(entity, sentence) for entity in extraction.entities) if extraction else (),
        findings=tuple(_finding(traced, sentence, trace, labels_by_id) for traced in trace.findings_of(sentence)),
    )


def _entity(entity: Entity, sentence: Sentence) -> ExplainedEntity:
    start, end = sentence.place_of(entity.start, entity.end)
    text = sentence.text[entity.start : entity.end]
    return ExplainedEntity(text=text, start=start, end=end, type=entity.type, certainty=entity.certainty)


def _finding(traced: TracedFinding, sentence: Sentence, trace: Trace, labels_by_id: _LabelsById) -> ExplainedFinding:
    finding = traced.finding
    start, end = sentence.place_of(finding.mention.start, finding.mention.end)
    return ExplainedFinding(
        id=traced.id,
        text=words_of(finding),
        start=start,
        end=end,
        certainty=finding.certainty,
        certainty_note=_certainty_note(finding, sentence, trace),
        link=explain_link(finding, trace.linker),
        details=finding.details,
        labels=labels_by_id.get(traced.id, {}) if traced.id else {},
    )


def _certainty_note(finding: Finding, sentence: Sentence, trace: Trace) -> str | None:
    if finding.certainty is finding.mention.certainty:
        return None
    ontology = trace.linker.ontology
    mentions = trace.sentence_composer.mentions(trace.extractions[sentence.text])
    for other, _, _ in trace.findings_of(sentence):
        is_mimic = any(ontology.has_flag(disorder, "explainsAway") for disorder in other.link.disorders)
        if is_mimic and any(mentions[position] == finding.mention for position in other.mention.suggested_by):
            return f"explained as “{words_of(other)}”"
    if finding.antecedent:
        return f"no more certain than “{words_of(finding.antecedent)}”"
    heads, _ = trace.linker.read(finding.mention.feature, finding.mention.phrases)
    return f"its feature was read as {finding.mention.certainty}" if heads else "the measurement is within its limits"


def _recommendations(trace: Trace) -> list[ExplainedRecommendation]:
    edges = trace.tables[FOR].to_pylist()
    return [
        ExplainedRecommendation(
            text=node["text"],
            exam=node["exam"],
            months=node["months"],
            findings=tuple(edge["target"] for edge in edges if edge["source"] == node["id"]),
        )
        for node in trace.tables["Recommendation"].to_pylist()
    ]
