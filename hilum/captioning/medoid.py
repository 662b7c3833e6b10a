"""The text with the highest mean BLEU to the others of its group."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from hilum.evaluation.bleu import NGrams

ALL_PAIRS_UP_TO = 1_500  # different texts
_SAMPLE_SIZE = 200
_SHORTLIST_SIZE = 150
_PAIRS_AT_ONCE = 2_000_000
_DECIMALS = 9  # so that rounding errors do not break a tie


def medoid(texts: Sequence[str]) -> str:
    """Of equals, the first. In a large group, only a shortlist is compared with all the others."""
    copies = Counter(texts)
    distinct_texts = list(copies)
    if len(distinct_texts) == 1:
        return distinct_texts[0]
    weights = np.array(list(copies.values()))
    ngrams = NGrams(distinct_texts)
    all_texts = np.arange(len(distinct_texts))
    candidates = _shortlist(ngrams, all_texts, weights) if len(all_texts) > ALL_PAIRS_UP_TO else all_texts
    # A text scores 1 against itself, which adds the same to each and so changes no order.
    totals = _total_bleu(ngrams, candidates, all_texts, weights)
    best = candidates[totals.round(_DECIMALS).argmax()]
    return distinct_texts[int(best)]


def _shortlist(ngrams: NGrams, all_texts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The texts that do best against a random sample, in their first order."""
    sample = np.random.default_rng(0).choice(all_texts, _SAMPLE_SIZE, p=weights / weights.sum())
    totals = _total_bleu(ngrams, all_texts, sample, np.ones(_SAMPLE_SIZE))
    best_first = np.argsort(-totals, kind="stable")
    return np.sort(best_first[:_SHORTLIST_SIZE])


def _total_bleu(ngrams: NGrams, candidates: np.ndarray, references: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each candidate, the weighted sum of its BLEU against the references."""
    part_count = 1 + len(candidates) * len(references) // _PAIRS_AT_ONCE
    parts = np.array_split(candidates, part_count)
    return np.concatenate([ngrams.bleu(part, references) @ weights for part in parts])
