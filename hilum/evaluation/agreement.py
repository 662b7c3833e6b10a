"""Agreement beyond chance, on yes-or-no answers [case, label] in which NaN is no answer.

Each function gives a kappa for each label, then the pooled kappa of De Vries et al. (Field Methods 2008;20:272),
which averages the labels' observed and their expected agreement before it divides.
"""

from collections.abc import Sequence

import numpy as np

from hilum.evaluation.metrics import Floats


def cohen_kappas(one: Floats, other: Floats) -> Floats:
    """
    >>> cohen_kappas(np.array([[1.0], [0], [0], [0]]), np.array([[1.0], [1], [0], [0]])).tolist()
    [0.5, 0.5]
    """
    both = ~np.isnan(one + other)
    first, second = _share(one == 1, both), _share(other == 1, both)
    return _kappas(_share(one == other, both), first * second + (1 - first) * (1 - second))


def fleiss_kappas(readers: Sequence[Floats]) -> Floats:
    """On the cases that every reader answered."""
    yes, count = np.sum(readers, axis=0), len(readers)
    answered = ~np.isnan(yes)
    agreeing_pairs = (yes * (yes - 1) + (count - yes) * (count - yes - 1)) / (count * (count - 1))
    share = _share(yes / count, answered)
    return _kappas(_share(agreeing_pairs, answered), share**2 + (1 - share) ** 2)


def _share(values: np.ndarray, counted: np.ndarray) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(np.where(counted, values, 0).sum(0) / counted.sum(0))


def _kappas(observed: Floats, expected: Floats) -> Floats:
    beyond_chance, possible = (np.append(own, np.nansum(own)) for own in (observed - expected, 1 - expected))
    with np.errstate(invalid="ignore"):
        return np.asarray(beyond_chance / possible)
