"""FHIR DiagnosticReports."""

import json
import socket
from pathlib import Path

import pytest
from hospital_files import CLEAR, EFFUSION, attachment, bundle, diagnostic_report, ndjson, read, written

import hilum
from hilum.errors import InputError
from hilum.reports import read_reports

pytestmark = pytest.mark.usefixtures("empty_folder")

REPORT = diagnostic_report("A1", "Effusion, é.")
PATIENT = {"resourceType": "Patient", "id": "P1"}
ACCESSION = {"type": {"coding": [{"code": "ACSN"}]}, "value": "ACC7"}
RTF = r"{\rtf1\ansi Small left pleural effusion.\par}"


def narrative(html, status="generated"):
    return {"status": status, "div": f'<div xmlns="http://www.w3.org/1999/xhtml">{html}</div>'}


@pytest.mark.parametrize(("name", "content"), [
    ("a.json", json.dumps(REPORT)),
    ("a.json", json.dumps(REPORT, indent=2, sort_keys=True).replace("\n", "\r\n")),
    ("a.json", json.dumps([REPORT], indent=2)),
    ("a.json", bundle(PATIENT, REPORT).encode("utf-16")),
    ("a.json", bundle(json.loads(bundle(REPORT)))),
    ("a.ndjson", "\n" + ndjson(PATIENT, REPORT)),
    ("a.jsonl", ndjson(REPORT)),
    ("a.txt", bundle(REPORT)),
])  # fmt: skip
def test_alone_in_a_bundle_or_in_bulk(name, content):
    assert read(name, content)[["report_id", "patient_id", "text"]].to_numpy().tolist() == [
        ["A1", "P1", "Effusion, é."]
    ]


def test_a_bulk_export_with_files_of_other_resources(caplog):
    written("in/DiagnosticReport.ndjson", ndjson(REPORT))
    written("in/Patient.ndjson", ndjson(PATIENT, PATIENT))
    assert read_reports(Path("in"))["report_id"].tolist() == ["A1"]
    assert "other than DiagnosticReport: 2" in caplog.text


@pytest.mark.parametrize("elements", [
    {"presentedForm": [attachment(EFFUSION)], "conclusion": CLEAR},
    {"presentedForm": [attachment(f"<html><body><p>{EFFUSION}</p></body></html>", "text/html")]},
    {"presentedForm": [attachment(RTF, "application/rtf")]},
    {"presentedForm": [attachment(RTF, "text/rtf", title="Narrative"), attachment(r"{\rtf1 No mass.}", "text/rtf")]},
    {"presentedForm": [attachment(EFFUSION, "text/plain; charset=UTF-16LE", "utf-16-le")]},
    {"presentedForm": [attachment("%PDF", "application/pdf"), attachment(EFFUSION)]},
    {"presentedForm": [attachment("%PDF", "application/pdf")], "conclusion": EFFUSION},
    {"presentedForm": [attachment("FINDINGS: Normal heart.")], "conclusion": EFFUSION},
    {"presentedForm": [attachment("Pneumonia.", title="Preliminary report"), attachment(EFFUSION, title="Final")]},
    {"contained": [{"id": "o", "valueString": EFFUSION}], "result": [{"reference": "#o"}], "conclusion": "No mass."},
    {"text": narrative(f"<p>{EFFUSION}</p>")},
    {"text": narrative("<p>Normal heart.</p>"), "conclusion": EFFUSION},
    {"text": narrative("<p><b>Generated Narrative</b></p><p>reason: Pneumonia</p>"), "conclusion": EFFUSION},
])  # fmt: skip
def test_where_the_text_is(elements):
    path = written("a.json", json.dumps(diagnostic_report(**elements)))
    labels = hilum.label(path, labels="chexpert", extractor="lexicon")
    assert labels["Pleural Effusion"].tolist() == [1]
    assert labels["Pneumonia"].isna().all()


def test_attachments_of_one_type_are_parts_and_others_are_copies():
    parts = [attachment("Clear."), attachment("Normal.", title="Impression"), attachment("<p>Clear.</p>", "text/html")]
    assert (
        read("a.json", ndjson(diagnostic_report(presentedForm=parts)))["text"].item() == "Clear.\n\nIMPRESSION: Normal."
    )


def test_a_url_is_never_fetched(caplog):
    with socket.create_server(("127.0.0.1", 0)) as server:
        link = {"contentType": "text/plain", "url": f"http://127.0.0.1:{server.getsockname()[1]}/Binary/1"}
        assert read("a.json", ndjson(diagnostic_report(presentedForm=[link])))["text"].item() == ""
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert "only text is a link" in caplog.text


@pytest.mark.parametrize(("elements", "column", "value"), [
    ({"identifier": [{"value": "other"}, ACCESSION]}, "report_id", "ACC7"),
    ({"basedOn": [{"identifier": ACCESSION}]}, "report_id", "ACC7"),
    ({"id": None, "identifier": [{"value": "other"}]}, "report_id", "other"),
    ({"subject": {"reference": "https://ehr.example/Patient/007/_history/2"}}, "patient_id", "007"),
    ({"subject": {"identifier": {"value": "007"}}}, "patient_id", "007"),
    ({"subject": {"reference": "#P1"}, "contained": [PATIENT | {"identifier": [{"value": "7"}]}]}, "patient_id", "7"),
    ({"subject": {"reference": "#P1"}, "contained": [PATIENT]}, "patient_id", None),
    ({"effectivePeriod": {"start": "2024-03-01T10:00:00Z"}}, "date", "2024-03-01T10:00:00Z"),
    ({"effectiveDateTime": "2024-03"}, "date", None),
    ({"code": {"coding": [{"code": "1", "display": "CT Chest"}]}}, "procedure_name", "CT Chest"),
    ({"category": [{"coding": [{"code": "RAD"}, {"code": "NMR"}]}]}, "modality", "MR"),
    ({"imagingStudy": [{"identifier": {"system": "urn:dicom:uid", "value": "urn:oid:1.2"}}]}, "study_uid", "1.2"),
])  # fmt: skip
def test_the_details(elements, column, value):
    assert read("a.json", ndjson(REPORT | elements)).iloc[0].get(column) == value


@pytest.mark.parametrize(("content", "message"), [
    (ndjson(REPORT) + '\n{"conclusion": "Secret.",\n' + ndjson(REPORT), "line 3 is not valid JSON"),
    ('{\n"resourceType": "Bundle",\n"Secret"\n', "line 3 is not valid JSON"),
    (ndjson(REPORT, REPORT | {"subject": "Secret"}), "line 2 has an element that is not as FHIR"),
    (ndjson(REPORT, REPORT | {"presentedForm": [{"data": "Secret."}]}), "line 2 has an attachment"),
    (bundle(REPORT, REPORT | {"id": ""}), "entry 2 has a DiagnosticReport with no id"),
    (bundle(PATIENT), "holds no reports"),
    ('{"text": "Secret."}', "holds no reports"),
])  # fmt: skip
def test_a_broken_resource_is_named_and_not_quoted(content, message):
    with pytest.raises(InputError, match=f"a.json.*{message}") as error:
        read("a.json", content)
    assert "Secret" not in str(error.value)


def test_the_newest_version_in_a_servers_history_stands():
    def amended(text, day):
        meta = {"lastUpdated": f"2024-01-0{day}T00:00:00Z"}
        return diagnostic_report("A1", text, status="amended", issued="2024-01-01T00:00:00Z", meta=meta)

    assert read("a.ndjson", ndjson(amended("New.", 3), amended("Old.", 2)))["text"].item() == "New."
    history = json.loads(bundle(diagnostic_report("A1", "New."), diagnostic_report("A1", "Old."))) | {"type": "history"}
    assert read("a.json", json.dumps(history))["text"].item() == "New."
