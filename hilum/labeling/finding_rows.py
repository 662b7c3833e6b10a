"""Findings as one flat table, made with no graph."""

from collections import defaultdict

import pandas as pd
import pyarrow as pa

from hilum.kg import Tables
from hilum.labeling.labeler import Labeler, in_batches, texts_to_extract
from hilum.labeling.result import flagged_reports
from hilum.labeling.tables import INSTANCE_OF, STATES, STATUSES
from hilum.ontology.details import Details
from hilum.reports import parse_reports


def read_findings(labeler: Labeler, reports: pd.DataFrame, cluster: str | None = None) -> pd.DataFrame:
    """The findings of a table from `read_reports`. `attrs["flagged"]` has the reports that were not read."""
    batches = in_batches(reports) or [reports]
    parts = list(labeler.map(_read_batch, batches, report_count=len(reports), cluster=cluster))
    findings = pd.concat([rows for rows, _ in parts], ignore_index=True)
    findings.attrs["flagged"] = {report_id: status for _, flagged in parts for report_id, status in flagged.items()}
    return findings


def finding_rows(tables: Tables) -> pd.DataFrame:
    """A row for each finding in the graph's tables. The columns that the evidence has too are as it has them."""
    disorders = defaultdict(list)
    links = tables[INSTANCE_OF]
    for finding_id, disorder_id in zip(links["source"].to_pylist(), links["target"].to_pylist(), strict=True):
        disorders[finding_id].append(disorder_id)
    nodes = tables["Finding"].to_pandas()
    columns = {
        "report_id": tables[STATES]["source"].to_pandas(),
        "text": nodes["text"],
        "sentence": nodes["sentence"],
        "section": nodes["section"],
        "start": nodes["start_char"],
        "end": nodes["end_char"],
        "certainty": nodes["certainty"],
        "disorders": pd.Series([tuple(disorders[finding_id]) for finding_id in nodes["id"]], dtype=object),
    }
    return pd.DataFrame(columns | {name: nodes[name] for name in Details._fields})


def _read_batch(labeler: Labeler, reports: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """The findings, and the status of each flagged report by its id."""
    report_ids = reports["report_id"].tolist()
    parsed = parse_reports(reports)
    tables = labeler.link(report_ids, parsed, labeler.extract(texts_to_extract(parsed)))
    statuses = tables[STATUSES].append_column("id", pa.array(report_ids, pa.string()))
    return finding_rows(tables), flagged_reports(statuses)
