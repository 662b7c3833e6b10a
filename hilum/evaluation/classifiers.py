"""Judge a classifier's probabilities, by the measures of both papers."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hilum.evaluation.agreement import cohen_kappas
from hilum.evaluation.metrics import FALSE_ALARM, HIT, MISS, TRUE_NEGATIVE, UNSCORED, Floats, outcomes_of
from hilum.evaluation.ranking import Ranking, by_patient, draws

MEASURES = ["auc", "auprc", "accuracy", "sensitivity", "specificity", "f1"]
IMAGE_BASED = ["image-based sensitivity", "image-based specificity", "image-based PPV"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Cohort:
    """Tables are [report, label]."""

    labels: list[str]
    probabilities: Floats
    calls: Floats
    truth: Floats  # 1, 0, or NaN for what is not scored
    patients: NDArray[np.int64]

    def only(self, rows: np.ndarray) -> "Cohort":
        return Cohort(
            labels=self.labels,
            probabilities=self.probabilities[rows],
            calls=self.calls[rows],
            truth=self.truth[rows],
            patients=pd.factorize(self.patients[rows])[0],
        )

    def rankings(self) -> list[Ranking]:
        return [Ranking(own, true, self.patients) for own, true in zip(self.probabilities.T, self.truth.T, strict=True)]


def score_cohort(cohort: Cohort, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row a label, and a row for each measure over all labels. Intervals are 95%, from resampling patients."""
    outcomes, rankings, patients = _outcomes(cohort.calls, cohort.truth), cohort.rankings(), cohort.patients
    tallies = [by_patient(own.astype(np.int64), np.ones(len(own)), patients, UNSCORED + 1) for own in outcomes.T]
    images = pd.DataFrame(image_based(cohort.calls, cohort.truth)).groupby(patients)
    sums, counts = images.sum().to_numpy().T, images.count().to_numpy().T
    by_label, overall = [], []
    with warnings.catch_warnings(action="ignore"):  # of ratios with nothing to count
        for weights in draws(int(patients.max()) + 1, seed):
            tp, fp, fn, tn = np.stack([(own @ weights)[:UNSCORED] for own in tallies], 1)
            auc, auprc = np.stack([own.areas(weights) for own in rankings], 1)
            rates = [(tp + tn) / (tp + fp + fn + tn), tp / (tp + fn), tn / (tn + fp), 2 * tp / (2 * tp + fp + fn)]
            by_label.append(np.where(tp + fn > 0, [auc, auprc, *rates], np.nan))
            weighted = np.nansum(auc * (tp + fn), 0) / ((tp + fn) * ~np.isnan(auc)).sum(0)
            overall.append([np.nanmean(auc, 0), weighted, *(sums @ weights / (counts @ weights))])
        tallied = {"tp": HIT, "fp": FALSE_ALARM, "fn": MISS, "tn": TRUE_NEGATIVE}
        scores = pd.DataFrame(
            {"label": cohort.labels} | {name: (outcomes == own).sum(0) for name, own in tallied.items()}
        )
        for name, values in zip(MEASURES, np.concatenate(by_label, -1), strict=True):
            scores[[name, f"{name}_low", f"{name}_high"]] = _with_interval(values)
        summary = pd.DataFrame(_with_interval(np.concatenate(overall, -1)), columns=["value", "low", "high"])
    summary.insert(0, "measure", ["mean AUC", "weighted mean AUC", *IMAGE_BASED])
    summary.loc[len(summary), ["measure", "value"]] = ["pooled kappa", cohen_kappas(cohort.calls, cohort.truth)[-1]]
    return scores, summary


def image_based(calls: Floats, truth: Floats) -> Floats:
    """Each report's sensitivity, specificity and PPV over its labels, or NaN where there is nothing to count."""
    tp, fp, fn, tn = ((_outcomes(calls, truth) == own).sum(1) for own in range(UNSCORED))
    with np.errstate(invalid="ignore"):
        return np.column_stack([tp / (tp + fn), tn / (tn + fp), tp / (tp + fp)])


def against_readers(cohort: Cohort, readers: dict[str, Floats]) -> pd.DataFrame:
    """A one-way ANOVA of each image-based measure, on the reports that were read. A report's readers are averaged."""
    from scipy.stats import f_oneway

    was_read = ~np.asarray(np.isnan(list(readers.values())).all((0, 2)))
    ours, rows = image_based(cohort.calls, cohort.truth)[was_read], []
    with warnings.catch_warnings(action="ignore"):
        theirs = np.nanmean([image_based(own, cohort.truth) for own in readers.values()], 0)[was_read]
        for name, model, people in zip(IMAGE_BASED, ours.T, theirs.T, strict=True):
            rows.append((name, np.nanmean(model), np.nanmean(people), *f_oneway(model, people, nan_policy="omit")))
    model_calls, reads = np.where(was_read[:, None], cohort.calls, np.nan), np.vstack(list(readers.values()))
    kappas = (
        cohen_kappas(model_calls, cohort.truth)[-1],
        cohen_kappas(reads, np.tile(cohort.truth, (len(readers), 1)))[-1],
    )
    return pd.DataFrame(
        [*rows, ("pooled kappa", *kappas, np.nan, np.nan)], columns=["measure", "model", "readers", "F", "p"]
    )


def operating_points(calls: Floats, truth: Floats) -> tuple[Floats, Floats, Floats]:
    """For each label: the false positive rate, the sensitivity and the precision."""
    tp, fp, fn, tn = ((_outcomes(calls, truth) == own).sum(0) for own in range(UNSCORED))
    with np.errstate(invalid="ignore"):
        return fp / (fp + tn), tp / (tp + fn), tp / (tp + fp)


def _outcomes(calls: Floats, truth: Floats) -> NDArray[np.int8]:
    return outcomes_of(np.nan_to_num(calls, nan=-1), np.nan_to_num(truth, nan=-1), "ignore")


def _with_interval(values: Floats) -> Floats:
    """From [row, draw], in which the first draw is the cohort itself."""
    return np.column_stack([values[:, 0], *np.nanquantile(values[:, 1:], [0.025, 0.975], axis=1)])
