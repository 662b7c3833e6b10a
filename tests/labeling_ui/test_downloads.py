"""A dataset as a zip file."""

import io
import os
import zipfile

import pytest

from hilum.errors import InputError
from hilum.labeling_ui.downloads import zip_chunks

MEGABYTE = 1 << 20


@pytest.fixture
def dataset(tmp_path):
    (tmp_path / "set" / "images").mkdir(parents=True)
    (tmp_path / "set" / "images" / "0.dcm").write_bytes(os.urandom(5 * MEGABYTE))
    (tmp_path / "set" / "manifest.json").write_text("{}")
    (tmp_path / "set" / "empty.csv").touch()
    return tmp_path / "set"


def test_the_zip_is_whole_and_comes_in_small_pieces(dataset):
    chunks = list(zip_chunks(dataset))
    assert max(map(len, chunks)) < 2 * MEGABYTE
    with zipfile.ZipFile(io.BytesIO(b"".join(chunks))) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    names = ["set/empty.csv", "set/images/0.dcm", "set/manifest.json"]
    assert contents == {name: (dataset.parent / name).read_bytes() for name in names}


def test_a_dataset_that_is_replaced_meanwhile_gives_no_mixture(dataset):
    chunks = zip_chunks(dataset)
    next(chunks)
    os.utime(dataset / "manifest.json", (0, 0))
    with pytest.raises(InputError, match="was replaced"):
        list(chunks)
