"""From probabilities to calls. Tables are [image, label], and a truth of NaN is masked. Nothing here needs torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hilum.evaluation.metrics import Floats
from hilum.evaluation.ranking import areas

PROBABILITY_DECIMALS = 6
_CHANCE_OF_ANY_FALSE_LABEL = 0.025
# "No Finding" stands beside about half of all devices, and beside a pathology only after a reviewer's correction.
_MOST_SHARED_WITH_NORMAL = 0.1


@dataclass(frozen=True, slots=True, kw_only=True)
class Caller:
    labels: list[str]
    thresholds: list[float]  # above 1 for a label that was not learnt
    ruled_out_by: Mapping[str, list[str]]  # for a label that says "normal", the findings beside which it is not called

    @property
    def unlearnt(self) -> list[str]:
        return [label for label, threshold in zip(self.labels, self.thresholds, strict=True) if threshold > 1]

    def calls(self, probabilities: pd.DataFrame) -> pd.DataFrame:
        """They are made on the probabilities as those are written, after rounding."""
        calls = _rounded(probabilities) >= self.thresholds
        for normal, findings in self.ruled_out_by.items():
            calls[normal] &= ~calls[findings].any(axis="columns")
        return calls

    def predictions(self, rows: pd.DataFrame, probabilities: pd.DataFrame) -> pd.DataFrame:
        """The table that is written: the ids, the probabilities and the calls."""
        ids = rows[["report_id", "image"]].reset_index(drop=True)
        calls = self.calls(probabilities).astype(int).add_suffix("_call")
        return pd.concat([ids, _rounded(probabilities), calls], axis="columns")


def beats_chance(probabilities: Floats, truth: Floats, patients: pd.Series) -> NDArray[np.bool_]:
    """For each label, whether its AUC is above the range of a guess's, by the Mann-Whitney test and Bonferroni's rule.

    Patients are counted, and not images, since one patient's images are alike.
    """
    positives = _count_patients(truth == 1, patients)
    negatives = _count_patients(truth == 0, patients)
    pairs = (positives * negatives).clip(min=1)
    deviation_of_a_guess = np.sqrt((positives + negatives + 1) / (12 * pairs))
    deviations = NormalDist().inv_cdf(1 - _CHANCE_OF_ANY_FALSE_LABEL / truth.shape[1])
    return np.asarray(areas(probabilities, truth) > 0.5 + deviations * deviation_of_a_guess)


def findings_that_rule_out(normal_labels: Sequence[str], cells: pd.DataFrame) -> dict[str, list[str]]:
    """For each label that says "normal", those that the reports seldom or never have beside it."""
    is_positive = cells == 1
    findings = is_positive.drop(columns=list(normal_labels))
    ruled_out_by = {}
    for normal in normal_labels:
        beside_normal = findings[is_positive[normal]].sum()
        is_exclusive = beside_normal <= _MOST_SHARED_WITH_NORMAL * findings.sum()
        ruled_out_by[normal] = list(findings.columns[is_exclusive])
    return ruled_out_by


def _count_patients(has_value: NDArray[np.bool_], patients: pd.Series) -> Floats:
    return pd.DataFrame(has_value).groupby(patients.to_numpy()).any().sum().to_numpy(np.float64)


def _rounded(probabilities: pd.DataFrame) -> pd.DataFrame:
    return probabilities.astype(float).round(PROBABILITY_DECIMALS)
