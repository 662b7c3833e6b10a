"""Run a set's queries, and fold what they return into cells with their evidence."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hilum.errors import QueryError, did_you_mean
from hilum.kg import Catalogue, Graph, Tables, Type, check_query
from hilum.labeling.label_sets import Label, LabelSet
from hilum.labeling.reading import Status
from hilum.labeling.tables import HAS_REPORT, INSTANCE_OF, STATES

_VALUE = {"present": 1, "uncertain": -1, "absent": 0}
_WEAKEST_FIRST = (0, -1, 1)
_CONTRACT = "A label returns f.id AS finding; or r.id AS report with 1, 0 or -1 AS value, and maybe a finding."
_NOTHING = {"finding": pa.nulls(0, pa.string())}
_PLAIN_DENIALS = """
MATCH (f:Finding {certainty: 'absent'})-[i:INSTANCE_OF]->(d:Disorder)
WHERE i.plain AND d.id IN $disorders
RETURN f.id AS finding, d.id AS disorder
"""


@dataclass(frozen=True)
class Cells:
    """A label matrix, and the way back from each cell to its findings."""

    labels: pd.DataFrame
    hits: pd.DataFrame  # label, report, finding and value; the first three are row or column numbers
    tables: Tables

    def slim(self) -> "Cells":
        """Without the edges that only the queries needed."""
        return replace(
            self, tables={part: self.tables[part] for part in ("Report", "Finding", HAS_REPORT, STATES, INSTANCE_OF)}
        )

    def without(self, report_ids: Collection[str]) -> "Cells":
        kept = ~self.labels["report_id"].isin(report_ids).to_numpy()
        hits = self.hits[kept[self.hits["report"]]]
        owners = self.tables[HAS_REPORT]
        owned = pc.invert(pc.is_in(owners["target"], pa.array(report_ids, pa.string())))
        tables: Tables = {**self.tables, "Report": self.tables["Report"].filter(kept), HAS_REPORT: owners.filter(owned)}
        return Cells(self.labels[kept], hits.assign(report=(kept.cumsum() - 1)[hits["report"]]), tables)

    def evidence(self, columns: Collection[str], *, with_text: bool) -> pd.DataFrame:
        """A row for each finding behind each cell of these labels."""
        numbers = [n for n, column in enumerate(self.labels.columns[1:]) if column in columns]
        hits = self.hits[self.hits["label"].isin(numbers)].drop_duplicates().sort_values(["report", "label", "finding"])
        rows = hits["finding"].to_numpy()
        findings = (
            self.tables["Finding"]
            .drop_columns(["id"] if with_text else ["id", "text", "sentence"])
            .take(pa.array(rows, mask=rows < 0))
            .to_pandas()
        )
        evidence = pd.DataFrame(
            {
                "report_id": self.labels["report_id"].array.take(hits["report"].to_numpy()),
                "label": self.labels.columns[1:].take(hits["label"].to_numpy()),
                "value": hits["value"].to_numpy(),
                **{name: findings[name].array for name in ("text", "sentence", "section") if name in findings},
                **{name: findings[f"{name}_char"].astype("Int64").array for name in ("start", "end")},
                **{name: findings[name].array for name in ("side", "size_mm", "change")},
            }
        )
        return (
            evidence.assign(sentence=evidence["sentence"].str.replace(r"\s+", " ", regex=True))
            if with_text
            else evidence
        )


def fold_cells(
    graph: Graph, tables: Tables, label_set: LabelSet, catalogue: Catalogue, present: set[str] | None = None
) -> Cells:
    """`tables` are those that the graph was loaded from. Across mentions, 1 beats -1 beats 0.

    With the disorders that are `present` in them, and all above those, a query that can find nothing is not run.
    """
    queries = [label.cypher if label.is_shipped else check_label(label, catalogue, graph) for label in label_set.labels]
    reports, findings = tables["Report"]["id"], tables["Finding"]["id"]
    report_of = _rows_of(tables[STATES]["source"], reports)
    value_of = np.array([*_VALUE.values()])[_rows_of(tables["Finding"]["certainty"], pa.array([*_VALUE]))]
    was_read = pc.equal(tables["Report"]["status"], str(Status.READ)).to_numpy()
    denials = _plain_denials(graph, label_set, findings)
    results = [
        _run(graph, label, cypher) if present is None or label.may_find(present) else _NOTHING
        for label, cypher in zip(label_set.labels, queries, strict=True)
    ]
    # One look-up for all labels, since each builds a hash table of every finding.
    found_by_label = np.split(
        _rows_of(pa.chunked_array([result["finding"] for result in results], pa.string()), findings),
        np.cumsum([len(result["finding"]) for result in results]),
    )

    columns: dict[str, object] = {"report_id": reports.to_pandas()}
    all_hits = []
    for number, (label, result, found) in enumerate(zip(label_set.labels, results, found_by_label, strict=False)):
        if "value" in result:
            report, value = _rows_of(result["report"], reports), result["value"].to_numpy()
        else:
            report, value = report_of[found[found >= 0]], value_of[found[found >= 0]]
        strays = (found < 0).sum() > result["finding"].null_count or (report < 0).any()
        if strays or not np.isin(value, _WEAKEST_FIRST).all():
            raise QueryError(f"{label.path}: {_CONTRACT} It returned something else.")
        plain = np.concatenate([np.zeros(0, np.int64), *(denials[own] for own in label.denied_by if own in denials)])
        hits = np.hstack([[report, found, value], [report_of[plain], plain, np.zeros_like(plain)]]).astype(np.int64)
        hits = hits[:, was_read[hits[0]]]
        cells, empty = np.zeros(len(reports), np.int8), np.ones(len(reports), bool)
        for cell in _WEAKEST_FIRST:
            cells[hits[0, hits[2] == cell]] = cell
        empty[hits[0]] = False
        columns[label.column] = pd.arrays.IntegerArray(cells, empty)
        all_hits.append(np.vstack([np.full(hits.shape[1], number), hits]))
    every_hit = pd.DataFrame(np.hstack(all_hits).T, columns=["label", "report", "finding", "value"])
    return Cells(pd.DataFrame(columns), every_hit, tables)


def check_label(label: Label, catalogue: Catalogue, graph: Graph) -> str:
    """The text to run for a site's own label, once the guard has passed it."""
    disorders = catalogue.choices["Disorder", "id"]
    try:
        checked = check_query(label.cypher, {}, catalogue, embedded=graph.is_embedded)
        for unknown in set(label.denied_by).difference(disorders):
            raise QueryError(f"denied_by names '{unknown}', which is no disorder.{did_you_mean(unknown, disorders)}")
        if set(checked.columns) not in ({"finding"}, {"report", "value"}, {"report", "value", "finding"}) or any(
            value.type not in (Type.NUMBER if name == "value" else Type.TEXT, Type.UNKNOWN)
            for name, value in checked.columns.items()
        ):
            raise QueryError(_CONTRACT)
    except QueryError as error:
        raise QueryError(f"{label.path}: {error}") from error
    return checked.cypher


def _run(graph: Graph, label: Label, cypher: str) -> dict[str, pa.Array]:
    """A label's rows, without those that give no answer."""
    try:
        rows = graph.query(cypher)
    except QueryError as error:
        raise QueryError(f"{label.path}: {error}") from error
    rows = rows.filter(pc.is_valid(rows["value" if "value" in rows.column_names else "finding"]))
    types = {name: pa.float64() if name == "value" else pa.string() for name in rows.column_names}
    return {"finding": pa.nulls(len(rows), pa.string())} | {
        name: rows[name].cast(type_).combine_chunks() for name, type_ in types.items()
    }


def _plain_denials(graph: Graph, label_set: LabelSet, findings: pa.ChunkedArray) -> dict[str, NDArray[np.int64]]:
    if not (disorders := sorted({disorder for label in label_set.labels for disorder in label.denied_by})):
        return {}
    rows = graph.query(_PLAIN_DENIALS, {"disorders": disorders})
    found, of = _rows_of(rows["finding"], findings), _rows_of(rows["disorder"], pa.array(disorders))
    return {disorder: found[of == number] for number, disorder in enumerate(disorders)}


def _rows_of(ids: pa.Array | pa.ChunkedArray, among: pa.Array | pa.ChunkedArray) -> NDArray[np.int64]:
    """The position of each id, or -1."""
    return np.asarray(pc.index_in(ids.cast(pa.string()), among).fill_null(-1), dtype=np.int64)
