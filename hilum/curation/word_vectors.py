"""Vectors for a corpus's words and stock phrases.

They are an SVD of shifted positive PMI, the matrix that word2vec factorises (Levy and Goldberg, 2014).
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

_DIMENSIONS = 64
_WINDOW = 3  # words on each side
_FEWEST_USES = 2
_FEWEST_USES_OF_PAIR = 4
_PAIR_LIFT = 10  # how many times more often than by chance two words must meet to be a stock phrase
_NEGATIVE_SAMPLES = 1.5  # the shift is its logarithm; a larger one leaves too little of a small corpus
_CONTEXT_SMOOTHING = 0.75  # keeps rare contexts from dominating

Words = Sequence[str]


class WordVectors:
    def __init__(self, sentences: Sequence[Words]) -> None:
        word_uses = Counter(word for words in sentences for word in words)
        contexts = _common(word_uses, _FEWEST_USES)
        self._terms = [*contexts, *_stock_pairs(sentences, word_uses)]
        self._row_of = {term: row for row, term in enumerate(self._terms)}
        association = _shifted_pmi(self._count_contexts(sentences, len(contexts)))
        vectors = _factorise(association)
        self._vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)

    def nearest(self, term: str, count: int) -> list[tuple[str, float]]:
        """The terms that are used most like this one, with their cosines."""
        if term not in self._row_of:
            return []
        cosines = self._vectors @ self._vectors[self._row_of[term]]
        best = np.argsort(-cosines, kind="stable")[: count + 1]
        return [(self._terms[row], float(cosines[row])) for row in best if self._terms[row] != term][:count]

    def _count_contexts(self, sentences: Sequence[Words], context_count: int) -> sparse.csr_array:
        """How often each term has each word near it. Single words come first, so a word's row is its column too."""
        unknown = -1
        word_rows: list[int] = []
        pair_rows: list[int] = []
        gap = [unknown] * (_WINDOW + 1)  # so that no window reaches into another sentence
        for words in sentences:
            word_rows += [self._row_of.get(word, unknown) for word in words] + gap
            pair_rows += [self._row_of.get(" ".join(words[i : i + 2]), unknown) for i in range(len(words) - 1)]
            pair_rows += [unknown] * (len(word_rows) - len(pair_rows))
        neighbours = np.array(word_rows, np.int32)
        shape = (len(self._terms), context_count)
        counts = sparse.csr_array(shape)
        for terms, length in ((neighbours, 1), (np.array(pair_rows, np.int32), 2)):
            for offset in (*range(-_WINDOW, 0), *range(length, length + _WINDOW)):
                near = np.roll(neighbours, -offset)
                known = (terms != unknown) & (near != unknown)
                counts += sparse.coo_array((np.ones(known.sum()), (terms[known], near[known])), shape)
        return counts


def _common(uses: Mapping[str, int], fewest: int) -> list[str]:
    return sorted(term for term, count in uses.items() if count >= fewest)


def _stock_pairs(sentences: Sequence[Words], word_uses: Counter[str]) -> list[str]:
    pair_uses = Counter(" ".join(words[i : i + 2]) for words in sentences for i in range(len(words) - 1))
    total = word_uses.total()
    pairs = []
    for pair in _common(pair_uses, _FEWEST_USES_OF_PAIR):
        first, second = pair.split()
        by_chance = word_uses[first] * word_uses[second] / total
        if pair_uses[pair] > _PAIR_LIFT * by_chance:
            pairs.append(pair)
    return pairs


def _shifted_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    term_totals = counts.sum(axis=1)
    context_weights = counts.sum(axis=0) ** _CONTEXT_SMOOTHING
    cells = counts.tocoo()
    expected = term_totals[cells.row] * context_weights[cells.col] / max(context_weights.sum(), 1)
    pmi = np.log(cells.data / expected / _NEGATIVE_SAMPLES)
    return sparse.csr_array((pmi.clip(0), (cells.row, cells.col)), counts.shape)


def _factorise(association: sparse.csr_array) -> np.ndarray:
    if min(association.shape) <= _DIMENSIONS or not association.count_nonzero():
        return np.asarray(association.toarray())
    start = np.random.default_rng(0).random(min(association.shape))
    left, strengths, _ = svds(association, _DIMENSIONS, v0=start)
    return np.asarray(left * np.sqrt(strengths))
