from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.regression.linear_model import OLS

from hilum.captioning import METHODS
from hilum.evaluation.regression import joint_p_value, least_squares
from hilum.studies.analysis import analyse
from hilum.studies.assignment import assign


@given(case_count=st.integers(1, 80), reader_count=st.integers(1, 4), seed=st.integers(0, 99))
def test_each_readers_arms_are_balanced(case_count, reader_count, seed):
    reports = [str(number) for number in range(case_count)]
    readers = ["a", "b", "c", "d"][:reader_count]
    assigned = assign(reports, readers, METHODS, seed)
    assert assigned == assign(reports, readers, METHODS, seed)
    counts = Counter(assigned.values())
    assert counts.total() == case_count
    for reader in readers:
        arm_sizes = [counts[reader, method] for method in METHODS]
        assert max(arm_sizes) - min(arm_sizes) <= 1


def test_the_regression_recovers_a_planted_effect_behind_a_confounder():
    rng = np.random.default_rng(0)
    size = 900
    cases = pd.DataFrame(
        {
            "method": rng.choice(METHODS, size),
            "age": rng.uniform(20, 90, size),
            "bleu": rng.random(size),
            "sex": rng.choice(["F", "M"], size),
            "source": rng.choice(["ward", "screening"], size),
        }
    )
    cases["signs"] = rng.poisson(np.where(cases["method"] == "retrieval", 3, 1))  # the confounder
    effect = cases["method"].map({"template": 0, "rules": -50, "retrieval": -64})
    cases["seconds"] = 347 + effect + 30 * cases["signs"] + rng.normal(0, 25, size)

    regression = analyse(cases).regression.set_index(["outcome", "term"])
    for term, planted in {"method: retrieval": -64, "method: rules": -50, "signs": 30, "age": 0}.items():
        assert regression["low"]["seconds", term] < planted < regression["high"]["seconds", term]
    p_of_method = regression["p"].xs("method, against template, as a whole", level="term")
    assert p_of_method["seconds"] < 1e-9
    assert p_of_method["bleu"] > 0.01


def test_the_regression_matches_statsmodels():
    rng = np.random.default_rng(0)
    design = pd.DataFrame(rng.normal(size=(40, 3)), columns=["a", "b", "c"]).assign(intercept=1.0)
    observed = 0.4 * design["a"] + rng.normal(size=40)
    reference = OLS(observed, design).fit()
    expected = np.column_stack([reference.params, reference.conf_int(), reference.pvalues])
    assert least_squares(design, observed).to_numpy() == pytest.approx(expected)
    assert joint_p_value(design, observed, ["a", "b"]) == pytest.approx(reference.f_test("a = 0, b = 0").pvalue)
