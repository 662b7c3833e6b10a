"""All that a text says: the cells that it asserts, the labels and disorders that it denies, and whether more."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hilum.labeling.form import disorders_of
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.labeller import Labeller
from hilum.labeling.tables import INSTANCE_OF, STATES
from hilum.ontology import Kind
from hilum.reports import read_reports


class Assertions(NamedTuple):
    asserted: frozenset[tuple[str, int]]  # the cells that are present or uncertain
    denied: frozenset[str]  # labels
    topics: frozenset[str]  # the disorders that are denied
    subjects: frozenset[str]  # the disorders that are asserted, with all above them
    says_more: bool


def read_assertions(labeller: Labeller, label_set: LabelSet, texts: Sequence[str]) -> list[Assertions]:
    ontology, labels = labeller.linker.ontology, [own for own in label_set.labels if not own.is_normal]
    if not labels or not texts:
        return [Assertions(frozenset(), frozenset(), frozenset(), frozenset(), says_more=False)] * len(texts)
    above = {own.id: {up.id for up in ontology.above(own)} for own in ontology.of_kind(Kind.DISORDER)}
    meant = {own.column: first.id for own in labels for first in disorders_of(own, ontology)[:1]}
    unique, found = list(dict.fromkeys(texts)), {}
    for batch in labeller.label(read_reports(unique), LabelSet(name=label_set.name, labels=tuple(labels))).batches:
        findings = batch.tables["Finding"].select(["id", "certainty"]).to_pandas()
        findings["report"] = batch.tables[STATES]["source"].to_pandas()
        findings["is_labelled"] = np.isin(findings.index, batch.hits["finding"])
        linked = findings.merge(batch.tables[INSTANCE_OF].to_pandas(), left_on="id", right_on="source")
        is_denied = linked["certainty"] == "absent"
        denied, said = (linked[own].groupby("report")["target"].agg(list).to_dict() for own in (is_denied, ~is_denied))
        # An old fracture says more than the label Fracture does.
        more = set(linked["report"][~is_denied & ~(linked["is_labelled"] & linked["target"].isin(meant.values()))])
        for report, cells in batch.labels.set_index("report_id").to_dict("index").items():
            topics, subjects = frozenset(denied.get(report, ())), said.get(report, [])
            found[unique[int(str(report)) - 1]] = Assertions(
                frozenset((str(own), cell) for own, cell in cells.items() if cell),
                # "The lungs are normal" rules out a nodule, although it gives that label no cell.
                frozenset(
                    str(own)
                    for own, cell in cells.items()
                    if cell == 0 or topics & above.get(meant.get(str(own), ""), set())
                ),
                topics,
                frozenset(up for own in subjects for up in above[own]),
                report in more or len(set(subjects)) < len(subjects),
            )
    return [found[text] for text in texts]
