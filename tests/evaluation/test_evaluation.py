import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import hilum
from hilum.errors import InputError


def matrix(seed, reports=200):
    cells = np.random.default_rng(seed).choice([1, 0, -1, np.nan], (reports, 3))
    return pd.DataFrame(cells, columns=["a", "b", "c"]).assign(report_id=[f"r{n}" for n in range(reports)])


@pytest.mark.parametrize("uncertain", ["positive", "negative", "ignore"])
def test_scores_agree_with_scikit_learn(uncertain):
    ours, theirs = matrix(1), matrix(2)
    scores = hilum.evaluate(ours[::-1], theirs, uncertain=uncertain).scores.set_index("label")
    for label, columns in {"a": ["a"], "c": ["c"], "pooled": ["a", "b", "c"]}.items():
        called, true = ours[columns].to_numpy().ravel(), theirs[columns].to_numpy().ravel()
        kept = (called != -1) & (true != -1) if uncertain == "ignore" else slice(None)
        called, true = (np.isin(cells[kept], [1, -1] if uncertain == "positive" else [1]) for cells in (called, true))
        judges = (metrics.precision_score, metrics.recall_score, metrics.f1_score, metrics.cohen_kappa_score)
        assert scores.loc[label, ["precision", "recall", "f1", "kappa"]].tolist() == pytest.approx(
            [j(true, called) for j in judges]
        )


def test_intervals_match_the_binomial_one():
    row = hilum.evaluate(matrix(1, 4000), matrix(2, 4000)).scores.iloc[0]
    half_width = 1.96 * (row["recall"] * (1 - row["recall"]) / (row["tp"] + row["fn"])) ** 0.5
    expected = [row["recall"] - half_width, row["recall"] + half_width]
    assert [row["recall_low"], row["recall_high"]] == pytest.approx(expected, abs=0.003)


def test_the_command_states_its_reading_and_lists_disagreements(run, tmp_path):
    (tmp_path / "p.csv").write_text("report_id,Edema,Mass\n007,1,\n8,-1,\n9,,\n")
    (tmp_path / "r.csv").write_text("Report ID;edema\n8;0.0\n007;1.0\n")
    result = run("evaluate", "p.csv", "r.csv", "--disagreements", "d.csv")
    assert (tmp_path / "d.csv").read_text() == "report_id,label,predicted,reference\n8,Edema,-1,0\n"
    assert "0.667" in result.stdout
    assert all(words in result.stderr for words in ("count as positive", "one table only: Mass", "1 of the predicted"))


@pytest.mark.parametrize(("change", "message"), [
    (lambda table: table[1:], "lacks the reference's reports r0"),
    (lambda table: table.assign(a=7), "column a, row 1"),
    (lambda table: table.assign(report_id="x"), "repeats the id x"),
    (lambda table: table[["report_id"]], "share no label"),
])  # fmt: skip
def test_tables_that_do_not_line_up_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        hilum.evaluate(change(matrix(1)), matrix(2))
