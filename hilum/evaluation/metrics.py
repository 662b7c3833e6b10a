"""Precision, recall, F1 and Cohen's kappa, with bootstrap intervals."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

HIT, FALSE_ALARM, MISS, TRUE_NEGATIVE, UNSCORED = range(5)
RESAMPLES = 1000

Floats = NDArray[np.float64]


def score_outcomes(outcomes: NDArray[np.int8], *, seed: int, patients: NDArray[np.int64] | None = None) -> pd.DataFrame:
    """From the outcome of each cell [report, label], a row for each label and a last one for all cells pooled.

    Intervals are the middle 95% over resamples of whole reports, or of `patients`, who are numbered from 0.
    A ratio with nothing to count is missing.
    """
    # Equal rows are drawn together, which makes a million reports as quick as their few thousand patterns.
    if patients is None:
        patterns, repeats = np.unique(outcomes, axis=0, return_counts=True)
        tallies = _tallies(patterns)
    else:
        tallies, repeats = np.unique(
            pd.DataFrame(_tallies(outcomes)).groupby(patients).sum(), axis=0, return_counts=True
        )
    rng = np.random.default_rng(seed)
    drawn = [rng.multinomial(repeats.sum(), repeats / repeats.sum(), 50) @ tallies for _ in range(RESAMPLES // 50)]
    counts = np.vstack([repeats @ tallies, *drawn]).reshape(1 + RESAMPLES, -1, UNSCORED)
    counts = np.concatenate([counts, counts.sum(1, keepdims=True)], axis=1)
    table = pd.DataFrame(counts[0].astype(int), columns=["tp", "fp", "fn", "tn"])
    for name, values in _metrics(*np.moveaxis(counts, -1, 0)).items():
        low, high = pd.DataFrame(values[1:]).quantile([0.025, 0.975]).to_numpy()
        table[name], table[f"{name}_low"], table[f"{name}_high"] = values[0], low, high
    return table


def readable(scores: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """For people: each label, its positives, and these scores with their intervals."""
    shown = scores[["label"]].assign(n=scores["tp"] + scores["fn"])
    for name in names:
        rows = scores[[name, f"{name}_low", f"{name}_high"]].to_numpy()
        shown[name] = ["n/a" if np.isnan(own) else f"{own:.3f} ({low:.2f} to {high:.2f})" for own, low, high in rows]
    return shown


def outcomes_of(called: Floats, true: Floats, uncertain: str) -> NDArray[np.int8]:
    """From two tables of cells, in which NaN is empty. `uncertain` is "positive", "negative" or "ignore"."""
    yes, truth = (np.isin(cells, [1, -1] if uncertain == "positive" else [1]) for cells in (called, true))
    outcomes = np.select([yes & truth, yes, truth], [HIT, FALSE_ALARM, MISS], TRUE_NEGATIVE).astype(np.int8)
    if uncertain == "ignore":
        outcomes[(called == -1) | (true == -1)] = UNSCORED
    return outcomes


def _tallies(outcomes: NDArray[np.int8]) -> Floats:
    return np.asarray(outcomes[:, :, None] == np.arange(UNSCORED), np.float64).reshape(len(outcomes), -1)


def _metrics(tp: Floats, fp: Floats, fn: Floats, tn: Floats) -> dict[str, Floats]:
    with np.errstate(invalid="ignore"):
        return {
            "precision": tp / (tp + fp),
            "recall": tp / (tp + fn),
            "f1": 2 * tp / (2 * tp + fp + fn),
            "kappa": 2 * (tp * tn - fp * fn) / ((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
        }
