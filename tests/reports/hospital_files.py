"""Invented reports as hospital systems send them."""

import base64
import io
import json
from pathlib import Path

import pydicom
from pydicom import uid

from hilum.reports import read_reports

EFFUSION = "Small left pleural effusion."
CLEAR = "No pleural effusion."


def written(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(name, content, **options):
    return read_reports(written(name, content), **options)


def segment(name, **fields):
    """Its fields are given by number, as in `f3="ACC1"`."""
    numbered = {int(key[1:]): value for key, value in fields.items()}
    return "|".join([name, *(numbered.get(number, "") for number in range(1, max(numbered) + 1))])


def obx(text, code="&GDT", value_type="TX", status="F"):
    return segment("OBX", f1="1", f2=value_type, f3=code, f5=text, f11=status)


def oru(accession="A1", *observations, status="F", patient="P1", sent="20240301120000", **request):
    request = {"f3": accession, "f4": "71045^XR CHEST 1 VIEW", "f7": "202403011000", "f25": status} | request
    segments = [
        f"MSH|^~\\&|RIS|H|EHR|H|{sent}||ORU^R01|1|P|2.5.1",
        segment("PID", f3=patient, f5="SECRET^NAME", f7="19600302", f8="F"),
        segment("OBR", **request, f31="J18.9^Pneumonia"),
        *observations,
    ]
    return "".join(f"{line}\r" for line in segments)


def attachment(text, content_type="text/plain", encoding="utf-8", **more):
    return {"contentType": content_type, "data": base64.b64encode(text.encode(encoding)).decode(), **more}


def diagnostic_report(report_id="A1", form=None, **elements):
    presented = {"presentedForm": [attachment(form)]} if form else {}
    usual = {"id": report_id, "status": "final", "code": {"text": "XR Chest"}, "subject": {"reference": "Patient/P1"}}
    return {"resourceType": "DiagnosticReport"} | usual | presented | elements


def ndjson(*resources):
    return "".join(f"{json.dumps(resource)}\n" for resource in resources)


def bundle(*resources):
    return json.dumps({"resourceType": "Bundle", "entry": [{"resource": own} for own in resources]}, indent=1)


def dataset(**elements):
    made = pydicom.Dataset()
    made.update(elements)
    return made


def coded(meaning, value="1"):
    return [dataset(CodeValue=value, CodingSchemeDesignator="99X", CodeMeaning=meaning)]


def item(value_type, name, relationship="CONTAINS", **elements):
    return dataset(RelationshipType=relationship, ValueType=value_type, ConceptNameCodeSequence=coded(name), **elements)


def section(heading, text, name="Finding"):
    return item("CONTAINER", heading, ContentSequence=[item("TEXT", name, TextValue=text)])


def structured_report(accession="A1", *items, **elements):
    usual = {"SOPClassUID": uid.BasicTextSRStorage, "SOPInstanceUID": uid.generate_uid(), "PatientID": "P1"}
    document = dataset(**usual | elements, AccessionNumber=accession, ContentSequence=list(items))
    document.file_meta = pydicom.dataset.FileMetaDataset()
    document.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    content = io.BytesIO()
    document.save_as(content, enforce_file_format=True)
    return content.getvalue()
