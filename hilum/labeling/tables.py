"""The reports' part of the graph."""

from collections.abc import Sequence

import pandas as pd
import pyarrow as pa

from hilum.kg import Edge, Tables, table_of
from hilum.labeling.reading import Reading

STATES, HAS_REPORT = Edge("Report", "STATES", "Finding"), Edge("Subject", "HAS_REPORT", "Report")
INSTANCE_OF, LOCATED_AT = Edge("Finding", "INSTANCE_OF", "Disorder"), Edge("Finding", "LOCATED_AT", "Anatomy")
WORDING = "wording"  # no part of the graph: row for row with the findings, their features' and describing words
_NOT_PROPERTIES = ("report_id", "sections", "sentences", "patient_id")
_NUMBER = r"(?:-?(?:0|[1-9]\d{0,14})(?:\.\d+)?)?"  # "007" is an id, and stays text


def report_schema(reports: pd.DataFrame) -> pa.Schema:
    """The properties of a Report: its id and status, and the table's other columns, as numbers if they all are."""

    def type_of(name: str) -> pa.DataType:
        if name == "date":
            return pa.date32()
        may_be_number = name not in ("text", "sex") and not name.endswith("_id") and (reports[name] != "").any()
        is_number = name == "age" or (may_be_number and reports[name].str.fullmatch(_NUMBER).all())
        return pa.float64() if is_number else pa.string()

    others = [(name, type_of(name)) for name in reports.columns if name not in _NOT_PROPERTIES]
    return pa.schema([("id", pa.string()), ("status", pa.string()), *others])


def report_tables(reports: pd.DataFrame, statuses: Sequence[str], schema: pa.Schema) -> Tables:
    """The reports and their subjects. What is not known is null."""
    known = reports.rename(columns={"report_id": "id"}).assign(status=statuses)
    text = {name: known[name] if name == "text" else known[name].replace("", None) for name in schema.names}
    columns = {name: pa.array(values, pa.string(), from_pandas=True) for name, values in text.items()}
    patients = reports["patient_id"].tolist() if "patient_id" in reports else [""] * len(reports)
    owners = [pair for pair in zip(patients, reports["report_id"].tolist(), strict=True) if pair[0]]
    return {
        "Report": pa.table(columns).cast(schema),
        "Subject": table_of("Subject", [(patient,) for patient in dict.fromkeys(patients) if patient]),
        HAS_REPORT: table_of(HAS_REPORT, [*owners]),
    }


def finding_tables(report_ids: Sequence[str], readings: Sequence[Reading]) -> Tables:
    """The findings and their edges. Row for row, the STATES table names each finding's report."""
    rows: dict[str | Edge, list[tuple[object, ...]]] = {}
    nodes, states = rows.setdefault("Finding", []), rows.setdefault(STATES, [])
    disorders = rows.setdefault(INSTANCE_OF, [])
    sites = rows.setdefault(LOCATED_AT, [])
    modifiers = rows.setdefault(Edge("Finding", "MODIFIED_BY", "Modifier"), [])
    suggests = rows.setdefault(Edge("Finding", "SUGGESTS", "Finding"), [])
    for report_id, reading in zip(report_ids, readings, strict=True):
        ids = [f"{report_id}#{n}" for n in range(1, len(reading.findings) + 1)]
        for id_, (finding, offset, section, _) in zip(ids, reading.findings, strict=True):
            sentence, start, end = finding.sentence, finding.mention.start, finding.mention.end
            link, side, size_mm, change, _ = finding.meaning
            described = (sentence[start:end], sentence, finding.certainty, side, change, section, size_mm)
            nodes.append((id_, *described, offset + start, offset + end))
            states.append((report_id, id_))
            for disorder in link.disorders:
                disorders.append((id_, disorder.id, disorder in link.plain))
            for site in link.sites:
                sites.append((id_, site.id))
            for modifier in link.modifiers:
                modifiers.append((id_, modifier.id))
            if finding.suggested_by:
                others = zip(ids, reading.findings, strict=True)
                suggests += [
                    (own, id_) for own, at in others if at.offset == offset and at.position in finding.suggested_by
                ]
    tables = {part: table_of(part, own) for part, own in rows.items()}
    mentions = [own.finding.mention for reading in readings for own in reading.findings]
    wording = {
        "id": tables["Finding"]["id"],
        "feature": pa.array([mention.feature for mention in mentions], pa.string()),
        "context": pa.array(["\n".join(mention.phrases) for mention in mentions], pa.string()),
    }
    return tables | {WORDING: pa.table(wording)}
