"""A numeric label is carried wherever a number makes sense, and is never taken for 1, 0 or -1."""

import json

import pandas as pd
import pytest

import hilum
from hilum.errors import InputError, QueryError

SIZE = "MATCH (r:Report)-[:STATES]->(f:Finding) RETURN r.id AS report, f.id AS finding, f.size_mm AS value"
# For the reports of the `site` fixture: -1, -0.9, … 4.9. So it has cells of -1, 0 and 1 too.
SCORE = """// numeric: max
MATCH (r:Report)-[:STATES]->(f:Finding) WHERE r.ward = 'a'
RETURN r.id AS report, f.id AS finding, (r.age - 30) / 10.0 AS value"""


@pytest.fixture
def label_with(tmp_path):
    def label_with(cypher, texts=("A 4.5 mm left nodule. A 300 mm right mass.", "Left effusion.")):
        (tmp_path / "x.cypher").write_text(cypher)
        return hilum.label(list(texts), labels=tmp_path / "x.cypher", extractor="lexicon", exams="any", evidence=True)

    return label_with


@pytest.fixture
def scored(site):
    for name, settings in {"mixed": 'extends = "zhang2023"', "alone": ""}.items():
        folder = site.path / "labels" / name
        folder.mkdir()
        (folder / "set.toml").write_text(settings)
        (folder / "score.cypher").write_text(SCORE)
    return site


@pytest.mark.parametrize(("fold", "cell"), [("max", 300), ("MIN", 4.5)])
def test_a_reports_rows_fold_as_the_label_says(label_with, fold, cell):
    matrix, evidence = label_with(f"// numeric: {fold}\n{SIZE}")
    assert matrix["x"].tolist() == [cell, pd.NA]
    assert evidence["value"].tolist() == [4.5, 300]


@pytest.mark.parametrize(("cypher", "error", "message"), [
    (SIZE, QueryError, "// numeric: max"),
    (f"// numeric: yes\n{SIZE}", InputError, "max, or min"),
    (f"// numeric: max\n// normal: yes\n{SIZE}", InputError, "cannot be both"),
    ("// numeric: max\nMATCH (f:Finding) RETURN f.id AS finding", QueryError, "A numeric label returns"),
    ("// numeric: max\nMATCH (r:Report) RETURN r.id AS report, 1.0 / 0.0 AS value", QueryError, "finite"),
])  # fmt: skip
def test_a_mistake_is_named(label_with, cypher, error, message):
    with pytest.raises(error, match=message):
        label_with(cypher)


def test_it_is_counted_by_its_numbers_and_exempt_from_the_rule(scored):
    counts = scored.counts("mixed").set_index("label")
    assert counts.loc["score", ["subjects", "reports", "stands", "exempt"]].tolist() == [30, 60, True, True]
    cells = scored.labeling("mixed").counts().set_index("label")
    assert cells.loc["score"].dropna().to_dict() == {"numbers": 60, "lowest": -1, "highest": 4.7}
    assert cells.loc["cardiomegaly"].dropna().to_dict() == {"present": 40, "uncertain": 0, "denied": 80}


@pytest.mark.parametrize("label_set", ["mixed", "alone"])
def test_an_export_carries_it_apart_from_the_training_labels(scored, label_set, tmp_path):
    out = tmp_path / "out"
    scored.export(out, labels=label_set, min_subjects=10, with_text=True)
    table = hilum.load_dataset(out, uncertain="positive")
    assert table.attrs["numeric_labels"] == ["score"]
    assert "score" not in table.attrs["labels"]
    assert table["score"].equals(scored.labels(label_set)["score"].astype(float))
    assert "score" not in [label["column"] for label in json.loads((out / "manifest.json").read_text())["labels"]]
    assert "Numeric labels" in (out / "datasheet.html").read_text()
    assert "score" in pd.read_parquet(out / "splits" / "train.parquet")
    assert "score" not in pd.read_csv(out / "chexpert" / "train.csv")
    assert "score" not in pd.read_csv(out / "mimic" / "mimic-cxr-2.0.0-chexpert.csv")
    assert pd.read_csv(out / "evidence.csv").query("label == 'score'")["value"].max() == 4.7
    assert "score" not in str(pd.read_parquet(out / "sentences.parquet")["asserts"].tolist())


def test_a_diff_compares_the_numbers(scored, tmp_path):
    scored.export(tmp_path / "before", labels="mixed", min_subjects=10)
    (scored.path / "labels" / "mixed" / "score.cypher").write_text(SCORE.replace("30", "20"))
    scored.export(tmp_path / "after", labels="mixed", min_subjects=10)
    changes = hilum.diff(tmp_path / "before", tmp_path / "after")
    assert changes.labels[["label", "changed", "became_present"]].to_numpy().tolist() == [["score", 60, 0]]
    assert changes.cells.loc[0, ["before", "after"]].tolist() == [-1, 0]


def test_reviews_scores_and_drafts_leave_it_out(scored, tmp_path):
    task = scored.review.create("t", readers=["Ana"], labels="mixed", sample="rare", size=1)
    assert "score" not in task.columns
    scored.review.open("t").answer("Ana", task.cases[0], {"mass": 1})
    matrix = scored.labels("mixed")
    assert matrix["mass"].sum() == 1
    assert matrix["score"].count() == 60

    out = tmp_path / "out"
    scored.export(out, labels="mixed", min_subjects=10, with_text=True)
    assert "score" not in set(hilum.evaluate(matrix, matrix).scores["label"])
    assert "score" not in set(hilum.evaluate(out / "labels.csv", out).scores["label"])
    with pytest.raises(InputError, match=r"column score.*numeric label"):
        hilum.evaluate(out / "labels.csv", out / "labels.csv")
    assert "cardiomegaly" in hilum.caption(out / "labels.csv", dataset=out, method="rules")["caption"][0].lower()


@pytest.mark.slow
def test_a_classifier_cannot_learn_it(scored, tmp_path):
    scored.export(tmp_path / "out", labels="alone")
    with pytest.raises(InputError, match="only numeric labels"):
        hilum.train(tmp_path / "out", tmp_path / "model")


def test_an_explanation_gives_the_number(scored, run):
    *others, score = scored.explain("r6", labels="mixed").cells
    assert (score.value, score.is_numeric) == (None, True)
    assert not any(cell.is_numeric for cell in others)
    assert scored.explain("r8", labels="alone").cells[0].value == -0.6
    shown = run("explain", "--report", "r0", "--labels", "alone", "-w", scored.path).stdout
    assert "-1" in shown
    assert "uncertain" not in shown
