"""Agreement beyond chance, on yes-or-no answers [case, label] in which NaN is no answer.

Each function gives a kappa for each label, and then the pooled kappa.
"""

from collections.abc import Sequence

import numpy as np

from hilum.evaluation.confusion import UNSCORED, Confusion, kappas_of, ratio
from hilum.evaluation.metrics import Floats, outcomes_of


def cohen_kappas(first: Floats, second: Floats) -> Floats:
    """The agreement of two readers, on the cases that both answered.

    >>> cohen_kappas(np.array([[1.0], [0], [0], [0]]), np.array([[1.0], [1], [0], [0]])).tolist()
    [0.5, 0.5]
    """
    outcomes = outcomes_of(first, second, "negative")
    outcomes[np.isnan(first + second)] = UNSCORED
    return Confusion.by_label(outcomes).kappas


def fleiss_kappas(readers: Sequence[Floats]) -> Floats:
    """The agreement of any number of readers, on the cases that every reader answered."""
    reader_count = len(readers)
    yes_votes = np.sum(readers, axis=0)
    no_votes = reader_count - yes_votes
    answered = ~np.isnan(yes_votes)

    agreeing_pairs = yes_votes * (yes_votes - 1) + no_votes * (no_votes - 1)
    all_pairs = reader_count * (reader_count - 1)
    observed = _mean_by_label(agreeing_pairs / all_pairs, answered)
    yes_rate = _mean_by_label(yes_votes / reader_count, answered)
    expected = yes_rate**2 + (1 - yes_rate) ** 2
    return kappas_of(observed, expected)


def _mean_by_label(values: np.ndarray, answered: np.ndarray) -> Floats:
    totals = np.where(answered, values, 0).sum(axis=0)
    return ratio(totals, answered.sum(axis=0))
