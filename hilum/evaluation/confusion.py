"""The outcome of a scored cell, and the ratios that follow from counting outcomes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The first four are also positions in `Confusion`.
TRUE_POSITIVE = 0
FALSE_POSITIVE = 1
FALSE_NEGATIVE = 2
TRUE_NEGATIVE = 3
UNSCORED = 4
SCORED_OUTCOMES = (TRUE_POSITIVE, FALSE_POSITIVE, FALSE_NEGATIVE, TRUE_NEGATIVE)

Outcomes = NDArray[np.int8]


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> NDArray[np.float64]:
    """Divide, and give NaN without a warning where there is nothing to count."""
    with np.errstate(invalid="ignore"):
        return np.asarray(numerator / denominator)


class Confusion(NamedTuple):
    """Many confusion matrices at once, as four arrays of the same shape."""

    tp: np.ndarray
    fp: np.ndarray
    fn: np.ndarray
    tn: np.ndarray

    @classmethod
    def by_label(cls, outcomes: Outcomes) -> "Confusion":
        """Count each column of the outcomes [report, label]."""
        return cls._make((outcomes == outcome).sum(axis=0) for outcome in SCORED_OUTCOMES)

    @classmethod
    def by_report(cls, outcomes: Outcomes) -> "Confusion":
        """Count each row of the outcomes [report, label]."""
        return cls.by_label(outcomes.T)

    @property
    def positives(self) -> np.ndarray:
        """How many cells are positive in the reference."""
        return np.asarray(self.tp + self.fn)

    @property
    def accuracy(self) -> NDArray[np.float64]:
        return ratio(self.tp + self.tn, self.tp + self.fp + self.fn + self.tn)

    @property
    def sensitivity(self) -> NDArray[np.float64]:
        """Also called recall."""
        return ratio(self.tp, self.positives)

    @property
    def specificity(self) -> NDArray[np.float64]:
        return ratio(self.tn, self.tn + self.fp)

    @property
    def false_positive_rate(self) -> NDArray[np.float64]:
        return ratio(self.fp, self.fp + self.tn)

    @property
    def precision(self) -> NDArray[np.float64]:
        """Also called the positive predictive value, or PPV."""
        return ratio(self.tp, self.tp + self.fp)

    @property
    def f1(self) -> NDArray[np.float64]:
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def kappas(self) -> NDArray[np.float64]:
        """Cohen's kappa for each label, which is the last axis, and then the pooled kappa."""
        tp, fp, fn, tn = self
        total = tp + fp + fn + tn
        called_rate = ratio(tp + fp, total)
        true_rate = ratio(tp + fn, total)
        expected = called_rate * true_rate + (1 - called_rate) * (1 - true_rate)
        return kappas_of(self.accuracy, expected)


def kappas_of(observed: np.ndarray, expected: np.ndarray) -> NDArray[np.float64]:
    """From the agreements [..., label], each label's kappa and then the pooled kappa.

    That is De Vries et al.'s (Field Methods 2008;20:272), which averages the labels' observed and their expected
    agreement before it divides. The kappa of the summed tables would reward knowing which labels are common.
    """
    return ratio(_with_total(observed - expected), _with_total(1 - expected))


def _with_total(by_label: np.ndarray) -> np.ndarray:
    total = np.nansum(by_label, axis=-1, keepdims=True)
    return np.concatenate([by_label, total], axis=-1)
