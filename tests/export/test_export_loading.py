"""An exported dataset loads by every route, also after a move."""

import json
import shutil

import pandas as pd
import pytest

import hilum
from hilum.datasets.splits import SPLITS
from hilum.errors import InputError

pytestmark = pytest.mark.slow

# Ids that a spreadsheet or pandas would change, and one report that is flagged.
AWKWARD_REPORTS = pd.DataFrame(
    {"report_id": ["=1+1", "blank", "007"], "patient_id": "NA", "text": ["Possible effusion.", "", "Clear lungs."]}
)
THEIR_IMAGES = """\
id,image,view
=1+1,site/films/r1.png,AP
=1+1,site/films/r2.png,LL
blank,site/films/r3.png,PA
"""


@pytest.fixture(scope="module")
def dataset(_pictured, tmp_path_factory):
    folder = tmp_path_factory.mktemp("loading")
    site = hilum.Workspace(shutil.copytree(_pictured, folder / "site"))
    site.add(AWKWARD_REPORTS)
    (folder / "images.csv").write_text(THEIR_IMAGES)
    site.add_images(folder / "images.csv")
    site.export(folder / "set", labels="chexpert", min_subjects=0, columns=["Ward"], copy_images=True)
    return (folder / "set").rename(folder / "moved")


def awkward_rows(table):
    rows = table.loc[table["subject_id"] == "NA", ["report_id", "Pleural Effusion", "Edema"]]
    return rows.astype(object).fillna("masked").to_numpy().tolist()


def test_load_dataset_chooses_rows_and_fills_cells(dataset):
    assert awkward_rows(hilum.load_dataset(dataset)) == [["=1+1", "masked", 0]]

    every_view = hilum.load_dataset(dataset, views="all", uncertain="positive", unmentioned="mask")
    assert awkward_rows(every_view) == [["=1+1", 1, "masked"]] * 2

    every_report = hilum.load_dataset(dataset, flagged=True, imageless=True)
    assert [row[0] for row in awkward_rows(every_report)] == ["=1+1", "blank", "007"]


def test_a_split_has_the_further_columns_and_the_copied_images(dataset):
    train = hilum.load_dataset(dataset, "train")
    assert set(train["ward"].dropna()) == {"a", "b"}
    assert train["image"].str.startswith(str(dataset)).all()


def test_csv_guards_formulas_and_parquet_keeps_ids_as_they_are(dataset):
    assert "'=1+1" in (dataset / "labels.csv").read_text()
    assert pd.read_parquet(dataset / "labels.parquet")["report_id"].tolist()[-3:] == ["=1+1", "blank", "007"]


def test_hugging_face_loads_it(dataset, tmp_path):
    import datasets

    loaded = datasets.load_dataset(str(dataset), cache_dir=str(tmp_path))
    assert list(loaded) == list(SPLITS)
    assert sum(loaded.num_rows.values()) == 123


def test_the_layouts_of_chexpert_and_mimic(dataset):
    header, first_row = (dataset / "chexpert" / "train.csv").read_text().splitlines()[:2]
    assert header.startswith(
        "Path,Sex,Age,Frontal/Lateral,AP/PA,No Finding,Enlarged Cardiomediastinum,Cardiomegaly,Lung Opacity,"
    )
    assert ",Frontal," in first_row
    assert "0.0" in first_row
    mimic_splits = pd.read_csv(dataset / "mimic" / "mimic-cxr-2.0.0-split.csv")["split"]
    assert set(mimic_splits) == {"train", "validate", "test"}


def test_a_dataset_of_a_later_format_is_refused(dataset, tmp_path):
    later = shutil.copytree(dataset, tmp_path / "later")
    manifest = json.loads((later / "manifest.json").read_text())
    (later / "manifest.json").write_text(json.dumps(manifest | {"format": 2}))
    with pytest.raises(InputError, match="Upgrade hilum"):
        hilum.load_dataset(later)


def test_ids_that_differ_by_an_apostrophe_stay_apart(site, tmp_path):
    site.add(pd.DataFrame({"report_id": ["=1", "'=1"], "patient_id": "x", "text": "Mass."}))
    site.export(tmp_path / "set", min_subjects=5)
    assert hilum.load_dataset(tmp_path / "set", imageless=True)["report_id"].tolist()[-2:] == ["=1", "'=1"]
