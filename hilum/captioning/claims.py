"""All that a text says: the cells that it asserts, the labels and disorders that it denies, and whether more."""

from collections.abc import Sequence

import numpy as np

from hilum.captioning.reading import Reading
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.labeler import Labeler
from hilum.labeling.tables import INSTANCE_OF, STATES
from hilum.ontology import Kind
from hilum.reports import read_reports


def read_assertions(labeller: Labeler, label_set: LabelSet, texts: Sequence[str]) -> list[Reading]:
    ontology, labels = labeller.linker.ontology, [own for own in label_set.labels if not own.is_normal]
    if not labels or not texts:
        return [Reading(frozenset(), frozenset(), frozenset(), frozenset(), says_more=False)] * len(texts)
    above = {own.id: {up.id for up in ontology.above(own)} for own in ontology.of_kind(Kind.DISORDER)}
    meant = {own.column: first.id for own in labels for first in own.disorders(ontology)[:1]}
    unique, found = list(dict.fromkeys(texts)), {}
    for batch in [labeller.label(read_reports(unique), label_set.with_labels(labels))]:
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
            found[unique[int(str(report)) - 1]] = Reading(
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
