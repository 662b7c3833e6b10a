"""Each kind of view is kept apart, and an image is never taken for frontal in silence."""

from pathlib import Path

import pandas as pd
import pytest
from conftest import radiograph

import hilum
from hilum.errors import InputError
from hilum.vision.recipe import load_recipe

pytestmark = pytest.mark.slow

IMAGES = {
    "1": {"pa": "postero-anterior", "side": "LL", "turned": "LAO", "tilted": "AP AXIAL", "lying": "LLD"},
    "2": {"alone": ""},
    "3": {"first": "", "second": ""},
    "4": {"ap": "AP", "beside_ap": ""},
    "5": {"beside_side": "", "other_side": "LATERAL"},
}
WARNING = "not taken as frontal, since they may be lateral: 3."


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("views")
    rows = [(id_, f"{name}0.png", view) for id_, images in IMAGES.items() for name, view in images.items()]
    for _, name, _ in rows:
        radiograph(0).save(folder / name)
    pd.DataFrame(rows, columns=["report_id", "image", "view"]).to_csv(folder / "images.csv", index=False)
    site = hilum.Workspace.init(folder / "site", extractor="lexicon")
    reports = pd.DataFrame({"report_id": list(IMAGES), "patient_id": list(IMAGES), "text": "Cardiomegaly."})
    site.add(reports, images=folder / "images.csv")
    return site.export(folder / "set", labels="chexpert", min_subjects=0)


def names_of(paths):
    return [Path(path).stem.removesuffix("0") for path in paths]


@pytest.mark.parametrize(("views", "names"), [
    ("frontal_or_unknown", {"pa", "alone", "first", "second", "ap", "beside_ap", "beside_side"}),
    ("frontal", {"pa", "alone", "ap", "beside_side"}),
    ("lateral", {"side", "other_side"}),
    ("oblique", {"turned"}),
    ("axial", {"tilted"}),
    ("decubitus", {"lying"}),
    ("all", {name for images in IMAGES.values() for name in images}),
])  # fmt: skip
def test_each_choice_of_views_and_only_frontal_warns(exported, caplog, views, names):
    assert set(names_of(hilum.load_dataset(exported.path, views=views)["image"])) == names
    assert (WARNING in caplog.text) == (views == "frontal")
    assert load_recipe("quick", {"views": views}).views == views


def test_an_unknown_choice_lists_them_all(exported):
    with pytest.raises(InputError, match=r"frontal, frontal_or_unknown, lateral, .*, all\."):
        hilum.load_dataset(exported.path, views="side")


def test_the_summary_and_the_datasheet_count_the_views_and_warn(exported):
    for text in (" ".join(exported.summary()), (exported.path / "datasheet.html").read_text(encoding="utf-8")):
        assert "Views: frontal 2, lateral 2, oblique 1, axial 1, decubitus 1, unknown 5." in text
        assert WARNING in text


def test_chexperts_layout_has_only_frontal_and_lateral_images(exported):
    table = pd.concat(pd.read_csv(path, keep_default_na=False) for path in exported.path.glob("chexpert/*.csv"))
    table.index = names_of(table["Path"])
    assert {"turned", "tilted", "lying", "first", "second", "beside_ap"}.isdisjoint(table.index)
    views = table.loc[["pa", "ap", "side", "alone"], ["Frontal/Lateral", "AP/PA"]].to_numpy().tolist()
    assert views == [["Frontal", "PA"], ["Frontal", "AP"], ["Lateral", ""], ["Frontal", ""]]
