"""Every measure over a set of reports, with bootstrap intervals and the paired test between two systems."""

import numpy as np
import pandas as pd

from hilum.evaluation import Floats
from hilum.evaluation.confusion import SCORED_OUTCOMES, Confusion, ratio
from hilum.evaluation.metrics import INTERVAL_QUANTILES
from hilum.evaluation.ranking import patient_weights
from hilum.scoring.details import ErrorKind
from hilum.scoring.pairs import UNCERTAIN_READINGS, SystemScores

# The labels of the CheXpert competition.
_FIVE_LABELS = ("Atelectasis", "Cardiomegaly", "Consolidation", "Edema", "Pleural Effusion")
_REPORT_MEANS = ("finding_f1", "entity_f1", "relation_f1", "graph_f1")
_ROUNDING_ERROR = 1e-12


def error_counts(system: SystemScores) -> pd.DataFrame:
    """A row a pair, and a column for each kind of error."""
    counts = {
        str(kind): [sum(error.kind is kind for error in errors) for errors in system.errors] for kind in ErrorKind
    }
    return pd.DataFrame(counts)


def summarise(
    system: SystemScores, baseline: SystemScores | None, *, labels: list[str], patients: np.ndarray, seed: int
) -> pd.DataFrame:
    """A row a measure. `patients` numbers each pair's patient from 0, and whole patients are resampled."""
    draws = _draws(system, labels, patients, seed)
    summary = _with_interval(draws, "value", "low", "high")
    if baseline:
        baseline_draws = _draws(baseline, labels, patients, seed)  # the same seed draws the same patients
        differences = draws - baseline_draws
        summary["baseline"] = baseline_draws.iloc[0]
        summary = summary.join(_with_interval(differences, "difference", "difference_low", "difference_high"))
        summary["p_value"] = _p_values(differences.iloc[1:])
    return summary.rename_axis("measure").reset_index()


def _with_interval(draws: pd.DataFrame, *names: str) -> pd.DataFrame:
    low, high = draws.iloc[1:].quantile(list(INTERVAL_QUANTILES)).to_numpy()
    return pd.DataFrame(dict(zip(names, (draws.iloc[0], low, high), strict=True)))


def _p_values(differences: pd.DataFrame) -> pd.Series:
    """Two-sided: twice the share of the resamples in which the difference vanishes or turns round."""
    not_above = (differences <= _ROUNDING_ERROR).sum()
    not_below = (differences >= -_ROUNDING_ERROR).sum()
    resamples = differences.count()
    p_values = 2 * (not_above.clip(upper=not_below) + 1) / (resamples + 1)
    return p_values.clip(upper=1).where(resamples > 0)


def _draws(system: SystemScores, labels: list[str], patients: np.ndarray, seed: int) -> pd.DataFrame:
    """A column a measure. The first row is of the sample itself, and the others are of its resamples."""
    by_report = pd.DataFrame({name: system.f1s[name] for name in _REPORT_MEANS}).join(error_counts(system))
    means = by_report.to_numpy()
    # By reading of uncertain, whether each cell has each outcome, as [report, outcome and label].
    tallies = {
        uncertain: np.hstack([outcomes == outcome for outcome in SCORED_OUTCOMES]).astype(np.float64)
        for uncertain, outcomes in system.label_outcomes.items()
    }
    is_of_five = np.isin(labels, _FIVE_LABELS)
    parts = []
    for times_drawn in patient_weights(patients.max() + 1, seed):
        weights = times_drawn[patients].T  # [draw, report]
        report_counts = weights.sum(axis=1)
        measures = dict(zip(by_report.columns, (weights @ means).T / report_counts, strict=True))
        for uncertain in UNCERTAIN_READINGS:
            confusion = Confusion._make(np.hsplit(weights @ tallies[uncertain], len(SCORED_OUTCOMES)))
            of_five = Confusion._make(counts[:, is_of_five] for counts in confusion)
            label_measures = {
                "micro_f1_14": _micro_f1(confusion),
                "macro_f1_14": _macro_f1(confusion),
                "micro_f1_5": _micro_f1(of_five),
                "macro_f1_5": _macro_f1(of_five),
                "example_f1": weights @ system.example_f1s[uncertain] / report_counts,
            }
            measures |= {f"{name}_uncertain_{uncertain}": values for name, values in label_measures.items()}
        parts.append(pd.DataFrame(measures))
    return pd.concat(parts, ignore_index=True)


def _micro_f1(confusion: Confusion) -> Floats:
    return Confusion._make(counts.sum(axis=1) for counts in confusion).f1


def _macro_f1(confusion: Confusion) -> Floats:
    """A label that no report has on either side is left out."""
    f1s = confusion.f1
    return ratio(np.nansum(f1s, axis=1), np.isfinite(f1s).sum(axis=1))
