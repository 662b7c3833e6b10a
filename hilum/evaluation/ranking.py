"""Areas under the ROC and the precision-recall curve, for many resamples of the patients at once."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hilum.evaluation.confusion import ratio
from hilum.evaluation.metrics import RESAMPLES, Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_RESAMPLES_AT_ONCE = 100


class Rates(NamedTuple):
    """Points on the two curves."""

    false_positive_rate: Floats
    sensitivity: Floats
    precision: Floats


def patient_weights(patient_count: int, seed: int) -> Iterator[Floats]:
    """Batches of how often each patient counts [patient, draw]: first once each, and then in each resample."""
    yield np.ones((patient_count, 1))
    rng = np.random.default_rng(seed)
    for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE):
        resamples = rng.integers(patient_count, size=(_RESAMPLES_AT_ONCE, patient_count))
        counts = [np.bincount(patients, minlength=patient_count) for patients in resamples]
        yield np.column_stack(counts).astype(np.float64)


def sum_by_patient(
    groups: NDArray[np.int64], values: np.ndarray, patients: NDArray[np.int64], *, group_count: int
) -> "csr_array":
    """From each row's group, value and patient, the sums of the values [group, patient]."""
    from scipy.sparse import csr_array

    shape = (group_count, patients.max() + 1)
    return csr_array((values.astype(np.float64), (groups, patients)), shape)


class Ranking:
    """One label's rows in steps of falling score. Negatives with no positive between them share a step."""

    def __init__(self, scores: Floats, truth: Floats, patients: NDArray[np.int64]) -> None:
        # Each score that a positive has is an odd step. The even steps hold what lies above, between and below them.
        negated = -scores  # so that the highest sorts first
        positive_scores = np.unique(negated[truth == 1])
        steps = np.searchsorted(positive_scores, negated, "left") + np.searchsorted(positive_scores, negated, "right")
        step_count = 2 * len(positive_scores) + 1
        self._positives = sum_by_patient(steps, truth == 1, patients, group_count=step_count)
        self._negatives = sum_by_patient(steps, truth == 0, patients, group_count=step_count)

    def areas(self, weights: Floats) -> tuple[Floats, Floats]:
        """For each draw of weights [patient, draw], the AUC and the average precision.

        Both are NaN without positives, and so is the AUC without negatives.
        """
        positives = self._positives @ weights  # [step, draw]
        negatives = self._negatives @ weights
        true_positives = positives.cumsum(axis=0)
        false_positives = negatives.cumsum(axis=0)
        all_positives = true_positives[-1]
        all_negatives = false_positives[-1]

        # A negative is outranked by the positives of the earlier steps, and by half of those that tie with it.
        ordered_pairs = (negatives * (true_positives - positives / 2)).sum(axis=0)
        auc = ratio(ordered_pairs, all_positives * all_negatives)
        calls = (true_positives + false_positives).clip(min=1)
        summed_precision = (positives * true_positives / calls).sum(axis=0)
        return auc, ratio(summed_precision, all_positives)

    def curves(self) -> Rates:
        """The rates before the first step, and after each."""
        true_positives = np.append(0, self._positives.sum(axis=1).cumsum())
        false_positives = np.append(0, self._negatives.sum(axis=1).cumsum())
        return Rates(
            false_positive_rate=ratio(false_positives, false_positives[-1]),
            sensitivity=ratio(true_positives, true_positives[-1]),
            precision=ratio(true_positives, true_positives + false_positives),
        )


def areas(scores: Floats, truth: Floats) -> Floats:
    """Each label's AUC, from tables [row, label] in which a truth of NaN is masked.

    >>> areas(np.array([[0.9], [0.6], [0.4], [0.1]]), np.array([[1.0], [0], [1], [0]])).tolist()
    [0.75]
    """
    # Nothing is resampled, so all the rows can be one patient's, who counts once.
    patients = np.zeros(len(scores), np.int64)
    weights = np.ones((1, 1))
    aucs = []
    for label_scores, label_truth in zip(scores.T, truth.T, strict=True):
        auc, _ = Ranking(label_scores, label_truth, patients).areas(weights)
        aucs.append(auc.item())
    return np.array(aucs)
