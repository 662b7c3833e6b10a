"""The threshold from which a probability is a call. Tables are [image, label], and a truth of NaN is masked."""

import numpy as np

from hilum.evaluation.metrics import Floats

NEVER = 1.000001  # for a label with no positives to go by
_MOST_ROUNDS = 10


def best_thresholds(probabilities: Floats, truth: Floats, *, by_image: bool) -> list[float]:
    """Those of each label's highest F1 (Zhang et al.), or of the highest mean F1 of the images (Wu et al.)."""
    known, positive = ~np.isnan(truth), truth == 1
    thresholds = np.full(truth.shape[1], NEVER)
    for label in np.flatnonzero(positive.any(0)):
        cuts, (hits, calls) = _totals(probabilities[:, label], positive[:, label], known[:, label])
        thresholds[label] = cuts[(hits / (calls + hits[-1])).argmax()]
    for _ in range(_MOST_ROUNDS if by_image else 0):
        before = thresholds.copy()
        _improve(thresholds, probabilities, positive, known)
        if (thresholds == before).all():
            break
    return [float(own) for own in thresholds]


def _improve(thresholds: Floats, probabilities: Floats, positive: np.ndarray, known: np.ndarray) -> None:
    """Move each threshold in turn to the best place, given the others."""
    called = (probabilities >= thresholds) & known
    hits, sizes = (called & positive).sum(1), called.sum(1) + positive.sum(1)
    for label in np.flatnonzero(positive.any(0)):
        own, is_true = probabilities[:, label], positive[:, label]
        hits, sizes = hits - (called[:, label] & is_true), sizes - called[:, label]
        gain = (_f1(hits + is_true, sizes + 1) - _f1(hits, sizes)) * known[:, label]
        cuts, (gains,) = _totals(own, gain)
        thresholds[label] = cuts[gains.argmax()]
        called[:, label] = (own >= thresholds[label]) & known[:, label]
        hits, sizes = hits + (called[:, label] & is_true), sizes + called[:, label]


def _f1(hits: np.ndarray, sizes: np.ndarray) -> Floats:
    """An image with nothing to find, and no call, is read perfectly."""
    return np.where(sizes > 0, 2 * hits / sizes.clip(1), 1.0)


def _totals(scores: Floats, *amounts: np.ndarray) -> tuple[Floats, list[Floats]]:
    """Each possible cut, from the highest down and midway between scores, and the sums of the amounts above it."""
    lowered, ranks = np.unique(-scores, return_inverse=True)
    cuts = np.concatenate([[NEVER], -(lowered[:-1] + lowered[1:]) / 2, [0.0]])
    return cuts, [np.append(0, np.bincount(ranks, own).cumsum()) for own in amounts]
