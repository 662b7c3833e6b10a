"""Score a classifier's probabilities, by the measures of Zhang et al. and of Wu et al."""

import warnings

import numpy as np
import pandas as pd

from hilum.evaluation.agreement import cohen_kappas
from hilum.evaluation.cohorts import Cohort
from hilum.evaluation.confusion import SCORED_OUTCOMES, UNSCORED, Confusion
from hilum.evaluation.metrics import INTERVAL_QUANTILES, Floats
from hilum.evaluation.ranking import patient_weights, sum_by_patient

MEASURES = ["auc", "auprc", "accuracy", "sensitivity", "specificity", "f1"]
_IMAGE_BASED = ["image-based sensitivity", "image-based specificity", "image-based PPV"]
_OVERALL = ["mean AUC", "weighted mean AUC", *_IMAGE_BASED]
_POOLED_KAPPA = "pooled kappa"


def score_cohort(cohort: Cohort, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Two tables: a row for each label, and a row for each measure over all labels.

    Intervals are 95%, from resampling patients.
    """
    counts = Confusion.by_label(cohort.outcomes_of(cohort.calls))
    scores = pd.DataFrame({"label": cohort.labels} | counts._asdict())

    with warnings.catch_warnings(action="ignore"):  # of ratios and means with nothing to count
        by_label, overall = _bootstrap(cohort, seed)
        for name, draws in zip(MEASURES, by_label, strict=True):
            scores[[name, f"{name}_low", f"{name}_high"]] = _with_interval(draws)
        summary = pd.DataFrame(_with_interval(overall), columns=["value", "low", "high"])

    summary.insert(0, "measure", _OVERALL)
    kappa = pd.DataFrame({"measure": [_POOLED_KAPPA], "value": [_pooled_kappa(cohort.calls, cohort.truth)]})
    return scores, pd.concat([summary, kappa], ignore_index=True)


def against_readers(cohort: Cohort, reads: dict[str, Floats]) -> pd.DataFrame:
    """A one-way ANOVA of each image-based measure, on the reports that were read. A report's readers are averaged.

    `reads` holds each reader's answers [report, label], in which NaN is no answer.
    """
    from scipy.stats import f_oneway

    answers = np.stack(list(reads.values()))  # [reader, report, label]
    was_read = np.asarray((~np.isnan(answers)).any(axis=(0, 2)))
    model_scores = _image_based(cohort, cohort.calls)[was_read]
    scores_by_reader = [_image_based(cohort, calls) for calls in answers]

    rows = []
    with warnings.catch_warnings(action="ignore"):  # of means with nothing to count
        reader_scores = np.nanmean(scores_by_reader, axis=0)[was_read]
        for name, model, readers in zip(_IMAGE_BASED, model_scores.T, reader_scores.T, strict=True):
            anova = f_oneway(model, readers, nan_policy="omit")
            rows.append((name, np.nanmean(model), np.nanmean(readers), anova.statistic, anova.pvalue))

    model_calls = np.where(was_read[:, None], cohort.calls, np.nan)
    model_kappa = _pooled_kappa(model_calls, cohort.truth)
    truth_for_each_reader = np.tile(cohort.truth, (len(reads), 1))
    readers_kappa = _pooled_kappa(np.concatenate(answers), truth_for_each_reader)
    rows.append((_POOLED_KAPPA, model_kappa, readers_kappa, np.nan, np.nan))
    return pd.DataFrame(rows, columns=["measure", "model", "readers", "F", "p"])


def _bootstrap(cohort: Cohort, seed: int) -> tuple[Floats, Floats]:
    """The `MEASURES` [measure, label, draw] and the `_OVERALL` ones [measure, draw]. The first draw is the cohort."""
    bootstrap = _Bootstrap(cohort)
    patient_count = int(cohort.patients.max()) + 1
    by_label_batches = []
    overall_batches = []
    for weights in patient_weights(patient_count, seed):
        by_label, overall = bootstrap.measure(weights)
        by_label_batches.append(by_label)
        overall_batches.append(overall)
    return np.concatenate(by_label_batches, axis=-1), np.concatenate(overall_batches, axis=-1)


class _Bootstrap:
    """A cohort's results summed by patient, so that a resample is only a product with the patients' weights."""

    def __init__(self, cohort: Cohort) -> None:
        self._rankings = cohort.rankings()

        ones = np.ones(len(cohort.patients))
        self._outcome_counts = [  # for each label, [outcome, patient]
            sum_by_patient(outcomes.astype(np.int64), ones, cohort.patients, group_count=UNSCORED + 1)
            for outcomes in cohort.outcomes_of(cohort.calls).T
        ]

        image_based = pd.DataFrame(_image_based(cohort, cohort.calls)).groupby(cohort.patients)
        self._image_based_sums = image_based.sum().to_numpy().T  # [measure, patient]
        self._image_based_counts = image_based.count().to_numpy().T

    def measure(self, weights: Floats) -> tuple[Floats, Floats]:
        """From weights [patient, draw], the measures by label [measure, label, draw] and overall [measure, draw]."""
        scored_counts = [(counts @ weights)[: len(SCORED_OUTCOMES)] for counts in self._outcome_counts]
        confusion = Confusion._make(np.stack(scored_counts, axis=1))  # each is [label, draw]
        positives = confusion.positives
        auc, auprc = np.stack([ranking.areas(weights) for ranking in self._rankings], axis=1)
        measures = [auc, auprc, confusion.accuracy, confusion.sensitivity, confusion.specificity, confusion.f1]
        by_label = np.where(positives > 0, measures, np.nan)

        mean_auc = np.nanmean(auc, axis=0)
        positives_with_auc = np.where(np.isnan(auc), 0, positives)
        weighted_mean_auc = np.nansum(auc * positives, axis=0) / positives_with_auc.sum(axis=0)
        image_based = (self._image_based_sums @ weights) / (self._image_based_counts @ weights)
        return by_label, np.vstack([mean_auc, weighted_mean_auc, image_based])


def _image_based(cohort: Cohort, calls: Floats) -> Floats:
    """Each report's sensitivity, specificity and PPV over its labels, or NaN where there is nothing to count."""
    confusion = Confusion.by_report(cohort.outcomes_of(calls))
    return np.column_stack([confusion.sensitivity, confusion.specificity, confusion.precision])


def _pooled_kappa(calls: Floats, truth: Floats) -> float:
    return float(cohen_kappas(calls, truth)[-1])


def _with_interval(draws: Floats) -> Floats:
    """Each row's value, low and high, from [row, draw] in which the first draw is the cohort itself."""
    low, high = np.nanquantile(draws[:, 1:], INTERVAL_QUANTILES, axis=1)
    return np.column_stack([draws[:, 0], low, high])
