"""Images are matched to reports by name, folder, column or table."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import radiograph
from dicom_files import RAMP, write_dicom

import hilum
from hilum.errors import InputError


def write_images(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        radiograph(0).save(folder / name)
    return folder


def links(workspace):
    """The report id, file name and view of each linked image."""
    rows = workspace.images().to_numpy()
    return [(report_id, Path(image).name, view) for report_id, image, view in rows]


@pytest.fixture
def workspace(tmp_path):
    return hilum.Workspace.init(tmp_path / "site", extractor="lexicon")


def test_images_are_linked_by_name_or_folder(workspace, tmp_path):
    folder = write_images(tmp_path / "films", "1.png", "1_lateral.jpg", "1_2.png", "12.png", "007/a.png", "7.png")
    write_dicom(folder / "007" / "IM2", np.uint16(99 * RAMP), ViewPosition="AP")
    added = workspace.add(pd.DataFrame({"id": ["1", "1_2", "007"], "text": "Clear lungs."}), images=folder)
    assert links(workspace) == [
        ("007", "IM2", "AP"), ("007", "a.png", ""), ("1", "1.png", ""), ("1", "1_lateral.jpg", "LATERAL"),
        ("1_2", "1_2.png", ""),
    ]  # fmt: skip
    assert added.images.strays == 2


def test_images_are_linked_by_a_column_or_a_table(workspace, tmp_path):
    write_images(tmp_path / "films", "a.png", "b.png", "c.png", "d.png")
    rows = "id,text,image,view\n1,Clear lungs.,films/a.png,pa\n1,Clear lungs.,films/b.png,LL\n2,Mass.,films/gone.png,\n"
    (tmp_path / "reports.csv").write_text(rows)
    added = workspace.add(tmp_path / "reports.csv")
    assert added.new == 2
    assert added.images.missing == ["films/gone.png"]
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
    folder = write_images(
        tmp_path / "jpg", f"{study}/aa-1.jpg", f"{study}/bb-2.jpg", "files/p10/p10000002/s50000002/50000001-c.jpg"
    )
    metadata = pd.DataFrame({"dicom_id": ["aa-1", "bb-2"], "study_id": 50000001, "ViewPosition": ["PA", "LATERAL"]})
    metadata.to_csv(folder / "mimic-cxr-2.0.0-metadata.csv.gz", index=False)
    (folder / f"{study}.txt").write_text(" FINAL REPORT\n FINDINGS: Clear\n lungs.\n")
    workspace.add(folder / "files", images=folder / "files")
    assert links(workspace) == [("50000001", "aa-1.jpg", "PA"), ("50000001", "bb-2.jpg", "LATERAL")]
    assert workspace.reports()["patient_id"].tolist() == ["10000001"]


@pytest.mark.parametrize(("name", "cause"), [("9.png", "none has the id"), ("2/1.png", "could be an image of")])
def test_a_folder_that_cannot_be_matched_adds_nothing(workspace, tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        workspace.add(["Clear lungs.", "Mass."], images=write_images(tmp_path / "films", name))
    assert workspace.reports().empty


def test_a_column_of_other_files_stays_a_detail(workspace):
    added = workspace.add(pd.DataFrame({"id": ["1"], "text": "Mass.", "filename": "1.txt"}))
    assert added.images is None
    assert workspace.reports()["filename"].item() == "1.txt"
