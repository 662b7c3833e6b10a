"""PNG, JPEG and DICOM files all give the same grey levels, or an error."""

import numpy as np
import pydicom
import pytest
from conftest import radiograph
from dicom_files import RAMP, write_dicom
from PIL import Image
from pydicom import uid

from hilum.errors import ImageError
from hilum.images import load_image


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
    path = write_dicom(tmp_path / "IM1", stored, syntax, photometric)
    assert load_image(path) == pytest.approx(RAMP, abs=0.001)


def compressed_by_gdcm(folder, syntax):
    import gdcm

    uncompressed = write_dicom(folder / "plain.dcm", np.uint16(4095 * RAMP))
    reader = gdcm.ImageReader()
    reader.SetFileName(str(uncompressed))
    reader.Read()

    change = gdcm.ImageChangeTransferSyntax()
    change.SetTransferSyntax(gdcm.TransferSyntax(gdcm.TransferSyntax.GetTSType(syntax)))
    change.SetInput(reader.GetImage())
    change.Change()

    writer = gdcm.ImageWriter()
    writer.SetFileName(str(folder / "a.dcm"))
    writer.SetFile(reader.GetFile())
    writer.SetImage(change.GetOutput())
    writer.Write()
    assert pydicom.dcmread(folder / "a.dcm").file_meta.TransferSyntaxUID == syntax
    return folder / "a.dcm"


@pytest.mark.parametrize("syntax", [uid.JPEGLosslessSV1, uid.JPEGLSLossless])
def test_lossless_jpeg_dicom(tmp_path, syntax):
    assert load_image(compressed_by_gdcm(tmp_path, syntax)) == pytest.approx(RAMP, abs=0.001)


@pytest.mark.slow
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
    found = load_image(write_dicom(tmp_path / "a.dcm", np.uint16(1000 * RAMP), **tags))
    assert found == pytest.approx((2 * RAMP - 0.5).clip(0, 1), abs=0.01)


def write_truncated_image(path):
    radiograph(0).save(path)
    path.write_bytes(path.read_bytes()[:900])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.write_text("words"), "damaged"),
        (write_truncated_image, "damaged"),
        (lambda path: Image.new("L", (9, 9)).save(path), "blank"),
        (lambda path: Image.new("1", (8000, 8000)).save(path), "more than 50,000,000 pixels"),
        (lambda path: write_dicom(path, np.uint16([RAMP * 9] * 2)), "several frames"),
    ],
)
def test_an_unreadable_image_is_an_error_and_never_zeros(tmp_path, make, cause):
    make(tmp_path / "a.png")
    with pytest.raises(ImageError, match=cause):
        load_image(tmp_path / "a.png")
