"""DICOM structured reports, and the images of their studies."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pydicom
import pytest
from dicom_files import RAMP, write_dicom
from hospital_files import CLEAR, EFFUSION, coded, dataset, item, read, section, structured_report, written
from pydicom import uid

import hilum
from hilum.errors import InputError
from hilum.reports import read_reports
from hilum.workspace.images import read_images

pytestmark = pytest.mark.usefixtures("empty_folder")

SIZE = item(
    "NUM", "Size", MeasuredValueSequence=[dataset(NumericValue="3", MeasurementUnitsCodeSequence=coded("x", "cm"))]
)
ABSENT = item("CODE", "Presence", "HAS CONCEPT MOD", ConceptCodeSequence=coded("absent"))
FINDINGS = section("Findings", CLEAR)


def continuous(*items):
    return item("CONTAINER", "Findings", ContinuityOfContent="CONTINUOUS", ContentSequence=list(items))


@pytest.mark.parametrize(("items", "text"), [
    ([section("History", "Mass?", "History"), section("Findings", "Clear.")], "History: Mass?\n\nFindings: Clear."),
    ([section("Findings", "None.", "Pneumothorax")], "Findings: Pneumothorax: None."),
    ([item("TEXT", "Impression", TextValue="Normal.")], "Impression: Normal."),
    ([item("TEXT", "Observer", "HAS OBS CONTEXT", TextValue="Mass General"), FINDINGS], f"Findings: {CLEAR}"),
    ([continuous(item("TEXT", "Text", TextValue="A mass of"), SIZE)], "Findings: A mass of 3 cm"),
    ([item("CODE", "Finding", ConceptCodeSequence=coded("Mass"), ContentSequence=[ABSENT])], "Finding: Mass absent"),
])  # fmt: skip
def test_the_text_has_its_headings(items, text):
    assert read("a.dcm", structured_report("A1", *items))["text"].item() == text


@pytest.mark.parametrize("name", ["a.dcm", "a.txt", "1.2.3"])
def test_the_details_under_any_name(name):
    elements = {"StudyDate": "20240301", "StudyTime": "1030", "PatientAge": "063Y", "StudyDescription": "THORAX é"}
    content = structured_report("", FINDINGS, SpecificCharacterSet="ISO_IR 100", StudyInstanceUID="1.2", **elements)
    report = read(name, content).iloc[0]
    assert report[["report_id", "patient_id", "date", "age", "study_description"]].tolist() == [
        "1.2", "P1", "2024-03-01T10:30:00", "063Y", "THORAX é",
    ]  # fmt: skip


@pytest.mark.parametrize(("content", "message"), [
    (structured_report("A1", section("Findings", "Secret words."))[:-6], "not a whole DICOM file"),
    (structured_report("A1", FINDINGS)[:400], "not a whole DICOM file"),
    (structured_report("", FINDINGS), "no accession number and no study UID"),
    (structured_report("A1", FINDINGS, SOPClassUID=uid.XRayRadiationDoseSRStorage), "holds no reports"),
    (structured_report("A1", FINDINGS, ConceptNameCodeSequence=coded("Dose", "113701")), "holds no reports"),
    (b"Secret words.", "holds no reports|not a whole DICOM file"),
], ids=range(6))  # fmt: skip
def test_what_is_refused(content, message):
    with pytest.raises(InputError, match=f"a.dcm.*({message})") as error:
        read("a.dcm", content)
    assert "Secret" not in str(error.value)


def observer(meaning, value="1"):
    return item("CODE", "Observer Type", "HAS OBS CONTEXT", ConceptCodeSequence=coded(meaning, value))


@pytest.mark.parametrize(("context", "elements", "skipped_as"), [
    ([observer("Device")], {"ConceptNameCodeSequence": coded("Radiology Report")}, "written by software"),
    ([observer("Gerät", "121007")], {}, "written by software"),
    ([], {"AuthorObserverSequence": [dataset(ObserverType="DEV")]}, "written by software"),
    ([], {"ConceptNameCodeSequence": coded("AI Results")}, "written by software"),
    ([], {"SeriesDescription": "Chest CAD"}, "written by software"),
    ([observer("Person")], {"ConceptNameCodeSequence": coded("Technologist Notes")}, "a technologist's"),
    ([observer("Device"), observer("Person")], {}, None),
    ([observer("Device")], {"VerifyingObserverSequence": [dataset(VerifyingObserverName="Doe")]}, None),
    ([], {"ConceptNameCodeSequence": coded("Befundbericht")}, None),
])  # fmt: skip
def test_only_a_radiologists_document_supersedes_the_report(caplog, context, elements, skipped_as):
    written("pacs/1", structured_report("A1", FINDINGS, ContentDate="20240101"))
    later = structured_report("A1", *context, section("Findings", EFFUSION), ContentDate="20240102", **elements)
    written("pacs/2", later)
    assert read_reports(Path("pacs"))["text"].item() == f"Findings: {CLEAR if skipped_as else EFFUSION}"
    assert f"{skipped_as}: 1" in caplog.text if skipped_as else "Not read" not in caplog.text


@pytest.mark.parametrize("name", ["a.dcm", "SR0", "a.txt"])
def test_a_file_with_no_preamble_under_any_name(name):
    bare = io.BytesIO()
    document = pydicom.Dataset(pydicom.dcmread(io.BytesIO(structured_report("A1", FINDINGS))))
    document.save_as(bare, implicit_vr=True, little_endian=True)
    assert b"DICM" not in bare.getvalue()
    assert read(name, bare.getvalue())["text"].item() == f"Findings: {CLEAR}"


def film(name, **tags):
    write_dicom(written(name, b""), (RAMP * 4000).astype(np.uint16), **tags)


def links(site):
    return [(row.report_id, Path(row.image).name) for row in read_images(site.storage.folder).itertuples()]


def test_a_pacs_export_needs_no_table(run):
    written("pacs/ST0/SR0", structured_report("A1", section("Findings", EFFUSION)))
    written("pacs/ST1/SR0", structured_report("A2", FINDINGS, StudyInstanceUID="1.2"))
    film("pacs/ST0/IM0", AccessionNumber="A1")
    film("pacs/ST1/IM1.dcm", StudyInstanceUID="1.2")
    film("pacs/ST2/IM2", AccessionNumber="A3")
    site = hilum.Workspace.init("site", extractor="lexicon")
    summary = run("add", "pacs", "--images", "pacs", "-w", "site").stderr
    assert "Images linked: 2" in summary
    assert "not in the workspace: 1" in summary
    assert links(site) == [("A1", "IM0"), ("A2", "IM1.dcm")]


def test_images_link_later_by_a_tables_accession_numbers_unless_two_reports_share_one():
    site = hilum.Workspace.init("site", extractor="lexicon")
    site.add(pd.DataFrame({"report_id": ["a", "b", "c"], "Accession Number": ["A1", "A2", "A2"], "text": CLEAR}))
    film("pacs/IM0", AccessionNumber="A1")
    film("pacs/IM1", AccessionNumber="A2")
    assert site.add_images("pacs").strays == 1
    assert links(site) == [("a", "IM0")]

    film("pacs/b.dcm", AccessionNumber="A1")
    with pytest.raises(InputError, match="report a or of report b"):
        site.add_images("pacs")
