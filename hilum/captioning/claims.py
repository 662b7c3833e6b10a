"""What a text asserts and denies, as the labeler reads it."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hilum.captioning.codes import DENIED, PRESENT, Code
from hilum.labeling import Labeler, Labeling, LabelSet
from hilum.labeling.tables import INSTANCE_OF, STATES
from hilum.ontology import Kind, Ontology
from hilum.reports import read_reports
from hilum.reports.parsing import Status


@dataclass(frozen=True, slots=True, kw_only=True)
class Claims:
    asserted_cells: Code = frozenset()
    denied_labels: frozenset[str] = frozenset()  # those that it rules out, even by a word as broad as "normal"
    asserted_disorders: frozenset[str] = frozenset()  # with all above them
    denied_disorders: frozenset[str] = frozenset()  # in the label set or not
    says_more: bool = False  # it asserts a finding that belongs to no label, or is narrower than its label

    def fit(self, code: Code) -> bool:
        """Whether the text asserts nothing that the labels do not. It may say less."""
        if self.says_more:
            return False
        # Under a label that is present, a narrower one may still be uncertain.
        return all((label, value) in code or (label, PRESENT) in code for label, value in self.asserted_cells)


def read_claims(labeler: Labeler, label_set: LabelSet, texts: Iterable[str]) -> dict[str, Claims]:
    """The claims of each text. Labelling has a fixed cost, so give all the texts in one call."""
    distinct_texts = list(dict.fromkeys(texts))
    label_set = label_set.with_labels(label_set.finding_labels)
    if not label_set.labels or not distinct_texts:
        return dict.fromkeys(distinct_texts, Claims())

    ontology = labeler.linker.ontology
    above = _disorders_above(ontology)
    main_disorders = _main_disorders(label_set, ontology)
    above_label = {column: above[disorder] for column, disorder in main_disorders.items()}

    labeling = labeler.label(read_reports(distinct_texts, exams="any"), label_set)
    findings = _linked_findings(labeling)
    is_denied = findings["certainty"] == "absent"
    denied = _disorders_by_report(findings[is_denied])
    asserted = _disorders_by_report(findings[~is_denied])
    # An old fracture says more than the label Fracture does.
    is_just_its_label = findings["is_labeled"] & findings["disorder"].isin(main_disorders.values())
    reports_saying_more = set(findings["report"][~is_denied & ~is_just_its_label])
    # Nor can anything be promised of a text that the parser set aside.
    reports_saying_more |= {report for report, status in labeling.flagged.items() if status != Status.UNRECOGNISED}

    claims = {}
    cells_by_report = labeling.labels.set_index("report_id").to_dict("index")
    for text, (report, cells) in zip(distinct_texts, cells_by_report.items(), strict=True):
        denied_disorders = frozenset(denied.get(report, ()))
        asserted_disorders = asserted.get(report, [])
        repeats_a_disorder = len(set(asserted_disorders)) < len(asserted_disorders)
        claims[text] = Claims(
            asserted_cells=frozenset((str(column), value) for column, value in cells.items() if value),
            denied_labels=_denied_labels(cells, denied_disorders, above_label),
            asserted_disorders=frozenset(upper for disorder in asserted_disorders for upper in above[disorder]),
            denied_disorders=denied_disorders,
            says_more=report in reports_saying_more or repeats_a_disorder,
        )
    return claims


def _disorders_above(ontology: Ontology) -> dict[str, set[str]]:
    """For each disorder, itself and all above it."""
    disorders = ontology.of_kind(Kind.DISORDER)
    return {disorder.id: {upper.id for upper in ontology.above(disorder)} for disorder in disorders}


def _main_disorders(label_set: LabelSet, ontology: Ontology) -> dict[str, str]:
    """By column, the first disorder that the label's query names."""
    main_disorders = {}
    for label in label_set.labels:
        disorders = label.disorders(ontology)
        if disorders:
            main_disorders[label.column] = disorders[0].id
    return main_disorders


def _linked_findings(labeling: Labeling) -> pd.DataFrame:
    """A row for each disorder of each finding: report, disorder, certainty, and whether it `is_labeled`."""
    findings: pd.DataFrame = labeling.tables["Finding"].select(["id", "certainty"]).to_pandas()
    findings["report"] = labeling.tables[STATES]["source"].to_pandas()
    findings["is_labeled"] = np.isin(findings.index, labeling.hits["finding"])
    links = labeling.tables[INSTANCE_OF].to_pandas().rename(columns={"source": "id", "target": "disorder"})
    return findings.merge(links, on="id")


def _disorders_by_report(findings: pd.DataFrame) -> dict[Hashable, list[str]]:
    return findings.groupby("report")["disorder"].agg(list).to_dict()


def _denied_labels(
    cells: Mapping[Hashable, Any], denied_disorders: frozenset[str], above_label: Mapping[str, set[str]]
) -> frozenset[str]:
    with_denied_cell = {str(column) for column, value in cells.items() if value == DENIED}
    # "The lungs are normal" rules out a nodule, although it gives that label no cell.
    ruled_out = {column for column, above in above_label.items() if denied_disorders & above}
    return frozenset(with_denied_cell | ruled_out)
