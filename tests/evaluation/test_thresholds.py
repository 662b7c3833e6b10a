"""The thresholds, against a search by brute force."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hilum.evaluation.thresholds import best_thresholds

SHAPE = (30, 3)  # images, labels
PREVALENCES = [0.5, 0.3, 0.2]
OTHER_THRESHOLDS = np.arange(0, 1.1, 0.05)
ROUNDING_ERROR = 1e-9


def mean_f1(scores, truth, thresholds, *, by_image):
    axis = 1 if by_image else 0
    calls = scores >= thresholds
    true_positives = (calls * truth).sum(axis)
    calls_and_positives = (calls + truth).sum(axis)
    f1 = 2 * true_positives / calls_and_positives.clip(min=1)
    return np.where(calls_and_positives > 0, f1, 1).mean()


@pytest.mark.parametrize("by_image", [False, True])
@settings(max_examples=30)
@given(seed=st.integers(0, 10**6))
def test_no_single_threshold_can_be_bettered(by_image, seed):
    rng = np.random.default_rng(seed)
    truth = (rng.random(SHAPE) < PREVALENCES).astype(float)
    scores = 0.3 * truth + 0.7 * rng.random(SHAPE)
    scores = scores.round(1).clip(0.05, 0.95)  # with many ties

    best = best_thresholds(scores, truth, by_image=by_image)
    best_f1 = mean_f1(scores, truth, best, by_image=by_image)
    for label in np.flatnonzero(truth.any(axis=0)):
        for threshold in OTHER_THRESHOLDS:
            changed = best.copy()
            changed[label] = threshold
            assert mean_f1(scores, truth, changed, by_image=by_image) <= best_f1 + ROUNDING_ERROR
