"""What a dataset must not hold."""

import numpy as np
import pandas as pd
import pydicom
import pytest
from conftest import radiograph
from PIL import Image, PngImagePlugin
from pydicom.uid import ExplicitVRBigEndian, ExplicitVRLittleEndian, ImplicitVRLittleEndian, RLELossless

import hilum
from hilum.errors import ImageError
from hilum.images import load_image, view_of
from hilum.images.copying import copy_without_identifiers
from hilum.workspace.exported import datasets_holding
from hilum.workspace.pseudonyms import real_report_ids

MARKER = "Zebulon"
UID = "1.2.3.4.987654321"


def everything_in(folder):
    """Every byte and name, with the Parquet files decompressed."""
    parts = []
    for path in folder.rglob("*.*"):
        content = pd.read_parquet(path).to_csv().encode() if path.suffix == ".parquet" else path.read_bytes()
        parts += [str(path.relative_to(folder)).encode(), content]
    return b" ".join(parts)


def save_dicom(path, syntax=ExplicitVRLittleEndian):
    film = pydicom.Dataset()
    film.set_pixel_data(np.asarray(radiograph(1)), "MONOCHROME1", 8)
    film.SOPClassUID = pydicom.uid.ComputedRadiographyImageStorage
    if syntax == RLELossless:
        film.compress(syntax)
    film.file_meta.TransferSyntaxUID = syntax
    film.SOPInstanceUID = film.StudyInstanceUID = film.SeriesInstanceUID = UID
    for keyword in ("PatientName", "PatientID", "AccessionNumber", "InstitutionName", "SeriesDescription"):
        setattr(film, keyword, MARKER)
    film.file_meta.SourceApplicationEntityTitle = MARKER
    film.preamble = MARKER.encode().ljust(128)
    film.ViewPosition = "PA"
    film.WindowCenter, film.WindowWidth = 60, 100
    film.ViewCodeSequence = [pydicom.Dataset()]
    for dataset in (film, film.ViewCodeSequence[0]):
        dataset.private_block(0x0009, "maker", create=True).add_new(1, "LO", MARKER)
    film.save_as(path, enforce_file_format=True)


@pytest.mark.parametrize("syntax", [ExplicitVRLittleEndian, ImplicitVRLittleEndian, ExplicitVRBigEndian, RLELossless])
def test_a_copied_dicom_file_keeps_its_picture_and_loses_its_patient(syntax, tmp_path):
    save_dicom(tmp_path / UID, syntax)
    copy = copy_without_identifiers(tmp_path / UID, tmp_path / "0")
    assert copy.name == "0.dcm"
    assert MARKER.encode() not in copy.read_bytes()
    assert UID.encode() not in copy.read_bytes()
    assert np.array_equal(load_image(copy), load_image(tmp_path / UID))
    assert view_of(copy) == "PA"


@pytest.mark.parametrize("name", ["film.png", "film.jpg"])
def test_a_copied_picture_loses_its_metadata(name, tmp_path):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("PatientName", MARKER)
    exif = Image.Exif()
    exif.update({0x010E: MARKER, 0x0112: 6})  # a description, and a quarter turn
    radiograph(1).save(tmp_path / name, pnginfo=notes, exif=exif, comment=MARKER)
    copy = copy_without_identifiers(tmp_path / name, tmp_path / "0")
    assert MARKER.encode() not in copy.read_bytes()
    assert np.array_equal(load_image(copy), load_image(tmp_path / name))


@pytest.mark.parametrize("name", ["film.png", "film.jpg"])
def test_a_picture_is_copied_as_it_is_only_if_it_holds_nothing_else(name, tmp_path):
    original = tmp_path / name
    radiograph(1).save(original)
    plain = original.read_bytes()
    assert copy_without_identifiers(original, tmp_path / "plain").read_bytes() == plain
    chunk = PngImagePlugin.PngInfo()
    chunk.add(b"prVt", MARKER.encode())
    radiograph(1).save(original, pnginfo=chunk, extra=b"\xff\xe9\x00\x09" + MARKER.encode())
    for content in (original.read_bytes(), plain + MARKER.encode()):
        assert MARKER.encode() in content
        original.write_bytes(content)
        assert MARKER.encode() not in copy_without_identifiers(original, tmp_path / "0").read_bytes()


@pytest.mark.parametrize("name", ["film.dcm", "film.png"])
def test_an_image_whose_headers_cannot_be_read_is_not_copied(name, tmp_path):
    (tmp_path / name).write_text(MARKER)
    with pytest.raises(ImageError, match="export it again"):
        copy_without_identifiers(tmp_path / name, tmp_path / "0")


@pytest.mark.slow
def test_a_pseudonymised_export_holds_no_id_and_no_value_of_its_query(tmp_path):
    (tmp_path / "films").mkdir()
    ids = [f"{MARKER}{number}" for number in range(6)]
    for report in ids:
        save_dicom(tmp_path / "films" / f"{report}.dcm")
    patients = [f"{MARKER}P{number // 2}" for number in range(6)]
    reports = pd.DataFrame({"report_id": ids, "patient_id": patients, "text": "Cardiomegaly."})
    reports = reports.assign(visit_id=MARKER, Surname=MARKER, ref=[f"({report})" for report in ids], ward="East")
    site = hilum.Workspace.init(tmp_path / "site", extractor="lexicon")
    site.add(reports, images=tmp_path / "films")
    site.reviewers.add("Ana")
    site.review.create(f"audit-{ids[1]}", readers=["Ana"], size=6)
    session = site.review.open(f"audit-{ids[1]}")
    for report in ids:
        session.answer("Ana", report, {})
    session.finish("Ana")
    columns = ["visit_id", "patient_id", "Surname", "ref", "ward"]
    options = {"min_subjects": 0, "pseudonymise": True, "with_text": True, "columns": columns}
    site.export(tmp_path / "all", **options)
    where = f"// {MARKER}\nMATCH (r:Report) WHERE r.id <> '{ids[0]}' AND 31415 > 0 RETURN r.id"
    site.export(tmp_path / "some", where=where, **options)

    content = everything_in(tmp_path / "some")
    assert MARKER.encode() not in content
    assert b"31415 >" not in content
    assert b"East" in content
    assert len(pd.read_csv(tmp_path / "some" / "answers.csv"))
    everyone = hilum.load_dataset(tmp_path / "all")
    assert everyone["subject_id"].nunique() == 3
    assert hilum.load_dataset(tmp_path / "some")["report_id"].tolist() == everyone["report_id"].tolist()[1:]
    assert real_report_ids(site.storage, everyone["report_id"].tolist()) == ids

    assert datasets_holding(site.storage.folder, ids[:1]) == [tmp_path / "all"]
    site.export(tmp_path / "all", where=where, overwrite=True, **options)
    assert datasets_holding(site.storage.folder, ids[:1]) == []
