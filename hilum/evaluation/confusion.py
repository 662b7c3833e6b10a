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
    def kappa(self) -> NDArray[np.float64]:
        """Cohen's kappa, in its closed form for two classes."""
        tp, fp, fn, tn = self
        return ratio(2 * (tp * tn - fp * fn), (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn))
