"""Pairing, the measures over many reports, and what `hilum score` writes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import EXAMPLES
from scipy.stats import ttest_rel
from sklearn.metrics import f1_score

import hilum
from hilum.errors import InputError

FIVE = ["Atelectasis", "Cardiomegaly", "Consolidation", "Edema", "Pleural Effusion"]
TEXTS = {"a": "Small left pleural effusion.", "b": "Cardiomegaly.", "c": "The lungs are clear."}


def table(texts=TEXTS, column="text"):
    return pd.DataFrame({"report_id": list(texts), column: list(texts.values())})


@pytest.fixture(scope="module")
def systems():
    """The references, a system that copies half of them, and a baseline that copies a little fewer."""
    texts = pd.read_csv(EXAMPLES)["text"].head(100)
    labels = hilum.label(texts.tolist(), extractor="lexicon")
    reference = texts[~labels["report_id"].isin(labels.attrs["flagged"])].tolist()
    return reference[:50] + reference[:49:-1], reference, reference[:45] + reference[:44:-1]


@pytest.fixture(scope="module")
def scores(systems):
    generated, reference, baseline = systems
    return hilum.score(generated, reference, baseline=baseline, extractor="lexicon")


@pytest.mark.parametrize(("uncertain", "positive"), [("positive", [1, -1]), ("negative", [1])])
def test_the_label_measures_match_scikit_learn(systems, scores, uncertain, positive):
    called, true = (
        hilum.label(texts, labels="chexpert", extractor="lexicon").set_index("report_id").isin(positive).astype(int)
        for texts in systems[:2]
    )
    expected = {"example_f1": f1_score(true, called, average="samples", zero_division=1)}
    for average in ("micro", "macro"):
        expected[f"{average}_f1_14"] = f1_score(true, called, average=average, zero_division=np.nan)
        expected[f"{average}_f1_5"] = f1_score(true[FIVE], called[FIVE], average=average, zero_division=np.nan)
    values = scores.summary.set_index("measure")["value"]
    assert {name: values[f"{name}_uncertain_{uncertain}"] for name in expected} == pytest.approx(expected)


def test_intervals_and_the_paired_test_agree_with_the_normal_theory(scores):
    row = scores.summary.set_index("measure").loc["finding_f1"]
    own, other = scores.per_report["finding_f1"], scores.per_report["baseline_finding_f1"]
    assert [row["value"], row["baseline"]] == pytest.approx([own.mean(), other.mean()])
    assert row["high"] - row["low"] == pytest.approx(2 * 1.96 * own.sem(), rel=0.1)
    assert row["difference_high"] - row["difference_low"] == pytest.approx(2 * 1.96 * (own - other).sem(), rel=0.1)
    assert row["p_value"] == pytest.approx(ttest_rel(own, other).pvalue, abs=0.05)


def test_a_system_does_not_differ_from_itself():
    summary = hilum.score(table(), table(), baseline=table()).summary
    assert set(summary["p_value"]) == {1}


def test_patients_are_resampled_whole():
    reference = pd.DataFrame({"text": ["Cardiomegaly."] * 40, "patient_id": ["p"] * 20 + ["q"] * 20})
    generated = ["Cardiomegaly."] * 20 + ["Clear lungs."] * 20
    assert hilum.score(generated, reference).summary.loc[0, ["low", "value", "high"]].tolist() == [0, 0.5, 1]


def test_entities_and_relations_need_their_words_and_their_certainty():
    generated = ["Right effusion.", "No effusion.", "LEFT EFFUSION."]
    per_report = hilum.score(generated, ["Left effusion."] * 3).per_report
    assert per_report["entity_f1"].tolist() == [0.5, 0, 1]
    assert per_report["relation_f1"].tolist() == [0, 0, 1]


def test_reports_are_paired_by_id_and_all_that_is_left_out_is_counted():
    generated = table({"z": "Edema.", "d": "Edema.", **dict(reversed(TEXTS.items()))})
    scores = hilum.score(generated, table({**TEXTS, "d": ""}))
    assert scores.per_report["report_id"].tolist() == ["a", "b", "c", "d"]
    assert scores.per_report["finding_f1"].fillna(-1).tolist() == [1, 1, 1, -1]
    assert scores.summary["value"][0] == 1
    assert "reference was not read: 1 (d)" in scores.notes[1]
    assert "not in the reference: 1" in scores.notes[2]


@pytest.mark.parametrize(("generated", "reference", "cause"), [
    (table().head(2), table(), "the reference's reports c"),
    (table(), list(TEXTS.values()), "ids in the generated reports but not in the reference"),
    (["Edema."], ["Edema."] * 2, "1 report in the generated reports and 2"),
    (["Edema."], [""], "No reference could be read"),
    ([], [], "no report in the reference"),
])  # fmt: skip
def test_what_cannot_be_paired_is_refused(generated, reference, cause):
    with pytest.raises(InputError, match=cause):
        hilum.score(generated, reference)


def test_only_the_chosen_section_of_the_reference_counts():
    reference = "FINDINGS: Edema.\nIMPRESSION: Cardiomegaly."
    assert hilum.score("Cardiomegaly.", reference, sections="impression").per_report["finding_f1"].item() == 1


def test_two_text_files_are_a_pair(tmp_path):
    (tmp_path / "model.txt").write_text("Cardiomegaly.")
    (tmp_path / "doctor.txt").write_text("The heart is enlarged.")
    assert hilum.score(tmp_path / "model.txt", tmp_path / "doctor.txt").per_report["finding_f1"].item() == 1


def test_the_command_writes_each_output(run):
    table().to_csv("reference.csv", index=False)
    table(TEXTS | {"a": "Small right pleural effusion. <script>alert(1)</script>"}, "guess").to_parquet("model.parquet")
    outputs = ["-o", "summary.csv", "--per-report", "reports.csv", "--errors", "errors.csv", "--html", "page.html"]
    result = run("score", "model.parquet", "reference.csv", "--generated-column", "guess", *outputs)
    assert result.returncode == 0, result.stderr
    assert "CheXbert" in result.stderr
    assert list(pd.read_csv("summary.csv")) == ["measure", "value", "low", "high"]
    assert Path("reports.csv").read_text().startswith("report_id,label_f1,finding_f1,")
    assert Path("errors.csv").read_text() == "report_id,kind,finding\na,wrong_site,Pleural effusion\n"
    page = Path("page.html").read_text()
    assert "<mark>Small right pleural effusion</mark><sup>1</sup>. &lt;script&gt;" in page
    assert "Cardiomegaly." not in page
    assert "already an input" in run("score", "model.parquet", "reference.csv", "-o", "reference.csv").stderr
