"""The kappas that an audit reports."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from hilum.evaluation.agreement import cohen_kappas, fleiss_kappas

READERS = 3
CASES = 12
LABELS = 2


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@given(arrays(np.float64, (READERS, CASES, LABELS), elements=st.sampled_from([0.0, 1.0]), fill=st.nothing()))
def test_the_kappas_match_scikit_learn_and_statsmodels(answers):
    from sklearn.metrics import cohen_kappa_score
    from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

    half_read_case = np.ones((READERS, 1, LABELS))  # which must not count
    half_read_case[0] = np.nan
    by_reader = list(np.concatenate([answers, half_read_case], axis=1))
    for label in range(LABELS):
        votes = answers[:, :, label]
        expected_cohen = cohen_kappa_score(votes[0], votes[1])
        assert cohen_kappas(by_reader[0], by_reader[1])[label] == pytest.approx(expected_cohen, nan_ok=True)
        vote_counts, _ = aggregate_raters(votes.T)
        assert fleiss_kappas(by_reader)[label] == pytest.approx(fleiss_kappa(vote_counts), nan_ok=True)


def test_pooled_kappa_averages_the_agreements_before_it_divides():
    first_reader = np.array([[1, 1], [1, 0], [0, 0], [0, 0]], float)
    second_reader = np.array([[1, 1], [0, 0], [1, 0], [0, 0]], float)
    observed = (0.5 + 1) / 2
    by_chance = (0.5 + 0.625) / 2
    pooled = (observed - by_chance) / (1 - by_chance)
    assert cohen_kappas(first_reader, second_reader).tolist() == pytest.approx([0, 1, pooled])
