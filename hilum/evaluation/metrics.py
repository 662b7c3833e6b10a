"""Precision, recall, F1 and Cohen's kappa, with bootstrap intervals."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

HIT, FALSE_ALARM, MISS, TRUE_NEGATIVE, UNSCORED = range(5)
RESAMPLES = 1000

Floats = NDArray[np.float64]


def score_outcomes(outcomes: NDArray[np.int8], *, seed: int) -> pd.DataFrame:
    """From the outcome of each cell [report, label], a row for each label and a last one for all cells pooled.

    Intervals are the middle 95% over resamples of whole reports. A ratio with nothing to count is missing.
    """
    # Equal rows are drawn together, which makes a million reports as quick as their few thousand patterns.
    patterns, repeats = np.unique(outcomes, axis=0, return_counts=True)
    tallies = (patterns[:, :, None] == np.arange(UNSCORED)).reshape(len(patterns), -1).astype(np.float64)
    rng = np.random.default_rng(seed)
    drawn = [rng.multinomial(len(outcomes), repeats / len(outcomes), 50) @ tallies for _ in range(RESAMPLES // 50)]
    counts = np.vstack([repeats @ tallies, *drawn]).reshape(1 + RESAMPLES, -1, UNSCORED)
    counts = np.concatenate([counts, counts.sum(1, keepdims=True)], axis=1)
    table = pd.DataFrame(counts[0].astype(int), columns=["tp", "fp", "fn", "tn"])
    for name, values in _metrics(*np.moveaxis(counts, -1, 0)).items():
        low, high = pd.DataFrame(values[1:]).quantile([0.025, 0.975]).to_numpy()
        table[name], table[f"{name}_low"], table[f"{name}_high"] = values[0], low, high
    return table


def _metrics(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> dict[str, Floats]:
    with np.errstate(invalid="ignore"):
        return {
            "precision": tp / (tp + fp),
            "recall": tp / (tp + fn),
            "f1": 2 * tp / (2 * tp + fp + fn),
            "kappa": 2 * (tp * tn - fp * fn) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
        }
