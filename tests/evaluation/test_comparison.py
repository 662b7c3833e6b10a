"""The scores of a label matrix, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import hilum
from hilum.errors import InputError
from hilum.evaluation import cohen_kappas

LABELS = ["a", "b", "c"]
SCIKIT_LEARN = {
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "f1": metrics.f1_score,
    "kappa": metrics.cohen_kappa_score,
}
Z_95 = 1.96


def random_matrix(seed, reports=200):
    cells = np.random.default_rng(seed).choice([1, 0, -1, np.nan], (reports, len(LABELS)))
    ids = [f"r{number}" for number in range(reports)]
    return pd.DataFrame(cells, columns=LABELS).assign(report_id=ids)


def scikit_learn_scores(predicted, reference, uncertain):
    called = predicted.to_numpy().ravel()
    true = reference.to_numpy().ravel()
    if uncertain == "ignore":
        is_certain = (called != -1) & (true != -1)
        called = called[is_certain]
        true = true[is_certain]
    positive_values = [1, -1] if uncertain == "positive" else [1]
    is_called = np.isin(called, positive_values)
    is_true = np.isin(true, positive_values)
    return {name: score(is_true, is_called) for name, score in SCIKIT_LEARN.items()}


@pytest.mark.parametrize("uncertain", ["positive", "negative", "ignore"])
def test_scores_agree_with_scikit_learn(uncertain):
    predicted = random_matrix(seed=1)
    reference = random_matrix(seed=2)
    in_another_order = predicted[::-1]
    scores = hilum.evaluate(in_another_order, reference, uncertain=uncertain).scores.set_index("label")
    for label, columns in [("a", ["a"]), ("c", ["c"]), ("pooled", LABELS)]:
        expected = scikit_learn_scores(predicted[columns], reference[columns], uncertain)
        if label == "pooled":
            del expected["kappa"]  # scikit-learn has no pooled kappa
        assert scores.loc[label, list(expected)].to_dict() == pytest.approx(expected)


def test_raters_who_know_only_how_common_each_label_is_have_a_pooled_kappa_of_0():
    rng = np.random.default_rng(0)
    first, second = (rng.random((2, 3000, 3)) < [0.02, 0.05, 0.6]).astype(float)
    tables = [pd.DataFrame(cells, columns=LABELS).assign(report_id=range(3000)) for cells in (first, second)]
    pooled = hilum.evaluate(*tables).scores.iloc[-1]
    assert -0.05 < pooled["kappa_low"] < 0 < pooled["kappa_high"] < 0.05
    assert pooled["kappa"] == pytest.approx(cohen_kappas(first, second)[-1])


def test_intervals_match_the_binomial_one():
    row = hilum.evaluate(random_matrix(seed=1, reports=4000), random_matrix(seed=2, reports=4000)).scores.iloc[0]
    recall = row["recall"]
    positives = row["tp"] + row["fn"]
    half_width = Z_95 * np.sqrt(recall * (1 - recall) / positives)
    assert row["recall_low"] == pytest.approx(recall - half_width, abs=0.003)
    assert row["recall_high"] == pytest.approx(recall + half_width, abs=0.003)


def test_the_table_gives_each_score_with_its_interval():
    matrix = pd.DataFrame({"report_id": ["a", "b"], "Edema": [1, 1], "Mass": [0, 0]})
    table = hilum.evaluate(matrix, matrix).table()
    assert list(table) == ["label", "n", "precision", "recall", "f1", "kappa"]
    assert table["label"].tolist() == ["Edema", "Mass", "pooled"]
    assert table["n"].tolist() == [2, 0, 2]
    assert table["f1"].tolist() == ["1.000 (1.00 to 1.00)", "n/a", "1.000 (1.00 to 1.00)"]


def test_the_command_says_how_cells_count_and_lists_disagreements(run, tmp_path):
    (tmp_path / "predicted.csv").write_text("report_id,Edema,Mass\n007,1,\n8,-1,\n9,,\n")
    (tmp_path / "reference.csv").write_text("Report ID;edema\n8;0.0\n007;1.0\n")
    result = run("evaluate", "predicted.csv", "reference.csv", "--disagreements", "differ.csv")
    assert (tmp_path / "differ.csv").read_text() == "report_id,label,predicted,reference\n8,Edema,-1,0\n"
    assert "0.667" in result.stdout
    assert "count as positive" in result.stderr
    assert "one table only: Mass" in result.stderr
    assert "1 of the predicted" in result.stderr


@pytest.mark.parametrize(("change", "message"), [
    (lambda table: table[1:], "lacks the reference's reports r0"),
    (lambda table: table.assign(a=7), "column a, row 1"),
    (lambda table: table.assign(report_id="x"), "repeats the id x"),
    (lambda table: table[["report_id"]], "share no label"),
])  # fmt: skip
def test_tables_that_do_not_line_up_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        hilum.evaluate(change(random_matrix(seed=1)), random_matrix(seed=2))


def test_an_unknown_way_to_count_uncertain_cells_is_refused():
    with pytest.raises(InputError, match="Choose one of: positive, negative, ignore"):
        hilum.evaluate(random_matrix(seed=1), random_matrix(seed=2), uncertain="half")
