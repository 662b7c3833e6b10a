"""The threshold from which a probability is a call. Tables are [image, label], and a truth of NaN is masked."""

import numpy as np

from hilum.evaluation.metrics import Floats

_NEVER = 1.000001  # above every probability; a label with no positives keeps it
_MOST_ROUNDS = 10


def best_thresholds(probabilities: Floats, truth: Floats, *, by_image: bool) -> list[float]:
    """A threshold for each label.

    They give each label its highest F1 (Zhang et al.) or, with `by_image`, the images their highest mean F1
    (Wu et al.).
    """
    known = ~np.isnan(truth)
    positive = truth == 1
    thresholds = np.full(truth.shape[1], _NEVER)
    for label in _labels_with_positives(positive):
        thresholds[label] = _best_for_label(probabilities[:, label], positive[:, label], known[:, label])

    if by_image:
        for _ in range(_MOST_ROUNDS):
            improved = _improved_for_images(thresholds, probabilities, positive, known)
            if (improved == thresholds).all():
                break
            thresholds = improved
    return [float(threshold) for threshold in thresholds]


def _labels_with_positives(positive: np.ndarray) -> np.ndarray:
    return np.flatnonzero(positive.any(axis=0))


def _best_for_label(probabilities: Floats, positive: np.ndarray, known: np.ndarray) -> float:
    candidates = _Candidates(probabilities)
    true_positives = candidates.sum_called(positive)
    calls = candidates.sum_called(known)
    half_f1 = true_positives / (calls + positive.sum())
    return candidates.best(half_f1)


def _improved_for_images(thresholds: Floats, probabilities: Floats, positive: np.ndarray, known: np.ndarray) -> Floats:
    """Move each threshold in turn to where the images' mean F1 is highest, given the other thresholds."""
    thresholds = thresholds.copy()
    called = (probabilities >= thresholds) & known
    true_positives = (called & positive).sum(axis=1)
    calls_and_positives = called.sum(axis=1) + positive.sum(axis=1)

    for label in _labels_with_positives(positive):
        is_positive = positive[:, label]
        is_known = known[:, label]

        # Take this label's calls out of each image's counts, and see what the image would gain from a call.
        true_positives -= called[:, label] & is_positive
        calls_and_positives -= called[:, label]
        f1_if_called = _f1(true_positives + is_positive, calls_and_positives + 1)
        f1_if_not_called = _f1(true_positives, calls_and_positives)
        gain = np.where(is_known, f1_if_called - f1_if_not_called, 0.0)

        candidates = _Candidates(probabilities[:, label])
        thresholds[label] = candidates.best(candidates.sum_called(gain))

        is_called = (probabilities[:, label] >= thresholds[label]) & is_known
        true_positives += is_called & is_positive
        calls_and_positives += is_called
    return thresholds


def _f1(true_positives: np.ndarray, calls_and_positives: np.ndarray) -> Floats:
    """An image with nothing to find, and no call, is read perfectly."""
    return np.where(calls_and_positives > 0, 2 * true_positives / calls_and_positives.clip(min=1), 1.0)


class _Candidates:
    """The thresholds worth trying for one label, from the highest down: never, midway between its scores, always."""

    def __init__(self, probabilities: Floats) -> None:
        negated, self._ranks = np.unique(-probabilities, return_inverse=True)
        descending = -negated
        midpoints = (descending[:-1] + descending[1:]) / 2
        self._thresholds = np.concatenate([[_NEVER], midpoints, [0.0]])

    def sum_called(self, amounts: np.ndarray) -> Floats:
        """For each threshold, the sum of the amounts of the images that it calls."""
        return np.append(0, np.bincount(self._ranks, amounts).cumsum())

    def best(self, merits: Floats) -> float:
        """The threshold with the greatest merit, and the highest of those that tie."""
        return float(self._thresholds[merits.argmax()])
