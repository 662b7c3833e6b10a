"""Run a set's queries, and fold what they return into cells with their evidence."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from hilum.kg import Graph, Tables
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.reading import Status
from hilum.labeling.tables import STATES

_VALUE = {"present": 1, "uncertain": -1, "absent": 0}
_WEAKEST_FIRST = (0, -1, 1)
_PLAIN_DENIALS = """
MATCH (f:Finding {certainty: 'absent'})-[i:INSTANCE_OF]->(d:Disorder)
WHERE i.plain AND d.id IN $disorders
RETURN f.id AS finding, d.id AS disorder
"""


@dataclass(frozen=True)
class Cells:
    """A label matrix, and the way back from each cell to its findings."""

    labels: pd.DataFrame
    _hits: pd.DataFrame  # label, report, finding and value; the first three are row or column numbers
    _tables: Tables

    @cached_property
    def evidence(self) -> pd.DataFrame:
        hits = self._hits.drop_duplicates().sort_values(["report", "label", "finding"])
        findings = self._tables["Finding"].to_pandas().reindex(hits["finding"])
        evidence = pd.DataFrame(
            {
                "report_id": self.labels["report_id"].array.take(hits["report"].to_numpy()),
                "label": self.labels.columns[1:].take(hits["label"].to_numpy()),
                "value": hits["value"].to_numpy(),
                **{name: findings[name].array for name in ("text", "sentence", "section")},
                **{name: findings[f"{name}_char"].astype("Int64").array for name in ("start", "end")},
                **{name: findings[name].array for name in ("side", "size_mm", "change")},
            }
        )
        return evidence.assign(sentence=evidence["sentence"].str.replace(r"\s+", " ", regex=True))


def fold_cells(graph: Graph, tables: Tables, label_set: LabelSet) -> Cells:
    """`tables` are those that the graph was loaded from. Across mentions, 1 beats -1 beats 0."""
    reports, findings = (pd.Index(tables[label]["id"].to_pandas()) for label in ("Report", "Finding"))
    report_of = reports.get_indexer(tables[STATES]["source"].to_pandas())
    value_of = tables["Finding"]["certainty"].to_pandas().map(_VALUE).to_numpy(np.int8)
    was_read = (tables["Report"]["status"].to_pandas() == Status.READ).to_numpy()
    denials = graph.query(
        _PLAIN_DENIALS, {"disorders": [d for label in label_set.labels for d in label.denied_by] + [""]}
    )
    denied = findings.get_indexer(pd.Index(denials["finding"]))

    columns: dict[str, object] = {"report_id": reports.array}
    all_hits = []
    for number, label in enumerate(label_set.labels):
        rows = graph.query(label.cypher)
        found = findings.get_indexer(pd.Index(rows["finding"])) if "finding" in rows else np.full(len(rows), -1)
        if "value" in rows:
            report, value = reports.get_indexer(pd.Index(rows["report"])), rows["value"].to_numpy(np.int8)
        else:
            report, value = report_of[found], value_of[found]
        plain = denied[denials["disorder"].isin(label.denied_by).to_numpy()]
        hits = np.hstack([[report, found, value], [report_of[plain], plain, np.zeros_like(plain)]])
        hits = hits[:, was_read[hits[0]]]
        cells, empty = np.zeros(len(reports), np.int8), np.ones(len(reports), bool)
        for cell in _WEAKEST_FIRST:
            cells[hits[0, hits[2] == cell]] = cell
        empty[hits[0]] = False
        columns[label.column] = pd.arrays.IntegerArray(cells, empty)
        all_hits.append(np.vstack([np.full(hits.shape[1], number), hits]))
    every_hit = pd.DataFrame(np.hstack(all_hits).T, columns=["label", "report", "finding", "value"])
    return Cells(pd.DataFrame(columns), every_hit, tables)
