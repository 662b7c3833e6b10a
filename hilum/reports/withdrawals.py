"""A withdrawal may name its report only by the order's number, or by FHIR's own id. This finds that report."""

import pandas as pd

from hilum.reports.stages import STAGE_COLUMN, Stage, stage_of

OTHER_ID_COLUMNS = ("order_id", "resource_id")


def with_withdrawals_matched(reports: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """Such a row gets the id of the `known` report that it names, and is repeated if it names several."""
    for column in OTHER_ID_COLUMNS:
        if column in reports and column in known and STAGE_COLUMN in reports:
            reports = _matched_by(column, reports, known)
    return reports


def _matched_by(column: str, reports: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    has_no_other_id = reports["report_id"] == reports[column]
    is_withdrawn = reports[STAGE_COLUMN].map(stage_of) == Stage.WITHDRAWN
    is_unmatched = has_no_other_id & is_withdrawn
    named = known[known[column].isin(reports[column][is_unmatched])]
    candidates = named[named["report_id"] != named[column]].reindex(columns=[column, "report_id", "patient_id"])
    if candidates.empty:
        return reports
    withdrawals = reports[is_unmatched].reindex(columns=[column, "patient_id"]).reset_index(names="row")
    pairs = withdrawals.merge(candidates, on=column, suffixes=("", "_known")).fillna("")
    # Two hospitals may give out the same number.
    pairs = pairs[(pairs["patient_id"] == "") | (pairs["patient_id"] == pairs["patient_id_known"])]
    pairs = pairs.drop_duplicates(["row", "report_id"])
    matched = reports.loc[pairs["row"]].assign(report_id=pairs["report_id"].array)
    table = pd.concat([reports.drop(pairs["row"]), matched]).sort_index(kind="stable")
    table.attrs = reports.attrs
    return table
