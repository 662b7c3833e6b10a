"""The measures for probabilities, against scikit-learn and SciPy."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import f_oneway
from sklearn import metrics

import hilum
from hilum.errors import InputError

LABELS = ["a", "b", "c"]
PREVALENCES = [0.5, 0.3, 0.2]
REPORTS = 60


def random_tables(seed):
    """Predictions with their calls, and the truth."""
    rng = np.random.default_rng(seed)
    shape = (REPORTS, len(LABELS))
    truth = pd.DataFrame(rng.random(shape) < PREVALENCES, columns=LABELS).astype(int)
    scores = (0.3 * truth + 0.7 * rng.random(shape)).round(1)  # with many ties
    calls = (scores >= 0.5).astype(int).add_suffix("_call")
    ids = pd.DataFrame({"report_id": range(REPORTS)})
    return ids.join(scores).join(calls), ids.join(truth)


def scikit_learn_by_label(predicted, truth, label):
    true = truth[label]
    called = predicted[f"{label}_call"]
    return {
        "auc": metrics.roc_auc_score(true, predicted[label]),
        "auprc": metrics.average_precision_score(true, predicted[label]),
        "accuracy": metrics.accuracy_score(true, called),
        "sensitivity": metrics.recall_score(true, called),
        "specificity": metrics.recall_score(true, called, pos_label=0),
        "f1": metrics.f1_score(true, called),
    }


def scikit_learn_overall(predicted, truth):
    true = truth[LABELS]
    called = predicted.filter(like="_call").to_numpy()
    return {
        "mean AUC": metrics.roc_auc_score(true, predicted[LABELS], average="macro"),
        "weighted mean AUC": metrics.roc_auc_score(true, predicted[LABELS], average="weighted"),
        "image-based sensitivity": metrics.recall_score(true, called, average="samples", zero_division=np.nan),
        "image-based PPV": metrics.precision_score(true, called, average="samples", zero_division=np.nan),
    }


@pytest.mark.slow
@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_the_measures_match_scikit_learn(seed):
    predicted, truth = random_tables(seed)
    result = hilum.evaluate(predicted, truth)
    for label, row in result.scores.set_index("label").iterrows():
        expected = scikit_learn_by_label(predicted, truth, label)
        assert row[list(expected)].to_dict() == pytest.approx(expected)
        assert row["auc_low"] <= row["auc"] <= row["auc_high"]

    summary = result.summary.set_index("measure")["value"]
    expected = scikit_learn_overall(predicted, truth)
    assert summary[list(expected)].to_dict() == pytest.approx(expected)


def five_reports_for_each_patient(table):
    patients = table["report_id"]
    copies = [table.assign(subject_id=patients, report_id=patients + 100 * copy) for copy in range(5)]
    return pd.concat(copies)


def test_intervals_resample_patients():
    predicted, truth = random_tables(seed=0)
    once = hilum.evaluate(predicted, truth).scores
    repeated = hilum.evaluate(five_reports_for_each_patient(predicted), five_reports_for_each_patient(truth)).scores
    assert repeated["auc_low"].tolist() == pytest.approx(once["auc_low"].tolist())


def test_a_report_takes_the_highest_probability_of_its_images():
    predicted, truth = random_tables(seed=0)
    negative_images = predicted.copy()
    negative_images[predicted.columns.drop("report_id")] = 0
    both_images = pd.concat([predicted, negative_images])
    assert hilum.evaluate(both_images, truth).scores.equals(hilum.evaluate(predicted, truth).scores)


def test_only_the_test_split_is_scored_by_cohort_with_uncertain_cells_left_out(run):
    predicted, truth = random_tables(seed=1)
    truth = truth.assign(split=["train"] * 20 + ["test"] * 40, sex=["<b>F", "M"] * 30, c=0)
    truth.loc[20:24, "a"] = -1
    predicted.to_csv("predicted.csv", index=False)
    truth.to_csv("truth.csv", index=False)

    result = run("evaluate", "predicted.csv", "truth.csv", "--by", "sex", "-o", "scores.csv", "--html", "page.html")
    assert "40 reports of the test split" in result.stderr
    assert "n/a" in result.stderr

    auc = pd.read_csv("scores.csv").set_index(["cohort", "label"])["auc"]
    certain = slice(25, None)
    men = slice(21, None, 2)
    assert auc["all", "a"] == pytest.approx(metrics.roc_auc_score(truth["a"][certain], predicted["a"][certain]))
    assert auc["sex: M", "b"] == pytest.approx(metrics.roc_auc_score(truth["b"][men], predicted["b"][men]))

    page = Path("page.html").read_text()
    assert page.count("<img") == 2
    assert "<b>" not in page
    assert "http:" not in page
    assert "<td>n/a</td>" in page


def test_a_probability_above_one_is_refused():
    predicted, truth = random_tables(seed=1)
    predicted.loc[0, "a"] = 1.5
    with pytest.raises(InputError, match="row 1: a cell must be a probability"):
        hilum.evaluate(predicted, truth)


def test_the_tables_show_cohorts_and_readers_only_where_there_are_some():
    predicted, truth = random_tables(seed=0)
    truth["sex"] = ["F", "M"] * 30

    by_label, overall = hilum.evaluate(predicted, truth).tables()
    assert list(by_label) == ["label", "n", "auc", "auprc", "accuracy", "sensitivity", "specificity", "f1"]
    assert list(overall) == ["measure", "value", "low", "high"]

    by_label, overall, readers = hilum.evaluate(predicted, truth, by="sex", readers=truth.assign(reader="Ana")).tables()
    assert by_label["cohort"].unique().tolist() == ["all", "sex: F", "sex: M"]
    assert overall["cohort"].unique().tolist() == ["all", "sex: F", "sex: M"]
    assert list(readers) == ["measure", "model", "readers", "F", "p"]


def image_based_sensitivities(calls, truth):
    return ((calls & truth).sum(axis=1) / truth.sum(axis=1)).dropna()


@pytest.mark.slow
def test_the_model_against_a_tasks_compared_readers(site, tmp_path):
    labels = ["cardiomegaly", "pleural_effusion"]
    task = site.review.create(
        "e", readers=["Ana"], compared=["Ben", "Cy"], share=True, sample="evaluation", mode="image", size=12
    )
    rng = np.random.default_rng(0)

    def random_answers():
        return pd.DataFrame(rng.integers(2, size=(12, len(labels))), index=task.cases, columns=labels)

    truth = random_answers()
    reader_calls = random_answers()
    model_calls = random_answers()
    desk = site.review.open("e")
    for reader, answers in [("Ana", truth), ("Ben", reader_calls), ("Cy", reader_calls)]:
        for report in task.cases_of(reader):
            desk.answer(reader, report, answers.loc[report].to_dict())
    site.export(tmp_path / "set", min_subjects=5)

    predictions = (0.8 * model_calls + 0.1).reset_index(names="report_id")
    compared = hilum.evaluate(predictions, tmp_path / "set", task="e").readers.set_index("measure")
    model = image_based_sensitivities(model_calls, truth)
    readers = image_based_sensitivities(reader_calls, truth)
    anova = f_oneway(model, readers)
    expected = [model.mean(), readers.mean(), anova.statistic, anova.pvalue]
    assert compared.loc["image-based sensitivity"].tolist() == pytest.approx(expected)

    of_test = hilum.evaluate(predictions, tmp_path / "set", task="e", split="test")
    assert of_test.readers.set_index("measure").equals(compared)
    scores = hilum.evaluate(truth.reset_index(names="report_id"), tmp_path / "set", task="e", split="test").scores
    assert scores["f1"].tolist() == [1, 1, 1]
    with pytest.raises(InputError, match="in the test split, not in 'train'"):
        hilum.evaluate(predictions, tmp_path / "set", task="e", split="train")

    image_reference = pd.read_csv(tmp_path / "set" / "image_reference.csv", index_col="report_id")
    assert image_reference.loc[task.cases, labels].equals(truth.rename_axis("report_id"))
