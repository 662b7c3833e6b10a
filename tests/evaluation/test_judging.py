"""The measures for probabilities, against scikit-learn and SciPy."""

from itertools import product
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
from hilum.evaluation.thresholds import best_thresholds

LABELS = ["a", "b", "c"]


def tables(seed, size=60):
    rng = np.random.default_rng(seed)
    truth = pd.DataFrame(rng.random((size, 3)) < [0.5, 0.3, 0.2], columns=LABELS).astype(int)
    scores = (0.3 * truth + 0.7 * rng.random((size, 3))).round(1)  # with many ties
    ids = pd.DataFrame({"report_id": range(size)})
    return ids.join(scores).join((scores >= 0.5).astype(int).add_suffix("_call")), ids.join(truth)


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_the_measures_match_scikit_learn(seed):
    ours, truth = tables(seed)
    result = hilum.evaluate(ours, truth)
    for label, row in result.scores.set_index("label").iterrows():
        true, called = truth[label], ours[f"{label}_call"]
        expected = {
            "auc": metrics.roc_auc_score(true, ours[label]),
            "auprc": metrics.average_precision_score(true, ours[label]),
            "accuracy": metrics.accuracy_score(true, called),
            "sensitivity": metrics.recall_score(true, called),
            "specificity": metrics.recall_score(true, called, pos_label=0),
            "f1": metrics.f1_score(true, called),
        }
        assert row[list(expected)].to_dict() == pytest.approx(expected)
        assert row["auc_low"] <= row["auc"] <= row["auc_high"]
    summary, calls = result.summary.set_index("measure")["value"], ours.filter(like="_call").to_numpy()
    for name, average in {"mean AUC": "macro", "weighted mean AUC": "weighted"}.items():
        assert summary[name] == pytest.approx(metrics.roc_auc_score(truth[LABELS], ours[LABELS], average=average))
    for name, score in {
        "image-based sensitivity": metrics.recall_score,
        "image-based PPV": metrics.precision_score,
    }.items():
        assert summary[name] == pytest.approx(score(truth[LABELS], calls, average="samples", zero_division=np.nan))


def test_intervals_resample_patients_and_images_are_pooled():
    ours, truth = tables(0)
    once = hilum.evaluate(ours, truth).scores
    copies = [
        pd.concat([own.assign(subject_id=own["report_id"], report_id=own["report_id"] + 100 * n) for n in range(5)])
        for own in (ours, truth)
    ]
    assert hilum.evaluate(*copies).scores["auc_low"].tolist() == pytest.approx(once["auc_low"].tolist())
    fainter = pd.concat([ours, ours.assign(**dict.fromkeys(ours.columns[1:], 0))])
    assert hilum.evaluate(fainter, truth).scores.equals(once)


def test_only_the_test_split_is_scored_by_cohort_with_uncertain_cells_left_out(run):
    ours, truth = tables(1)
    truth = truth.assign(split=["train"] * 20 + ["test"] * 40, sex=["<b>F", "M"] * 30, c=0)
    truth.loc[20:24, "a"] = -1
    ours.to_csv("p.csv", index=False)
    truth.to_csv("t.csv", index=False)
    result = run("evaluate", "p.csv", "t.csv", "--by", "sex", "-o", "s.csv", "--html", "page.html")
    scores = pd.read_csv("s.csv").set_index(["cohort", "label"])
    assert "40 reports of the test split" in result.stderr and "n/a" in result.stderr
    assert scores["auc"]["all", "a"] == pytest.approx(metrics.roc_auc_score(truth["a"][25:], ours["a"][25:]))
    assert scores["auc"]["sex: M", "b"] == pytest.approx(metrics.roc_auc_score(truth["b"][21::2], ours["b"][21::2]))
    page = Path("page.html").read_text()
    assert page.count("<img") == 2 and "<b>" not in page and "http:" not in page and "<td>n/a</td>" in page
    with pytest.raises(InputError, match="row 1: a cell must be a probability"):
        hilum.evaluate(ours.assign(a=[1.5] + [0.5] * 59), truth)


def test_the_model_against_a_tasks_compared_readers(site, tmp_path):
    task = site.review.create(
        "e", readers=["Ana"], compared=["Ben", "Cy"], share=True, sample="evaluation", mode="image", size=12
    )
    desk, names, rng = site.review.open("e"), ["cardiomegaly", "pleural_effusion"], np.random.default_rng(0)
    true, read, called = (pd.DataFrame(rng.integers(2, size=(12, 2)), task.cases, names) for _ in range(3))
    for reader, answers in {"Ana": true, "Ben": read, "Cy": read}.items():
        for report in task.cases_of(reader):
            desk.answer(reader, report, answers.loc[report].to_dict())
    site.export(tmp_path / "set", min_subjects=5)
    predictions = (0.8 * called + 0.1).reset_index(names="report_id")
    compared = hilum.evaluate(predictions, tmp_path / "set", task="e").readers.set_index("measure")
    sensitivities = [((own & true).sum(axis=1) / true.sum(axis=1)).dropna() for own in (called, read)]
    expected = [*(own.mean() for own in sensitivities), *f_oneway(*sensitivities)]
    assert compared.loc["image-based sensitivity"].tolist() == pytest.approx(expected)
    assert (
        pd.read_csv(tmp_path / "set" / "image_reference.csv", index_col=0)
        .loc[task.cases, names]
        .equals(true.rename_axis("report_id"))
    )


@settings(max_examples=30)
@given(st.integers(0, 10**6))
def test_no_single_threshold_can_be_bettered(seed):
    scores, truth = (own[LABELS].to_numpy(float) for own in tables(seed, 30))
    scores = scores.clip(0.05, 0.95)

    def f1(thresholds, axis):
        calls = scores >= thresholds
        sizes = (calls + truth).sum(axis)
        return np.where(sizes, 2 * (calls * truth).sum(axis) / sizes.clip(1), 1).mean()

    for axis in (0, 1):
        best = best_thresholds(scores, truth, by_image=bool(axis))
        for label, other in product(np.flatnonzero(truth.any(0)), np.arange(0, 1.1, 0.05)):
            assert f1([other if n == label else own for n, own in enumerate(best)], axis) <= f1(best, axis) + 1e-9
