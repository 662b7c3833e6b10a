"""Run a set's queries on a graph, and fold what they return into cells."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hilum.errors import QueryError
from hilum.kg import Catalogue, Graph, Reach, Tables
from hilum.labeling.checking import check_label, contract_of
from hilum.labeling.label import Label
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.result import CELL_OF_CERTAINTY, HIT_COLUMNS, Labeling
from hilum.labeling.tables import STATES
from hilum.reports.parsing import Status

_WEAKEST_FIRST = (0, -1, 1)  # across a report's mentions, 1 beats -1, which beats 0
_ROW_NUMBER_TYPES = dict.fromkeys(["label", "report", "finding"], np.int64)
_PLAIN_DENIALS = """
MATCH (f:Finding {certainty: 'absent'})-[i:INSTANCE_OF]->(d:Disorder)
WHERE i.plain AND d.id IN $disorders
RETURN f.id AS finding, d.id AS disorder
"""

Numbers = NDArray[np.int64]
Hits = NDArray[Any]  # reports, findings and values: all whole numbers, or all floats for a numeric label
Result = dict[str, pa.Array]  # a query's columns
_NO_RESULT: Result = {"finding": pa.nulls(0, pa.string())}


def run_label_queries(
    graph: Graph, tables: Tables, label_set: LabelSet, catalogue: Catalogue, *, known_empty: Collection[str] = ()
) -> Labeling:
    """`tables` are those that the graph was loaded from. The labels that are `known_empty` are not run."""
    checked = [check_label(label, catalogue, embedded=graph.is_embedded) for label in label_set.labels]
    results = [
        _NO_RESULT if each.label.column in known_empty else _run(graph, each.label, each.cypher) for each in checked
    ]
    rows = _RowNumbers(tables)
    denials = _plain_denials(graph, label_set, rows)
    matrix: dict[str, object] = {"report_id": tables["Report"]["id"].to_pandas()}
    all_hits = []
    answers = zip(label_set.labels, results, rows.of_results(results), strict=True)
    for number, (label, result, findings) in enumerate(answers):
        denied = [rows.denials(denials[disorder]) for disorder in label.denied_by]
        hits = np.hstack([rows.hits(label, result, findings), *denied])
        hits = hits[:, rows.was_read[hits[0].astype(np.int64, copy=False)]]
        reports, _, values = hits
        if label.is_numeric:
            matrix[label.column] = _extreme(label, reports.astype(np.int64), values, len(rows.was_read))
        else:
            matrix[label.column] = _strongest(reports, values, len(rows.was_read))
        all_hits.append(np.vstack([np.full(len(reports), number), hits]))
    hit_table = pd.DataFrame(np.hstack(all_hits).T, columns=HIT_COLUMNS).astype(_ROW_NUMBER_TYPES)
    looks_past_report = any(each.reach is not Reach.REPORT for each in checked)
    return Labeling.of(pd.DataFrame(matrix), hit_table, tables, looks_past_report=looks_past_report)


class _RowNumbers:
    """Turns the ids that queries return into row numbers of the tables. A hit is a report, a finding and a value."""

    def __init__(self, tables: Tables) -> None:
        self._report_ids = tables["Report"]["id"]
        self._finding_ids = tables["Finding"]["id"]
        self._report_of_finding = _positions(tables[STATES]["source"], self._report_ids)
        certainties = _positions(tables["Finding"]["certainty"], pa.array(list(CELL_OF_CERTAINTY)))
        self._value_of_finding = np.array(list(CELL_OF_CERTAINTY.values()))[certainties]
        self.was_read = pc.equal(tables["Report"]["status"], str(Status.READ)).to_numpy()

    def of_findings(self, ids: pa.ChunkedArray) -> Numbers:
        return _positions(ids, self._finding_ids)

    def of_results(self, results: list[Result]) -> list[Numbers]:
        """Each result's findings. One look-up serves all, since each would build a hash table of every finding."""
        ids = [result["finding"] for result in results]
        ends = np.cumsum([len(result_ids) for result_ids in ids])
        return np.split(self.of_findings(pa.chunked_array(ids, pa.string())), ends[:-1])

    def hits(self, label: Label, result: Result, findings: Numbers) -> Hits:
        if "value" in result:
            reports = _positions(result["report"], self._report_ids)
            values = result["value"].to_numpy()
        else:
            reports = self._report_of_finding[findings[findings >= 0]]
            values = self._value_of_finding[findings[findings >= 0]]
        has_unknown_ids = (findings < 0).sum() > result["finding"].null_count or (reports < 0).any()
        is_allowed = np.isfinite(values) if label.is_numeric else np.isin(values, _WEAKEST_FIRST)
        if has_unknown_ids or not is_allowed.all():
            raise QueryError(f"{label.path}: {contract_of(label)} It returned something else.")
        return np.array([reports, findings, values], np.float64 if label.is_numeric else np.int64)

    def denials(self, findings: Numbers) -> Numbers:
        return np.array([self._report_of_finding[findings], findings, np.zeros_like(findings)], np.int64)


def _strongest(reports: Numbers, values: Numbers, report_count: int) -> pd.arrays.IntegerArray:
    cells = np.zeros(report_count, np.int8)
    for value in _WEAKEST_FIRST:
        cells[reports[values == value]] = value
    is_empty = np.ones(report_count, bool)
    is_empty[reports] = False
    return pd.arrays.IntegerArray(cells, is_empty)


def _extreme(label: Label, reports: Numbers, values: Hits, report_count: int) -> pd.arrays.FloatingArray:
    cells = np.full(report_count, np.nan)
    fold = np.fmax if label.fold == "max" else np.fmin  # both pass over a NaN
    fold.at(cells, reports, values)
    return pd.arrays.FloatingArray(cells, np.isnan(cells))


def _run(graph: Graph, label: Label, cypher: str) -> Result:
    """A label's rows, without those that give no answer."""
    try:
        rows = graph.query(cypher)
    except QueryError as error:
        raise QueryError(f"{label.path}: {error}") from error
    answer = "value" if "value" in rows.column_names else "finding"
    rows = rows.filter(pc.is_valid(rows[answer]))
    result = {"finding": pa.nulls(len(rows), pa.string())}
    for name in rows.column_names:
        result[name] = rows[name].cast(pa.float64() if name == "value" else pa.string()).combine_chunks()
    return result


def _plain_denials(graph: Graph, label_set: LabelSet, rows: _RowNumbers) -> dict[str, Numbers]:
    """For each disorder that some label is `denied_by`, the findings that deny it without restriction."""
    disorders = sorted({disorder for label in label_set.labels for disorder in label.denied_by})
    if not disorders:
        return {}
    result = graph.query(_PLAIN_DENIALS, {"disorders": disorders})
    findings = rows.of_findings(result["finding"])
    denied = _positions(result["disorder"], pa.array(disorders))
    return {disorder: findings[denied == number] for number, disorder in enumerate(disorders)}


def _positions(ids: pa.Array | pa.ChunkedArray, among: pa.Array | pa.ChunkedArray) -> Numbers:
    """The position of each id, or -1."""
    return np.asarray(pc.index_in(ids.cast(pa.string()), among).fill_null(-1), dtype=np.int64)
