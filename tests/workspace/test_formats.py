"""What format 1 saved opens, whole, for good. The archive holds invented reports and tiny models, and never changes."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import hilum


@pytest.fixture(autouse=True)
def _unpacked(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).parents[1] / "data" / "format_1.zip", tmp_path)
    monkeypatch.chdir(tmp_path)


def test_a_workspace_with_its_decisions_reviews_places_and_study():
    site = hilum.Workspace("site")
    assert site.labels().to_csv(index=False) == Path("labels.csv").read_text()
    assert site.labels().loc[:1, ["pleural_thickening", "mass"]].fillna(9).to_numpy().tolist() == [[1, 9], [9, 1]]
    assert (site.reviewers.names(), len(site.board.corrections())) == (["Ana"], 1)
    assert site.studies.analyse("drafts").cases["final"].item() == "Signed."
    site.add(pd.DataFrame({"report_id": ["new"], "patient_id": "new", "text": "No mass."}))
    site.export("again", min_subjects=5, seed=9, copy_images=True)
    assert not [note for note in hilum.diff("dataset", "again").notes if "another split" in note]


def test_a_dataset():
    table = hilum.load_dataset("dataset")
    assert (len(table), table["cardiomegaly"].sum()) == (30, 15) and Path(table["image"][0]).is_file()
    assert hilum.caption("dataset/labels.csv", dataset="dataset")["caption"][0].startswith("Cardiomegaly.")


def test_an_extraction_model():
    assert hilum.label(["Left mass.", "No mass."], model="extractor")["mass"].tolist() == [1, 0]


def test_a_classifier():
    found, saved = hilum.predict("classifier", "site/films"), pd.read_csv("predictions.csv")
    assert found["cardiomegaly"].tolist() == pytest.approx(saved["cardiomegaly"].tolist(), abs=1e-3)
