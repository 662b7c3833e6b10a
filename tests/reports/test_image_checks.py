"""An image is left out, and counted, if its header says that it is not a chest radiograph of its report."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from dicom_files import RAMP, write_dicom
from hospital_files import CLEAR, coded, written
from pydicom import uid

import hilum
from hilum.errors import InputError
from hilum.images import Content
from hilum.reports.dicom_studies import study_header

pytestmark = pytest.mark.usefixtures("empty_folder")

CAPTURE = {"SOPClassUID": uid.SecondaryCaptureImageStorage}


def film(name, **tags):
    return write_dicom(written(name, b""), np.uint16(99 * RAMP), **tags)


@pytest.fixture
def site(empty_folder):
    workspace = hilum.Workspace.init("site", extractor="lexicon")
    workspace.add(pd.DataFrame({"id": ["A1", "A2", "A3"], "patient_id": ["71", "72", "73"], "text": CLEAR}))
    return workspace


def names(site):
    return [Path(image).name for image in site.images()["image"]]


@pytest.mark.parametrize(("tags", "content"), [
    ({}, Content.CHEST_RADIOGRAPH),
    ({**CAPTURE, "Modality": "DX"}, Content.CHEST_RADIOGRAPH),
    ({**CAPTURE, "Modality": "CR", "ConversionType": "WSD", "SeriesDescription": "view: PA"}, Content.CHEST_RADIOGRAPH),
    ({**CAPTURE, "Modality": "OT", "ViewPosition": "PA"}, Content.CHEST_RADIOGRAPH),
    ({**CAPTURE, "Modality": "OT", "ConversionType": "DF"}, Content.CHEST_RADIOGRAPH),
    ({"BodyPartExamined": "CHESTABDOMEN", "SeriesDescription": "Chest and abdomen"}, Content.CHEST_RADIOGRAPH),
    ({**CAPTURE, "Modality": "OT", "BodyPartExamined": "CHEST"}, Content.UNSPECIFIED_CAPTURE),
    ({**CAPTURE, "Modality": "OT", "SeriesDescription": "Scanned requisition"}, Content.DOCUMENT),
    ({**CAPTURE, "Modality": "CR", "SeriesDescription": "Dose Report"}, Content.DOCUMENT),
    ({**CAPTURE, "Modality": "CR", "ConversionType": "SD"}, Content.DOCUMENT),
    ({**CAPTURE, "Modality": "DOC"}, Content.DOCUMENT),
    ({**CAPTURE, "Modality": "US"}, Content.OTHER_MODALITY),
    ({"SOPClassUID": uid.CTImageStorage}, Content.OTHER_MODALITY),
    ({"Modality": "DX", "BodyPartExamined": "ABDOMEN"}, Content.OTHER_BODY_PART),
    ({"BodyPartExamined": "TSPINE"}, Content.OTHER_BODY_PART),
    ({"BodyPartExamined": "CHEST", "SeriesDescription": "KUB supine"}, Content.OTHER_BODY_PART),
    ({"AnatomicRegionSequence": coded("Shoulder")}, Content.OTHER_BODY_PART),
])  # fmt: skip
def test_what_a_header_says_of_its_image(tags, content):
    assert study_header(film("IM0", **tags)).content is content


def test_what_is_left_out_is_counted_by_cause(site, caplog):
    film("pacs/right", AccessionNumber="A1", PatientID="0071")
    film("pacs/no_patient", AccessionNumber="A2")
    film("pacs/paper", AccessionNumber="A1", Modality="OT", **CAPTURE)
    film("pacs/ct", AccessionNumber="A1", Modality="CT")
    film("pacs/other_patient", AccessionNumber="A2", PatientID="99")
    film("pacs/A3.dcm", AccessionNumber="B7", PatientID="98")
    film("pacs/A3_prior.dcm", AccessionNumber="B8", PatientID="73")
    assert site.add_images("pacs").left_out == {
        "secondary captures with no sign of being radiographs": 1,
        "of another modality": 1,
        "with another patient's id": 2,
        "with another study's accession number": 1,
    }
    assert names(site) == ["right", "no_patient"]
    assert "with another patient's id: 2" in caplog.text


@pytest.mark.parametrize("tags", [{}, {**CAPTURE, "Modality": "OT"}])
@pytest.mark.parametrize("patients", [["x", "y", "z"], ["72", "73", "71"]])
def test_a_de_identified_or_converted_collection_links(site, caplog, patients, tags):
    for number, patient in enumerate(patients, 1):
        film(f"films/A{number}.dcm", AccessionNumber=f"Z{number}", PatientID=patient, **tags)
    assert site.add_images("films").images == 3
    assert "as after de-identification: 3" in caplog.text


def test_a_lone_image_of_another_known_patient_is_refused(site):
    film("pacs/IM0", AccessionNumber="A1", PatientID="72")
    with pytest.raises(InputError, match="another patient's id: 1"):
        site.add_images("pacs")


def test_a_table_is_checked_too_unless_its_row_gives_the_view(site):
    film("a.dcm", BodyPartExamined="ABDOMEN")
    film("b.dcm", BodyPartExamined="ABDOMEN")
    linked = site.add_images(written("links.csv", "report_id,image,view\nA1,a.dcm,\nA2,b.dcm,PA\n"))
    assert linked.left_out == {"of another body part": 1}
    assert names(site) == ["b.dcm"]


def test_images_of_earlier_reports_are_checked_when_others_are_added(site):
    film("pacs/right", AccessionNumber="A4", PatientID="74")
    film("pacs/wrong", AccessionNumber="A1", PatientID="99")
    site.add(pd.DataFrame({"id": ["A4"], "patient_id": "74", "text": CLEAR}), images="pacs")
    assert names(site) == ["right"]
