"""Reports and their findings as the graph's tables."""

from collections.abc import Sequence

import pandas as pd
import pyarrow as pa

from hilum.findings import ReportFindings
from hilum.kg import TIME, Edge, Tables, table_of

HAS_REPORT = Edge("Subject", "HAS_REPORT", "Report")
FOLLOWS = Edge("Report", "FOLLOWS", "Report")
STATES = Edge("Report", "STATES", "Finding")  # row for row with the findings
INSTANCE_OF = Edge("Finding", "INSTANCE_OF", "Disorder")
LOCATED_AT = Edge("Finding", "LOCATED_AT", "Anatomy")
MODIFIED_BY = Edge("Finding", "MODIFIED_BY", "Modifier")
SUGGESTS = Edge("Finding", "SUGGESTS", "Finding")
RECOMMENDS = Edge("Report", "RECOMMENDS", "Recommendation")
FOR = Edge("Recommendation", "FOR", "Finding")
# All that is made of the reports' text.
FINDING_PARTS: list[str | Edge] = [
    *("Finding", STATES, INSTANCE_OF, LOCATED_AT, MODIFIED_BY, SUGGESTS),
    *("Recommendation", RECOMMENDS, FOR),
]
# Two tables that are not loaded into the graph.
WORDING = "wording"  # row for row with the findings: their features, and the words that describe those
STATUSES = "statuses"  # row for row with the reports

_HANDLED_APART = ("report_id", "sections", "patient_id", "time")
_NUMBER = r"(?:-?(?:0|[1-9]\d{0,14})(?:\.\d+)?)?"  # "007" is an id, and stays text

_Rows = dict[str | Edge, list[tuple[object, ...]]]


def patients_of(reports: pd.DataFrame) -> pd.Series:
    """Each report's patient, or an empty text."""
    return reports["patient_id"] if "patient_id" in reports else pd.Series("", index=reports.index, dtype=str)


def report_schema(reports: pd.DataFrame) -> pa.Schema:
    """The properties of a Report: its id and status, and the table's other columns. A date brings a time."""
    others = [(name, _type_of(name, reports[name])) for name in reports.columns if name not in _HANDLED_APART]
    if "date" in reports:
        others.append(("time", TIME))
    return pa.schema([("id", pa.string()), ("status", pa.string()), *others])


def _type_of(name: str, values: pd.Series) -> pa.DataType:
    if name == "date":
        return pa.date32()
    if name == "age":
        return pa.float64()
    if name in ("text", "sex") or name.endswith("_id"):
        return pa.string()
    holds_numbers = (values != "").any() and values.str.fullmatch(_NUMBER).all()
    return pa.float64() if holds_numbers else pa.string()


def report_tables(reports: pd.DataFrame, statuses: pa.Table, schema: pa.Schema) -> Tables:
    """The reports and their subjects. What is not known is null."""
    properties = reports.rename(columns={"report_id": "id"}).assign(status=statuses["status"].to_pylist())
    properties = properties.reindex(columns=schema.names, fill_value="")
    columns = {}
    for name in schema.names:
        values = properties[name] if name == "text" else properties[name].replace("", None)
        columns[name] = pa.array(values, pa.string(), from_pandas=True)
    patients = patients_of(reports).tolist()
    pairs = zip(patients, reports["report_id"].tolist(), strict=True)
    return {
        "Report": pa.table(columns).cast(schema),
        "Subject": table_of("Subject", [(patient,) for patient in dict.fromkeys(patients) if patient]),
        HAS_REPORT: table_of(HAS_REPORT, [(patient, report_id) for patient, report_id in pairs if patient]),
    }


def finding_tables(report_ids: Sequence[str], reports: Sequence[ReportFindings]) -> Tables:
    """The findings, their edges and their wording, and the reports' statuses."""
    rows: _Rows = {part: [] for part in FINDING_PARTS}
    for report_id, report in zip(report_ids, reports, strict=True):
        _add_rows(rows, report_id, report)
    tables = {part: table_of(part, part_rows) for part, part_rows in rows.items()}
    mentions = [finding.mention for report in reports for _, finding in report.findings]
    wording = {
        "id": tables["Finding"]["id"],
        "feature": pa.array([mention.feature for mention in mentions], pa.string()),
        "context": pa.array(["\n".join(mention.phrases) for mention in mentions], pa.string()),
    }
    statuses = pa.array([str(report.status) for report in reports], pa.string())
    return tables | {WORDING: pa.table(wording), STATUSES: pa.table({"status": statuses})}


def _add_rows(rows: _Rows, report_id: str, report: ReportFindings) -> None:
    finding_ids = {}  # a sentence that is repeated has the same findings again, under new ids
    for number, (sentence, finding) in enumerate(report.findings, 1):
        finding_id = f"{report_id}#{number}"
        finding_ids[finding.copy_of or finding] = finding_id
        mention = finding.mention
        link = finding.link
        node = (
            finding_id,
            sentence.text[mention.start : mention.end],
            sentence.text,
            finding.certainty,
            sentence.section,
            *sentence.place_of(mention.start, mention.end),
            *finding.details,
        )
        rows["Finding"].append(node)
        rows[STATES].append((report_id, finding_id))
        for disorder in link.disorders:
            rows[INSTANCE_OF].append((finding_id, disorder.id, disorder in link.plain))
        for site in link.sites:
            rows[LOCATED_AT].append((finding_id, site.id))
        for modifier in link.modifiers:
            rows[MODIFIED_BY].append((finding_id, modifier.id))
        for sign in finding.suggested_by:
            if sign in finding_ids:
                rows[SUGGESTS].append((finding_ids[sign], finding_id))
    for number, recommendation in enumerate(report.recommendations, 1):
        recommendation_id = f"{report_id}#r{number}"
        text, exam, months, findings = recommendation
        rows["Recommendation"].append((recommendation_id, text, exam, months))
        rows[RECOMMENDS].append((report_id, recommendation_id))
        rows[FOR] += [(recommendation_id, finding_ids[finding.copy_of or finding]) for finding in findings]
