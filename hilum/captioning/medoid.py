"""The text with the highest mean BLEU to the others of its group."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from hilum.evaluation.bleu import NGrams

ALL_PAIRS_UP_TO = 1_500  # different texts
_PANEL, _SHORTLIST, _PAIRS_AT_ONCE = 200, 150, 2_000_000


def medoid(texts: Sequence[str]) -> str:
    """Of equals, the first. In a large group, only those that do best against a random panel meet all the others."""
    copies = Counter(texts)
    unique, weights = list(copies), np.array(list(copies.values()))
    if len(unique) == 1:
        return unique[0]
    grams, everyone = NGrams(unique), np.arange(len(unique))
    candidates = everyone
    if len(unique) > ALL_PAIRS_UP_TO:
        panel = np.random.default_rng(0).choice(everyone, _PANEL, p=weights / weights.sum())
        candidates = np.sort(np.argsort(-_totals(grams, everyone, panel, np.ones(_PANEL)), kind="stable")[:_SHORTLIST])
    # A text scores 1 against itself, which adds the same to each and so changes no order.
    return unique[int(candidates[_totals(grams, candidates, everyone, weights).round(9).argmax()])]


def _totals(grams: NGrams, candidates: np.ndarray, references: np.ndarray, weights: np.ndarray) -> np.ndarray:
    parts = np.array_split(candidates, 1 + len(candidates) * len(references) // _PAIRS_AT_ONCE)
    return np.concatenate([grams.bleu(part, references) @ weights for part in parts])
