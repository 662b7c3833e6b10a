"""FHIR R4 DiagnosticReports in JSON: alone, in a Bundle, or one a line, as a bulk export has them.

Nothing that a resource links to is ever fetched.
"""

import json
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from hilum.errors import InputError
from hilum.files import lines_of
from hilum.reports.readers.attachments import NO_READABLE_TEXT
from hilum.reports.readers.fhir_text import Json, report_text, text_type_of
from hilum.reports.readers.interface import RecordFile, ReportFields, id_with_namespace
from hilum.reports.readers.service_sections import MODALITY_OF_SECTION
from hilum.reports.stages import FULL_ID_COLUMN, ISSUED_COLUMN, NAMESPACE_COLUMN, STAGE_COLUMN

_START = re.compile(rb'\s*(?:\[\s*)?\{.*?"resourceType"\s*:', re.DOTALL)
_CHANGED_STATUSES = ("amended", "corrected", "appended", "cancelled", "entered-in-error")
_DAY_CHARACTERS = len("2024-01-31")


def is_fhir(start: bytes) -> bool:
    return bool(_START.match(start))


def read_fhir(file: RecordFile) -> Iterator[ReportFields]:
    for place, value in _json_values(file):
        try:
            yield from _reports_in(value, place, file)
        except (AttributeError, LookupError, TypeError, UnicodeDecodeError) as error:
            raise InputError(f"{place} has an element that is not as FHIR R4 defines it. Export it again.") from error


def _json_values(file: RecordFile) -> Iterator[tuple[str, Any]]:
    """Each line's value with its place, or the whole file's if its first line is not a value by itself."""
    lines = enumerate(lines_of(file.path, file.stream), 1)
    filled_lines = ((number, line) for number, line in lines if line.strip())
    first_number, first_line = next(filled_lines, (1, ""))
    try:
        first_value = json.loads(first_line)
    except json.JSONDecodeError:
        whole = first_line + "".join(line for _, line in lines)
        yield str(file.path), _parse(file.path, whole.rstrip(), first_line=first_number)
        return
    yield f"{file.path}, line {first_number}", first_value
    for number, line in filled_lines:
        yield f"{file.path}, line {number}", _parse(file.path, line.rstrip(), first_line=number)


def _parse(path: PurePath, text: str, *, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"{path}, line {line} is not valid JSON. Fix that line, or export the file again.") from None


def _reports_in(value: Any, place: str, file: RecordFile, address: str = "") -> Iterator[ReportFields]:
    """`address` is what a Bundle calls the resource, which then needs no id of its own."""
    if isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from _reports_in(item, f"{place}, item {number}", file)
        return
    resource_type = value.get("resourceType") if isinstance(value, dict) else None
    if resource_type == "DiagnosticReport":
        fields = _report(value, place, address)
        if not fields["text"] and value.get("presentedForm"):
            file.not_read[NO_READABLE_TEXT] += 1
        elif not all(text_type_of(attachment) for attachment in value.get("presentedForm") or []):
            file.not_read["links, PDFs or images attached to a report that has other text"] += 1
        if file.columns.id == FULL_ID_COLUMN:
            fields[FULL_ID_COLUMN] = id_with_namespace(fields)
        yield fields
    elif resource_type == "Bundle":
        if any(link.get("relation") == "next" for link in value.get("link") or []):
            file.not_read["links to a Bundle's next page"] += 1
        entries = list(enumerate(value.get("entry") or [], 1))
        if value.get("type") == "history":  # which has the newest version first
            entries.reverse()
        for number, entry in entries:
            if entry.get("resource"):
                yield from _reports_in(entry["resource"], f"{place}, entry {number}", file, entry.get("fullUrl", ""))
    elif resource_type:
        file.not_read["FHIR resources other than DiagnosticReport"] += 1
    else:
        file.not_read["JSON values with no resourceType"] += 1


def _report(report: Json, place: str, address: str) -> ReportFields:
    resource_id = str(report.get("id") or _id_in(address))
    identifiers = report.get("identifier") or []
    accession = _accession(report)
    report_id = accession.get("value") or resource_id or (identifiers[0].get("value") if identifiers else "")
    if not report_id:
        raise InputError(f"{place} has a DiagnosticReport with no id and no identifier. Give every report one.")
    date = report.get("effectiveDateTime") or (report.get("effectivePeriod") or {}).get("start") or ""
    categories = [code for category in _listed(report.get("category")) for code in _codes(category)]
    code = report.get("code") or {}
    displays = (coding["display"] for coding in code.get("coding") or [] if coding.get("display"))
    return {
        "report_id": str(report_id),
        NAMESPACE_COLUMN: accession.get("system") or "",
        "text": report_text(report, place),
        "patient_id": _patient_id(report),
        "date": date if len(date) >= _DAY_CHARACTERS else "",
        "modality": next((MODALITY_OF_SECTION[known] for known in categories if known in MODALITY_OF_SECTION), ""),
        "procedure_name": code.get("text") or next(displays, ""),
        "study_uid": _study_uid(report),
        "resource_id": resource_id,
        STAGE_COLUMN: report.get("status") or "",
        ISSUED_COLUMN: _issued(report),
    }


def _issued(report: Json) -> str:
    """Servers often leave `issued` as it was when they change a report."""
    issued: str = report.get("issued") or ""
    updated: str = (report.get("meta") or {}).get("lastUpdated") or ""
    return (updated or issued) if report.get("status") in _CHANGED_STATUSES else (issued or updated)


def _listed(value: Any) -> list[Json]:
    """Before R4, a report had only one category."""
    return [value] if isinstance(value, dict) else value or []


def _codes(concept: Json | None) -> list[str]:
    return [coding.get("code") for coding in (concept or {}).get("coding") or []]


def _id_in(reference: str) -> str:
    """
    >>> [_id_in(text) for text in ("Patient/7", "https://ehr.example/Patient/7/_history/2", "urn:uuid:7")]
    ['7', '7', '7']
    """
    return re.split("[/:|=]", reference.partition("/_history")[0])[-1]


def _identifiers_of(references: list[Json]) -> list[Json]:
    return [reference["identifier"] for reference in references if reference.get("identifier")]


def _accession(report: Json) -> Json:
    for identifier in [*(report.get("identifier") or []), *_identifiers_of(report.get("basedOn") or [])]:
        if "ACSN" in _codes(identifier.get("type")) and identifier.get("value"):
            return identifier
    return {}


def _study_uid(report: Json) -> str:
    for identifier in _identifiers_of(report.get("imagingStudy") or []):
        if identifier.get("system") == "urn:dicom:uid":
            return _id_in(identifier.get("value", ""))
    return ""


def _patient_id(report: Json) -> str:
    subject = report.get("subject") or {}
    reference = subject.get("reference") or ""
    if reference and not reference.startswith("#"):
        return _id_in(reference)
    identifiers = _identifiers_of([subject])
    for resource in report.get("contained") or []:  # whose id means nothing outside this report
        if reference == f"#{resource.get('id')}":
            identifiers += resource.get("identifier") or []
    return str(identifiers[0].get("value", "")) if identifiers else ""
