import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hilum
from hilum.curation import Action, Change
from hilum.datasets.splits import SHARES, SPLITS, place_patients
from hilum.errors import InputError
from hilum.workspace import Curation

NOBODY = pd.DataFrame({"split": pd.Series(dtype=str), "fold": pd.Series(dtype=int)})


@st.composite
def populations(draw):
    """Patients by label, in which labels are often nested in or made of rarer ones."""
    rng, size = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.integers(1, 500))
    labels = [rng.random(size) < rng.choice([0.005, 0.03, 0.1, 0.5]) for _ in range(draw(st.integers(1, 25)))]
    for _ in range(draw(st.integers(0, 10))):
        one, other = (labels[n] for n in rng.integers(len(labels), size=2))
        labels.append(one | other if rng.random() < 0.5 else one & (rng.random(size) < 0.7))
    return pd.DataFrame(np.column_stack(labels), [f"p{n}" for n in range(size)])


@given(populations(), st.integers(0, 99))
def test_every_label_is_in_every_split_and_near_its_share(positive, seed):
    places = place_patients(positive, NOBODY, seed)
    assert sorted(places.index) == sorted(positive.index)
    assert ((places["fold"] >= 0) == (places["split"] != "test")).all()
    counts = positive.groupby(places["split"]).sum().reindex(SPLITS, fill_value=0)
    assert (counts.loc[:, positive.sum() >= 10] > 0).all(axis=None)
    common = counts.loc[:, positive.sum() >= 50]
    assert ((common / common.sum()).sub(list(SHARES), axis=0).abs() <= 0.03).all(axis=None)
    assert places.equals(place_patients(positive[::-1], NOBODY, seed))


@given(populations(), st.integers(0, 99))
def test_placed_patients_stay_where_they_are(positive, seed):
    earlier = place_patients(positive[::2], NOBODY, 0)
    assert place_patients(positive, earlier, seed).loc[earlier.index].equals(earlier)


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_export_keeps_patients_together_repeats_itself_and_holds_no_text(site, tmp_path):
    exported = site.export(tmp_path / "one", min_subjects=5)
    site.export(tmp_path / "two", min_subjects=5)
    assert files(tmp_path / "one") == files(tmp_path / "two")
    labels = pd.read_csv(tmp_path / "one" / "labels.csv")
    assert list(labels) == ["report_id", "subject_id", "split", "fold", "cavity", "cardiomegaly", "pleural_effusion"]
    assert (labels.groupby("subject_id")[["split", "fold"]].nunique(dropna=False) == 1).all(axis=None)
    assert labels["split"].value_counts().to_dict() == {"train": 84, "test": 24, "validation": 12}
    assert exported.left_out["pneumothorax"] == 0
    assert list(pd.read_csv(tmp_path / "one" / "details.csv")) == ["report_id", "age", "sex", "flag"]
    assert not [
        name
        for name, content in files(tmp_path / "one").items()
        if b"is enlarged" in content or b"are clear" in content
    ]
    evidence = pd.read_csv(tmp_path / "one" / "evidence.csv").iloc[0]
    assert site.reports()["text"][0][evidence["start"] : evidence["end"]] == "heart is enlarged"


def test_it_loads_by_every_route(site, tmp_path):
    import datasets

    extra = {
        "report_id": ["=1+1", "blank", "007"],
        "patient_id": "NA",
        "text": ["Possible effusion.", "", "Clear lungs."],
    }
    site.add(pd.DataFrame(extra))
    pairs = [("=1+1", "r1", "AP"), ("=1+1", "r2", "LL"), ("blank", "r3", "PA")]
    pd.DataFrame(
        [(id_, f"site/films/{name}.png", view) for id_, name, view in pairs], columns=["id", "image", "view"]
    ).to_csv(tmp_path / "more.csv")
    site.add_images(tmp_path / "more.csv")
    site.export(folder := tmp_path / "set", labels="chexpert", min_subjects=0, columns=["Ward"], copy_images=True)
    folder = folder.rename(tmp_path / "moved")

    def new(**options):
        table = hilum.load_dataset(folder, **options).query("subject_id == 'NA'")
        return table[["report_id", "Pleural Effusion", "Edema"]].astype(object).fillna("masked").to_numpy().tolist()

    assert new() == [["=1+1", "masked", 0]]
    assert new(views="all", uncertain="positive", unmentioned="mask") == [["=1+1", 1, "masked"]] * 2
    assert [row[0] for row in new(flagged=True, imageless=True)] == ["=1+1", "blank", "007"]
    train = hilum.load_dataset(folder, "train")
    assert set(train["ward"].dropna()) == {"a", "b"} and all(own.startswith(str(folder)) for own in train["image"])
    assert "'=1+1" in (folder / "labels.csv").read_text()
    assert pd.read_parquet(folder / "labels.parquet")["report_id"].tolist()[-3:] == extra["report_id"]
    hugging_face = datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
    assert list(hugging_face) == list(SPLITS) and sum(hugging_face.num_rows.values()) == 123
    header, row = (folder / "chexpert" / "train.csv").read_text().splitlines()[:2]
    assert header.startswith(
        "Path,Sex,Age,Frontal/Lateral,AP/PA,No Finding,Enlarged Cardiomediastinum,Cardiomegaly,Lung Opacity,"
    )
    assert ",Frontal," in row and "0.0" in row
    assert set(pd.read_csv(folder / "mimic" / "mimic-cxr-2.0.0-split.csv")["split"]) == {"train", "validate", "test"}


def test_ids_that_differ_by_an_apostrophe_stay_apart(site, tmp_path):
    site.add(pd.DataFrame({"report_id": ["=1", "'=1"], "patient_id": "x", "text": "Mass."}))
    site.export(tmp_path / "set", min_subjects=5)
    assert hilum.load_dataset(tmp_path / "set", imageless=True)["report_id"].tolist()[-2:] == ["=1", "'=1"]


def splits(folder):
    return pd.read_csv(folder / "labels.csv").drop_duplicates("subject_id").set_index("subject_id")[["split", "fold"]]


def test_places_are_kept_and_evaluated_patients_are_in_test(site, tmp_path):
    task = site.review.create("e", readers=["Ana"], sample="evaluation", size=8)
    site.export(tmp_path / "women", min_subjects=5, where="MATCH (r:Report {sex: 'F'}) RETURN r.id")
    site.export(tmp_path / "all", min_subjects=5, seed=7)
    women, everyone = splits(tmp_path / "women"), splits(tmp_path / "all")
    assert len(women) == 30 and everyone.loc[women.index].equals(women)
    assert {everyone["split"][f"p{int(own[1:]) // 2}"] for own in task.cases} == {"test"}
    pd.DataFrame({"study_id": task.cases, "split": "train"}).to_csv(tmp_path / "own.csv")
    with pytest.raises(InputError, match="in an evaluation task"):
        site.export(tmp_path / "own", min_subjects=5, split=tmp_path / "own.csv")


def test_a_users_split_is_honoured_unless_a_patient_crosses_it(site, tmp_path):
    reports = site.reports()
    site.add(reports.assign(good=["Train"] * 80 + ["val"] * 20 + ["test"] * 20, bad=["train"] * 81 + ["test"] * 39))
    with pytest.raises(InputError, match="puts patient p40 in more than one split"):
        site.export(tmp_path / "set", min_subjects=5, split="bad")
    site.export(tmp_path / "set", min_subjects=5, split="good")
    assert splits(tmp_path / "set")["split"].tolist() == ["train"] * 40 + ["validation"] * 10 + ["test"] * 10


@pytest.mark.parametrize(("options", "cause"), [
    ({"min_subjects": 500}, "--min-subjects"),
    ({"columns": ["wards"]}, "Did you mean 'ward'"),
    ({"columns": ["text"]}, "only with --with-text"),
    ({"where": "MATCH (r:Report {id: 'none'}) RETURN r.id"}, "returns no report"),
])  # fmt: skip
def test_refusals_write_nothing(site, tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        site.export(tmp_path / "set", **{"min_subjects": 5} | options)
    assert not (tmp_path / "set").exists()


def test_reports_with_no_patient_cannot_be_split(site, tmp_path):
    site.add(pd.DataFrame({"id": ["x"], "text": "Mass."}))
    with pytest.raises(InputError, match="--patient-column"):
        site.export(tmp_path / "set", min_subjects=5)


KILLED = """
import os, sys, hilum, hilum.datasets.writing as writing
writing.datasheet = lambda *_: os.kill(os.getpid(), 9)
hilum.Workspace(sys.argv[1]).export(sys.argv[2], min_subjects=30, overwrite=True)
"""


def test_a_dataset_is_replaced_only_when_asked_and_only_whole(site, tmp_path):
    site.export(folder := tmp_path / "set", min_subjects=5)
    before = files(folder)
    with pytest.raises(InputError, match="--overwrite"):
        site.export(folder, min_subjects=30)
    with pytest.raises(InputError, match="no dataset"):
        site.export(site.folder.path, min_subjects=30, overwrite=True)
    assert subprocess.run([sys.executable, "-c", KILLED, site.folder.path, folder]).returncode == -9
    assert files(folder) == before
    site.export(folder, min_subjects=30, overwrite=True)
    assert files(folder) != before and not list(tmp_path.glob(".hilum*"))
    (folder / "notes.txt").touch()
    with pytest.raises(InputError, match="which hilum did not write"):
        site.export(folder, min_subjects=5, overwrite=True)


def test_diff_counts_cells_and_names_their_causes(site, run):
    def export(name):
        assert run("export", name, "-w", "site", "--min-subjects", "0").returncode == 0

    export("a")
    assert "No query, term, model or review changed" in run("diff", "a", "a").stdout
    site.review.create("t", readers=["Ana"], query="MATCH (r:Report {id: 'r1'}) RETURN r.id")
    desk = site.review.open("t")
    desk.answer("Ana", "r1", desk.case("r1", "Ana").prefill.cells | {"mass": 1})
    export("b")
    found = hilum.diff("a", "b")
    assert found.cells[["report_id", "label", "after", "reviewed"]].to_numpy().tolist() == [["r1", "mass", 1, True]]
    assert found.notes == ["A review changed."]
    assert pd.read_csv("b/answers.csv").query("label == 'mass'")["role"].tolist() == ["reference", "settled"]
    assert pd.read_csv("b/reviewed.csv").query("label == 'mass'")["machine"].isna().item()

    for reviewer in ("Ana", "Ben"):
        Curation(site).propose(
            reviewer, Change(action=Action.EXCLUDE, cluster="pleural_effusion", phrases=("effusion",))
        )
    (site.folder.labels / "zhang2023").mkdir()
    (site.folder.labels / "zhang2023" / "cavity.cypher").write_text(
        "MATCH (f:Finding {side: 'right'}) RETURN f.id AS finding"
    )
    export("c")
    found = hilum.diff("b", "c")
    assert found.labels.set_index("label")["no_longer_present"].to_dict() == {"cavity": 0, "pleural_effusion": 24}
    assert {"The query changed of cavity.", "A decision on a term changed."} <= set(found.notes)


def test_a_later_format_is_refused(site, tmp_path):
    site.export(tmp_path / "set", min_subjects=5)
    manifest = tmp_path / "set" / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 2}))
    with pytest.raises(InputError, match="Upgrade hilum"):
        hilum.load_dataset(tmp_path / "set")
