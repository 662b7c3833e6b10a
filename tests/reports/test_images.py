import numpy as np
import pandas as pd
import pydicom
import pytest
from conftest import radiograph
from PIL import Image
from pydicom import uid

import hilum
from hilum.errors import ImageError, InputError
from hilum.images import load_image

RAMP = np.tile(np.linspace(0, 1, 64), (48, 1))


def dicom(path, pixels, syntax=None, photometric="MONOCHROME2", bits=12, **tags):
    dataset = pydicom.Dataset()
    dataset.SOPClassUID = uid.ComputedRadiographyImageStorage
    dataset.set_pixel_data(pixels, photometric, bits)
    dataset.update(tags)
    if syntax:
        dataset.compress(syntax)
    dataset.save_as(path, enforce_file_format=True)
    return path


@pytest.mark.parametrize(
    ("name", "pixels"),
    [
        ("a.png", np.uint8(255 * RAMP)),
        ("a.JPG", np.uint8(255 * RAMP)),
        ("a.png", np.uint16(65535 * RAMP)),
        ("a.png", np.uint16(4095 * RAMP)),
        ("a.png", np.uint8(255 * np.dstack([RAMP] * 3))),
    ],
)
def test_pictures_of_any_depth_give_the_same_greys(tmp_path, name, pixels):
    Image.fromarray(pixels).save(tmp_path / name)
    assert load_image(tmp_path / name) == pytest.approx(RAMP, abs=0.02)
    assert load_image(tmp_path / name, 32).shape == (32, 32)


@pytest.mark.parametrize("syntax", [None, uid.RLELossless, uid.JPEG2000Lossless])
@pytest.mark.parametrize("photometric", ["MONOCHROME1", "MONOCHROME2"])
def test_dicom_has_white_bones(tmp_path, syntax, photometric):
    stored = np.uint16(4095 * (1 - RAMP if photometric == "MONOCHROME1" else RAMP))
    assert load_image(dicom(tmp_path / "IM1", stored, syntax, photometric)) == pytest.approx(RAMP, abs=0.001)


def compressed_by_gdcm(folder, syntax):
    import gdcm

    reader, change, writer = gdcm.ImageReader(), gdcm.ImageChangeTransferSyntax(), gdcm.ImageWriter()
    reader.SetFileName(str(dicom(folder / "plain.dcm", np.uint16(4095 * RAMP))))
    reader.Read()
    change.SetTransferSyntax(gdcm.TransferSyntax(gdcm.TransferSyntax.GetTSType(syntax)))
    change.SetInput(reader.GetImage())
    change.Change()
    writer.SetFileName(str(folder / "a.dcm"))
    writer.SetFile(reader.GetFile())
    writer.SetImage(change.GetOutput())
    writer.Write()
    assert pydicom.dcmread(folder / "a.dcm").file_meta.TransferSyntaxUID == syntax
    return folder / "a.dcm"


@pytest.mark.parametrize("syntax", [uid.JPEGLosslessSV1, uid.JPEGLSLossless])
def test_lossless_jpeg_dicom(tmp_path, syntax):
    assert load_image(compressed_by_gdcm(tmp_path, syntax)) == pytest.approx(RAMP, abs=0.001)


def test_a_file_that_crashes_gdcm_is_an_error_and_the_next_one_is_read(tmp_path):
    sound = compressed_by_gdcm(tmp_path, uid.JPEGLSLossless)
    content = bytearray(sound.read_bytes())
    frame_header = content.index(b"\xff\xf7")
    content[frame_header + 4] = 17  # bits a sample, which JPEG-LS allows up to 16
    (tmp_path / "damaged.dcm").write_bytes(content)
    with pytest.raises(ImageError, match="GDCM crashed"):
        load_image(tmp_path / "damaged.dcm")
    assert load_image(sound) == pytest.approx(RAMP, abs=0.001)


def test_the_window_applies_after_the_rescale(tmp_path):
    tags = {"RescaleSlope": 2, "RescaleIntercept": -1000, "WindowCenter": [0, 5], "WindowWidth": [1000, 5]}
    found = load_image(dicom(tmp_path / "a.dcm", np.uint16(1000 * RAMP), **tags))
    assert found == pytest.approx((2 * RAMP - 0.5).clip(0, 1), abs=0.01)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.write_text("words"), "damaged"),
        (lambda path: (radiograph(0).save(path), path.write_bytes(path.read_bytes()[:900])), "damaged"),
        (lambda path: Image.new("L", (9, 9)).save(path), "blank"),
        (lambda path: Image.new("1", (8000, 8000)).save(path), "more than 50,000,000 pixels"),
        (lambda path: dicom(path, np.uint16([RAMP * 9] * 2)), "several frames"),
    ],
)
def test_an_unreadable_image_is_an_error_and_never_zeros(tmp_path, make, cause):
    make(tmp_path / "a.png")
    with pytest.raises(ImageError, match=cause):
        load_image(tmp_path / "a.png")


def films(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        radiograph(0).save(folder / name)
    return folder


def links(workspace):
    return [
        (id_, image.replace("\\", "/").rpartition("/")[2], view) for id_, image, view in workspace.images().to_numpy()
    ]


@pytest.fixture
def workspace(tmp_path):
    return hilum.Workspace.init(tmp_path / "site", extractor="lexicon")


def test_images_are_linked_by_name_or_folder(workspace, tmp_path):
    folder = films(tmp_path / "films", "1.png", "1_lateral.jpg", "1_2.png", "12.png", "007/a.png", "7.png")
    dicom(folder / "007" / "IM2", np.uint16(99 * RAMP), ViewPosition="AP")
    added = workspace.add(pd.DataFrame({"id": ["1", "1_2", "007"], "text": "Clear lungs."}), images=folder)
    assert links(workspace) == [
        ("007", "IM2", "AP"), ("007", "a.png", ""), ("1", "1.png", ""), ("1", "1_lateral.jpg", "LATERAL"),
        ("1_2", "1_2.png", ""),
    ]  # fmt: skip
    assert added.images.strays == 2


def test_images_are_linked_by_a_column_or_a_table(workspace, tmp_path):
    films(tmp_path / "films", "a.png", "b.png", "c.png", "d.png")
    rows = "id,text,image,view\n1,Clear lungs.,films/a.png,pa\n1,Clear lungs.,films/b.png,LL\n2,Mass.,films/gone.png,\n"
    (tmp_path / "reports.csv").write_text(rows)
    added = workspace.add(tmp_path / "reports.csv")
    assert (added.new, added.images.missing) == (2, ["films/gone.png"])
    (tmp_path / "more.csv").write_text("Report ID;Image\n2;films\\c.png\n3;films/d.png\n")
    assert workspace.add_images(tmp_path / "more.csv").strays == 1
    assert links(workspace) == [("1", "a.png", "PA"), ("1", "b.png", "LL"), ("2", "c.png", "")]

    (tmp_path / "films").rename(tmp_path / "moved")
    workspace.add(tmp_path / "reports.csv")
    (tmp_path / "more.csv").write_text("report_id,image\n2,moved/c.png\n")
    workspace.add_images(tmp_path / "more.csv")
    assert workspace.images()["image"].iloc[-1] == str(tmp_path / "moved" / "c.png")
    assert len(workspace.images()) == 3


def test_mimics_layout_gives_patients_and_views(workspace, tmp_path):
    study = "files/p10/p10000001/s50000001"
    folder = films(
        tmp_path / "jpg", f"{study}/aa-1.jpg", f"{study}/bb-2.jpg", "files/p10/p10000002/s50000002/50000001-c.jpg"
    )
    side = pd.DataFrame({"dicom_id": ["aa-1", "bb-2"], "study_id": 50000001, "ViewPosition": ["PA", "LATERAL"]})
    side.to_csv(folder / "mimic-cxr-2.0.0-metadata.csv.gz", index=False)
    (folder / f"{study}.txt").write_text(" FINAL REPORT\n FINDINGS: Clear\n lungs.\n")
    workspace.add(folder / "files", images=folder / "files")
    assert links(workspace) == [("50000001", "aa-1.jpg", "PA"), ("50000001", "bb-2.jpg", "LATERAL")]
    assert workspace.reports()["patient_id"].tolist() == ["10000001"]


@pytest.mark.parametrize(("name", "cause"), [("9.png", "none has the id"), ("2/1.png", "could be an image of")])
def test_a_folder_that_cannot_be_matched_adds_nothing(workspace, tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        workspace.add(["Clear lungs.", "Mass."], images=films(tmp_path / "films", name))
    assert workspace.reports().empty


def test_a_column_of_other_files_stays_a_detail(workspace):
    added = workspace.add(pd.DataFrame({"id": ["1"], "text": "Mass.", "filename": "1.txt"}))
    assert added.images is None and workspace.reports()["filename"].item() == "1.txt"
