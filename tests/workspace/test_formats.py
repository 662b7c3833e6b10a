"""What format 1 saved opens, whole, for good. The archive holds invented reports and tiny models, and never changes."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from conftest import DATA

import hilum


@pytest.fixture(autouse=True)
def _unpacked(tmp_path, monkeypatch):
    shutil.unpack_archive(DATA / "format_1.zip", tmp_path)
    monkeypatch.chdir(tmp_path)


def test_a_workspace_with_its_decisions_reviews_splits_and_study():
    site = hilum.Workspace("site")
    labels = site.labels()
    assert labels.to_csv(index=False) == Path("labels.csv").read_text()
    assert labels["pleural_thickening"][:2].tolist() == [1, pd.NA]
    assert labels["mass"][:2].tolist() == [pd.NA, 1]
    assert site.reviewers.names() == ["Ana"]
    assert len(site.review.log.corrections()) == 1
    assert site.studies.analyse("drafts").cases["final"].item() == "Signed."

    site.add(pd.DataFrame({"report_id": ["new"], "patient_id": "new", "text": "No mass."}))
    site.export("again", min_subjects=5, seed=9, copy_images=True)
    notes = hilum.diff("dataset", "again").notes
    assert [note for note in notes if "another split" in note] == []


def test_a_dataset():
    table = hilum.load_dataset("dataset")
    assert len(table) == 30
    assert table["cardiomegaly"].sum() == 15
    assert Path(table["image"][0]).is_file()
    captions = hilum.caption("dataset/labels.csv", dataset="dataset")
    assert captions["caption"][0].startswith("Cardiomegaly.")


def test_an_extraction_model():
    assert hilum.label(["Left mass.", "No mass."], model="extractor")["mass"].tolist() == [1, 0]


@pytest.mark.slow
def test_a_classifier():
    saved = pd.read_csv("predictions.csv")
    predicted = hilum.predict("classifier", "site/films")
    assert predicted["cardiomegaly"].tolist() == pytest.approx(saved["cardiomegaly"].tolist(), abs=1e-3)
