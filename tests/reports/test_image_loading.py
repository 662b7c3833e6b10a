"""PNG, JPEG and DICOM files all give the same grey levels, or an error."""

from pathlib import Path

import numpy as np
import pydicom
import pytest
from conftest import radiograph
from dicom_files import RAMP, write_dicom
from PIL import Image
from pydicom import uid
from pydicom.data import get_testdata_file
from pydicom.encaps import encapsulate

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


@pytest.mark.parametrize(("photometric", "shape", "is_inverted"), [
    ("MONOCHROME2", "IDENTITY", False),
    ("MONOCHROME2", "INVERSE", True),
    ("MONOCHROME1", "INVERSE", True),
    ("MONOCHROME1", "IDENTITY", True),
])  # fmt: skip
def test_the_presentation_shape_inverts_once(tmp_path, photometric, shape, is_inverted):
    path = write_dicom(tmp_path / "a.dcm", np.uint16(4095 * RAMP), None, photometric, PresentationLUTShape=shape)
    assert load_image(path) == pytest.approx(1 - RAMP if is_inverted else RAMP, abs=0.001)


@pytest.mark.parametrize("photometric", ["MONOCHROME1", "MONOCHROME2"])
@pytest.mark.parametrize(("stored_type", "padding", "elements"), [
    (np.int16, [-32768, -32768], [("PixelPaddingValue", "SS", -32768)]),
    (np.int16, [-2000, -2000], [("PixelPaddingValue", "US", 63536)]),
    (np.uint16, [65535, 65535], [("PixelPaddingValue", "US", 65535)]),
    (np.uint16, [0, 0], [("PixelPaddingValue", "US", 0), ("RescaleSlope", "DS", 2), ("RescaleIntercept", "DS", -9)]),
    (np.uint16, [0, 50], [("PixelPaddingValue", "US", 0), ("PixelPaddingRangeLimit", "US", 50)]),
    (np.uint16, [4000, 4095], [("PixelPaddingValue", "US", 4095), ("PixelPaddingRangeLimit", "US", 4000)]),
])  # fmt: skip
def test_padding_is_black_and_left_out_of_the_stretch(tmp_path, photometric, stored_type, padding, elements):
    stored = stored_type(1000 + 2000 * (1 - RAMP if photometric == "MONOCHROME1" else RAMP))
    stored[0], stored[1] = padding
    dataset = pydicom.dcmread(write_dicom(tmp_path / "a.dcm", stored, None, photometric, bits=16))
    for element in elements:
        dataset.add_new(*element)
    save_with_explicit_types(dataset, tmp_path / "a.dcm")
    found = load_image(tmp_path / "a.dcm")
    assert found[2:] == pytest.approx(RAMP[2:], abs=0.001)
    assert not found[:2].any()


def save_with_explicit_types(dataset, path):
    dataset.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    dataset.save_as(path)


@pytest.mark.parametrize("tags", [
    {"RescaleSlope": None, "RescaleIntercept": None},
    {"RescaleSlope": 2, "RescaleIntercept": None, "WindowCenter": 4096, "WindowWidth": 8192},
    {"RescaleSlope": None, "RescaleIntercept": -2048, "WindowCenter": 0, "WindowWidth": 4096},
    {"WindowCenter": 2048, "WindowWidth": 4096, "VOILUTFunction": ""},
    {"WindowCenter": None, "WindowWidth": 100},
    {"WindowCenter": ["", ""], "WindowWidth": ["", ""]},
    {"WindowCenter": [0, 0], "WindowWidth": [0, 0]},
    {"VOILUTSequence": [], "ModalityLUTSequence": []},
    {"VOILUTSequence": [pydicom.Dataset()], "ModalityLUTSequence": [pydicom.Dataset()]},
    {"PixelPaddingValue": None, "PixelPaddingRangeLimit": None},
    {"PresentationLUTShape": "", "NumberOfFrames": None, "PlanarConfiguration": None},
])  # fmt: skip
def test_an_empty_element_counts_as_absent(tmp_path, tags):
    path = write_dicom(tmp_path / "a.dcm", np.uint16(4095 * RAMP), **tags)
    assert load_image(path) == pytest.approx(RAMP, abs=0.001)


def pydicom_sample(name):
    """A file that is installed with pydicom."""
    return Path(get_testdata_file(name, download=False))


def test_12_bit_jpeg_gives_the_same_picture_as_jpeg_2000():
    twelve_bit = load_image(pydicom_sample("JPGExtended.dcm"))
    other = load_image(pydicom_sample("JPEG2000.dcm"))  # the same scan, and lossy too
    assert np.corrcoef(twelve_bit.ravel(), other.ravel())[0, 1] > 0.9


def test_12_bit_jpeg_that_is_damaged_is_an_error(tmp_path):
    dataset = pydicom.dcmread(pydicom_sample("JPGExtended.dcm"))
    dataset.PixelData = encapsulate([bytes(100)])
    dataset.save_as(tmp_path / "a.dcm")
    with pytest.raises(ImageError, match="GDCM"):
        load_image(tmp_path / "a.dcm")


def test_a_compression_with_no_decoder_is_named_and_not_called_damaged(tmp_path):
    dataset = pydicom.dcmread(write_dicom(tmp_path / "a.dcm", np.uint16(4095 * RAMP), uid.RLELossless))
    dataset.file_meta.TransferSyntaxUID = uid.MPEG2MPML
    dataset.save_as(tmp_path / "a.dcm")
    with pytest.raises(ImageError, match=r"MPEG2.*Export it uncompressed"):
        load_image(tmp_path / "a.dcm")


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
        (lambda path: write_dicom(path, np.uint16(RAMP * 9), Rows=None), "holds no image"),
        (lambda path: write_dicom(path, np.uint16(RAMP * 9), PixelPaddingValue=0, PixelPaddingRangeLimit=9), "blank"),
    ],
)
def test_an_unreadable_image_is_an_error_and_never_zeros(tmp_path, make, cause):
    make(tmp_path / "a.png")
    with pytest.raises(ImageError, match=cause):
        load_image(tmp_path / "a.png")
