"""All that a text says: the cells that it asserts, the labels and disorders that it denies, and whether more."""

from collections.abc import Sequence

import numpy as np

from hilum.labeling.form import disorders_of
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.labeller import Labeller
from hilum.labeling.tables import INSTANCE_OF, STATES
from hilum.reports import read_reports


def read_assertions(
    labeller: Labeller, label_set: LabelSet, texts: Sequence[str]
) -> list[tuple[frozenset[tuple[str, int]], frozenset[str], frozenset[str], bool]]:
    ontology, labels = labeller.linker.ontology, [own for own in label_set.labels if not own.is_normal]
    if not labels or not texts:
        return [(frozenset(), frozenset(), frozenset(), False)] * len(texts)
    # "The lungs are normal" rules out a nodule, although it gives that label no cell.
    under = {own.column: {up.id for up in ontology.above(*disorders_of(own, ontology)[:1])} for own in labels}
    unique = list(dict.fromkeys(texts))
    found = {}
    for batch in labeller.label(read_reports(unique), LabelSet(name=label_set.name, labels=tuple(labels))).batches:
        findings = batch.tables["Finding"].select(["id", "certainty"]).to_pandas()
        findings["report"] = batch.tables[STATES]["source"].to_pandas()
        findings["is_labelled"] = np.isin(findings.index, batch.hits["finding"])
        denials = findings[findings["certainty"] == "absent"].merge(
            batch.tables[INSTANCE_OF].to_pandas(), left_on="id", right_on="source"
        )
        denied = denials.groupby("report")["target"].agg(set).to_dict()
        more = set(findings["report"][(findings["certainty"] != "absent") & ~findings["is_labelled"]])
        for report, cells in batch.labels.set_index("report_id").to_dict("index").items():
            ruled_out = (own for own in under if cells[own] == 0 or not under[own].isdisjoint(denied.get(report, ())))
            asserted = frozenset((str(own), cell) for own, cell in cells.items() if cell)
            found[unique[int(str(report)) - 1]] = (
                asserted,
                frozenset(ruled_out),
                frozenset(denied.get(report, ())),
                report in more,
            )
    return [found[text] for text in texts]
