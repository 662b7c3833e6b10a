"""Precision, recall, F1 and Cohen's kappa, with bootstrap intervals."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hilum.evaluation.confusion import (
    FALSE_NEGATIVE,
    FALSE_POSITIVE,
    SCORED_OUTCOMES,
    TRUE_NEGATIVE,
    TRUE_POSITIVE,
    UNSCORED,
    Confusion,
    Outcomes,
)

# The values of a cell. An empty one is NaN.
PRESENT = 1
ABSENT = 0
UNCERTAIN = -1

RESAMPLES = 1000
INTERVAL_QUANTILES = (0.025, 0.975)
_RESAMPLES_AT_ONCE = 50

Floats = NDArray[np.float64]


def outcomes_of(called: Floats, true: Floats, uncertain: str) -> Outcomes:
    """The outcome of each cell, from two tables of cells. `uncertain` is "positive", "negative" or "ignore"."""
    positive_values = [PRESENT, UNCERTAIN] if uncertain == "positive" else [PRESENT]
    is_called = np.isin(called, positive_values)
    is_true = np.isin(true, positive_values)
    outcomes = np.select(
        [is_called & is_true, is_called, is_true],
        [TRUE_POSITIVE, FALSE_POSITIVE, FALSE_NEGATIVE],
        default=TRUE_NEGATIVE,
    ).astype(np.int8)
    if uncertain == "ignore":
        outcomes[(called == UNCERTAIN) | (true == UNCERTAIN)] = UNSCORED
    return outcomes


def score_outcomes(outcomes: Outcomes, *, seed: int, patients: NDArray[np.int64] | None = None) -> pd.DataFrame:
    """From the outcome of each cell [report, label], a row for each label and a last one for all cells pooled.

    Intervals are the middle 95% over resamples of whole reports, or of `patients`, who are numbered from 0.
    A ratio with nothing to count is missing.
    """
    counts = _bootstrap_counts(outcomes, seed, patients)
    kappas = _confusion_of(counts).kappas
    pooled = counts.sum(axis=1, keepdims=True)
    counts = np.concatenate([counts, pooled], axis=1)

    confusion = _confusion_of(counts)
    metrics = {
        "precision": confusion.precision,
        "recall": confusion.sensitivity,
        "f1": confusion.f1,
        "kappa": kappas,
    }
    table = pd.DataFrame(counts[0].astype(int), columns=list(Confusion._fields))
    for name, draws in metrics.items():
        low, high = pd.DataFrame(draws[1:]).quantile(list(INTERVAL_QUANTILES)).to_numpy()
        table[name] = draws[0]
        table[f"{name}_low"] = low
        table[f"{name}_high"] = high
    return table


def readable(scores: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """A table for people: each label, its positives as `n`, and the named scores with their intervals."""
    shown = scores[["label"]].assign(n=scores["tp"] + scores["fn"])
    for name in names:
        rows = scores[[name, f"{name}_low", f"{name}_high"]].to_numpy()
        shown[name] = [format_score(score, low, high) for score, low, high in rows]
    return shown


def format_score(score: float, low: float, high: float) -> str:
    if np.isnan(score):
        return "n/a"
    return f"{score:.3f} ({low:.2f} to {high:.2f})"


def _confusion_of(counts: Floats) -> Confusion:
    """From counts [draw, label, outcome], four arrays [draw, label]."""
    return Confusion._make(np.moveaxis(counts, -1, 0))


def _bootstrap_counts(outcomes: Outcomes, seed: int, patients: NDArray[np.int64] | None) -> Floats:
    """Counts [draw, label, outcome]. The first draw is the sample itself, and the others are its resamples."""
    # Equal rows are drawn together, which makes a million reports as quick as their few thousand patterns.
    if patients is None:
        patterns, repeats = np.unique(outcomes, axis=0, return_counts=True)
        tallies = _one_hot(patterns)
    else:
        patient_tallies = pd.DataFrame(_one_hot(outcomes)).groupby(patients).sum()
        tallies, repeats = np.unique(patient_tallies, axis=0, return_counts=True)

    rng = np.random.default_rng(seed)
    sample_size = repeats.sum()
    counts = [repeats @ tallies]
    for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE):
        drawn_repeats = rng.multinomial(sample_size, repeats / sample_size, _RESAMPLES_AT_ONCE)
        counts.append(drawn_repeats @ tallies)
    return np.vstack(counts).reshape(1 + RESAMPLES, -1, len(SCORED_OUTCOMES))


def _one_hot(outcomes: Outcomes) -> Floats:
    """For each row, a column for each label and scored outcome, which is 1 if the label has that outcome."""
    has_outcome = outcomes[:, :, None] == np.array(SCORED_OUTCOMES)
    return np.asarray(has_outcome, np.float64).reshape(len(outcomes), -1)
