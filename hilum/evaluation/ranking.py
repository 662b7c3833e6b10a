"""Areas under the ROC and the precision-recall curve, for many resamples of the patients at once."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hilum.evaluation.metrics import RESAMPLES, Floats

_DRAWS_AT_ONCE = 100


def draws(patients: int, seed: int) -> Iterator[Floats]:
    """How often each patient counts [patient, draw]: first once each, and then in each resample."""
    yield np.ones((patients, 1))
    rng = np.random.default_rng(seed)
    for _ in range(RESAMPLES // _DRAWS_AT_ONCE):
        drawn = rng.integers(patients, size=(_DRAWS_AT_ONCE, patients))
        yield np.column_stack([np.bincount(own, minlength=patients) for own in drawn]).astype(np.float64)


def by_patient(
    groups: NDArray[np.int64], values: np.ndarray, patients: NDArray[np.int64], size: int
) -> sparse.csr_array:
    """The sums of the rows' values [group, patient]."""
    return sparse.csr_array((values.astype(np.float64), (groups, patients)), (size, patients.max() + 1))


class Ranking:
    """One label's rows in steps of falling score. Negatives with no positive between them share a step."""

    def __init__(self, scores: Floats, truth: Floats, patients: NDArray[np.int64]) -> None:
        marks = np.unique(-scores[truth == 1])
        steps = np.searchsorted(marks, -scores, "left") + np.searchsorted(marks, -scores, "right")
        self._positives, self._negatives = (
            by_patient(steps, truth == own, patients, 2 * len(marks) + 1) for own in (1, 0)
        )

    def areas(self, weights: Floats) -> tuple[Floats, Floats]:
        """For each draw, the AUC and the average precision. They are NaN without both positives and negatives."""
        positives, negatives = self._positives @ weights, self._negatives @ weights
        hits, alarms = positives.cumsum(0), negatives.cumsum(0)
        with np.errstate(invalid="ignore"):
            auc = (negatives * (hits - positives / 2)).sum(0) / (hits[-1] * alarms[-1])
            return auc, (positives * hits / (hits + alarms).clip(1)).sum(0) / hits[-1]

    def curves(self) -> tuple[Floats, Floats, Floats]:
        """Step by step: the false positive rate, the sensitivity and the precision."""
        hits, alarms = (np.append(0, own.sum(1).cumsum()) for own in (self._positives, self._negatives))
        with np.errstate(invalid="ignore"):
            return alarms / alarms[-1], hits / hits[-1], hits / (hits + alarms)


def areas(scores: Floats, truth: Floats) -> Floats:
    """Each label's AUC, from tables [row, label] in which a truth of NaN is masked."""
    everyone, once = np.zeros(len(scores), np.int64), np.ones((1, 1))
    return np.array(
        [Ranking(own, true, everyone).areas(once)[0][0] for own, true in zip(scores.T, truth.T, strict=True)]
    )
