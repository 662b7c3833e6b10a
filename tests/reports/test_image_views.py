"""A view is told from its words, a file's name, a DICOM header or MIMIC's metadata."""

from pathlib import Path

import numpy as np
import pandas as pd
import pydicom
import pytest
from dicom_files import RAMP, write_dicom
from pydicom.sr.codedict import Collection

from hilum.images import kind_of, view_of
from hilum.images.views import VIEW_OF_CODE
from hilum.reports.image_links import read_image_table

VIEWS = {
    "frontal": ["PA", "ap", "AP SUPINE", "Frontal", "postero-anterior", "Anteroposterior", "P-A", "PA L"],
    "lateral": ["L", "LL", "RL", "LAT", "LLAT", "LATERAL", "Laterale", "left lateral", "XTABLE LATERAL", "SWIMMERS"],
    "oblique": ["LAO", "RAO", "LPO", "LLO", "RLO", "AP OBL", "left anterior oblique", "lateral oblique"],
    "axial": ["AP AXIAL", "AP_LORDOTIC", "oblique axial"],
    "decubitus": ["LLD", "RLD", "PA LLD", "AP RLD", "LAT DECUB", "left lateral decubitus"],
    "unknown": ["", "Erect", "Recumbent", "PA AND LATERAL", "2 views", "LATEST", "PAEDIATRIC"],
}


@pytest.mark.parametrize(("view", "kind"), [(view, kind) for kind, views in VIEWS.items() for view in views])
def test_the_kind_of_a_view(view, kind):
    assert kind_of(view) == kind


def test_the_codes_mean_what_the_standard_says():
    standard = [*Collection("CID4010").concepts.values(), *Collection("CID20").concepts.values()]
    meaning_of = {code.value: code.meaning for code in standard}
    snomed = {code: view for code, view in VIEW_OF_CODE.items() if code.isdecimal()}
    assert {code: kind_of(view) for code, view in snomed.items()} == {
        code: kind_of(meaning_of[code]) for code in snomed
    }


@pytest.mark.parametrize(("name", "view"), [
    ("7_lateral", "LATERAL"), ("7-pa", "PA"), ("7 lat", "LAT"), ("view1_frontal", "FRONTAL"), ("lateral", "LATERAL"),
    ("7_rao", "RAO"), ("7_lateral_decubitus", "LATERAL DECUBITUS"), ("7_ap_axial", "AP AXIAL"),
    ("7", ""), ("AP-1234", ""), ("7_PA0012", ""), ("7_latest", ""), ("7_L", ""), ("7_pa_and_lat", ""),
])  # fmt: skip
def test_a_view_in_a_name(name, view):
    assert view_of(Path(f"{name}.png")) == view


def coded(value, meaning):
    code = pydicom.Dataset()
    code.CodeValue = value
    code.CodeMeaning = meaning
    return [code]


def lying(value, meaning):
    orientation = coded("102538003", "recumbent")
    orientation[0].PatientOrientationModifierCodeSequence = coded(value, meaning)
    return orientation


@pytest.mark.parametrize(("tags", "view"), [
    ({"ViewCodeSequence": coded("399173006", "left lateral")}, "LL"),
    ({"ViewPosition": "", "ViewCodeSequence": coded("R-10236", "seitlich links")}, "LL"),
    ({"ViewCodeSequence": coded("LOCAL1", "postero-anterior")}, "PA"),
    ({"ViewPosition": "AP", "ViewCodeSequence": coded("399312000", "antero-posterior oblique")}, "OBLIQUE"),
    ({"ViewPosition": "AP LLD", "ViewCodeSequence": coded("399348003", "antero-posterior")}, "AP LLD"),
    ({"ViewPosition": "AP", "PatientOrientationCodeSequence": lying("102536004", "left lateral decubitus")}, "LLD"),
    ({"ViewPosition": "AP", "PatientOrientationCodeSequence": lying("40199007", "supine")}, "AP"),
    ({"SeriesDescription": "Chest lat, Mr Doe"}, "LAT"),
    ({"SeriesDescription": "Chest PA and lateral"}, ""),
    ({"ViewPosition": "PA", "SeriesDescription": "Ribs with obliques, oblique"}, "PA"),
    ({"ViewCodeSequence": [pydicom.Dataset()]}, ""),
    ({"ViewPosition": "AP", "SeriesDescription": "Chest decubitus left"}, "DECUBITUS"),
    ({"ViewPosition": "AP", "SeriesDescription": "RIBS OBLIQUE"}, "OBLIQUE"),
    ({"ViewPosition": "AP", "SeriesDescription": "Chest lateral"}, "LATERAL"),
    ({"ViewPosition": "LL", "SeriesDescription": "Chest PA"}, "LL"),
    ({"ViewPosition": "PA", "SeriesDescription": "Chest PA + decubitus"}, "PA"),
    ({"ViewPosition": "PA", "SeriesDescription": "Chest PA/LAT"}, "PA"),
    ({"PatientOrientation": ["A", "F"]}, "LATERAL"),
    ({"PatientOrientation": ["H", "P"]}, "LATERAL"),
    ({"PatientOrientation": ["LP", "F"]}, "OBLIQUE"),
    ({"PatientOrientation": ["L", "F"]}, ""),
    ({"PatientOrientation": ""}, ""),
    ({"ViewCodeSequence": []}, ""),
])  # fmt: skip
def test_a_view_in_a_dicom_header(tmp_path, tags, view):
    assert view_of(write_dicom(tmp_path / "IM1", np.uint16(99 * RAMP), **tags)) == view


@pytest.mark.parametrize(("given", "view"), [("pa", "PA"), ("", "AP RLD"), ("Erect", "AP RLD")])
def test_a_given_view_wins_if_it_is_of_a_known_kind(tmp_path, given, view):
    path = write_dicom(tmp_path / "7_ap.dcm", np.uint16(99 * RAMP), ViewPosition="AP RLD")
    assert view_of(path, given) == view


def test_mimics_coded_column_fills_in_the_views(tmp_path):
    rows = [
        ("PA", "postero-anterior", "PA"),
        ("", "left lateral", "LATERAL"),
        ("", "antero-posterior", "AP"),
        ("", "Erect", ""),
        ("AP", "left anterior oblique", "OBLIQUE"),
        ("PA LLD", "postero-anterior", "PA LLD"),
    ]
    metadata = pd.DataFrame(rows, columns=["ViewPosition", "ViewCodeSequence_CodeMeaning", "right"])
    metadata.assign(dicom_id="a", study_id=50000001).to_csv(tmp_path / "metadata.csv", index=False)
    assert read_image_table(tmp_path / "metadata.csv")["view"].tolist() == metadata["right"].tolist()
