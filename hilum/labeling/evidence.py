"""The table that leads from each cell to the words behind it."""

import pandas as pd
import pyarrow as pa

from hilum.ontology.details import DETAILS_IN_REPORTS_WORDS, Details

REVIEWED = "reviewed"  # in place of a section
OTHER_REPORT = "other_report_id"
_PLACE = ["section", "start", "end"]


def evidence_table(
    matrix: pd.DataFrame, hits: pd.DataFrame, findings: pa.Table, owners: pa.ChunkedArray | None, *, with_text: bool
) -> pd.DataFrame:
    """`owners` has each finding's report, and is given if a cell can rest on a finding of another report."""
    hits = hits.drop_duplicates().sort_values(["report", "label", "finding"])
    rows = hits["finding"].to_numpy()
    unwanted = ["id"] if with_text else ["id", "text", "sentence"]
    taken = pa.array(rows, mask=rows < 0)
    found = findings.drop_columns(unwanted).take(taken).to_pandas()
    evidence = {
        "report_id": matrix["report_id"].array.take(hits["report"].to_numpy()),
        "label": matrix.columns[1:].take(hits["label"].to_numpy()),
        "value": hits["value"].to_numpy(),
    }
    if with_text:
        evidence["text"] = found["text"].array
        evidence["sentence"] = found["sentence"].str.replace(r"\s+", " ", regex=True).array
    evidence["section"] = found["section"].array
    evidence["start"] = found["start_char"].astype("Int64").array
    evidence["end"] = found["end_char"].astype("Int64").array
    for name in Details._fields:
        if with_text or name not in DETAILS_IN_REPORTS_WORDS:
            evidence[name] = found[name].array
    table = pd.DataFrame(evidence)
    return table if owners is None else _with_other_reports(table, owners.take(taken).to_pandas())


def _with_other_reports(evidence: pd.DataFrame, owners: pd.Series) -> pd.DataFrame:
    """Another report's finding names that report and has no place, so that a place is always in the row's own."""
    is_elsewhere = owners.notna() & (owners != evidence["report_id"])
    places = {name: evidence[name].mask(is_elsewhere) for name in _PLACE}
    return evidence.assign(**places, **{OTHER_REPORT: owners.where(is_elsewhere).astype(str)})


def with_reviewed_cells(evidence: pd.DataFrame, reviewed: pd.DataFrame) -> pd.DataFrame:
    """A reviewed cell has a row that says so, and keeps only the findings that agree with it."""
    if reviewed.empty:
        return evidence
    final = evidence[["report_id", "label"]].merge(reviewed.assign(is_reviewed=True), how="left")
    differs = final["value"].ne(evidence["value"]).fillna(True).astype(bool)
    is_overruled = final["is_reviewed"].notna() & differs
    marks = reviewed.dropna().astype({"value": evidence["value"].dtype}).assign(section=REVIEWED)
    return pd.concat([evidence[~is_overruled], marks], ignore_index=True)
