"""The table that leads from each cell to the words behind it."""

import pandas as pd
import pyarrow as pa

from hilum.ontology.details import DETAILS_IN_REPORTS_WORDS, Details

REVIEWED = "reviewed"  # in place of a section


def evidence_table(matrix: pd.DataFrame, hits: pd.DataFrame, findings: pa.Table, *, with_text: bool) -> pd.DataFrame:
    hits = hits.drop_duplicates().sort_values(["report", "label", "finding"])
    rows = hits["finding"].to_numpy()
    unwanted = ["id"] if with_text else ["id", "text", "sentence"]
    found = findings.drop_columns(unwanted).take(pa.array(rows, mask=rows < 0)).to_pandas()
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
    return pd.DataFrame(evidence)


def with_reviewed_cells(evidence: pd.DataFrame, reviewed: pd.DataFrame) -> pd.DataFrame:
    """A reviewed cell has a row that says so, and keeps only the findings that agree with it."""
    if reviewed.empty:
        return evidence
    final = evidence[["report_id", "label"]].merge(reviewed.assign(is_reviewed=True), how="left")
    differs = final["value"].ne(evidence["value"]).fillna(True).astype(bool)
    is_overruled = final["is_reviewed"].notna() & differs
    marks = reviewed.dropna().astype({"value": evidence["value"].dtype}).assign(section=REVIEWED)
    return pd.concat([evidence[~is_overruled], marks], ignore_index=True)
