"""Captions against reports: BLEU as sacrebleu computes it, in lower case, and ROUGE-L."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd
from rapidfuzz.distance import LCSseq
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from scipy import sparse

from hilum.evaluation.metrics import Floats

ORDERS = (1, 2, 3, 4)
_TOKENIZER = Tokenizer13a()  # type: ignore[no-untyped-call]


def words_of(text: str) -> list[str]:
    return list(_TOKENIZER(text.lower().rstrip()).split())


def text_scores(captions: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """Corpus BLEU-1 to 4, and the means over reports of the first paper's BLEU and of ROUGE-L's F1."""
    corpus = BLEU(lowercase=True, force=True).corpus_score(captions, [references])
    scores = {
        f"bleu_{n}": BLEU.compute_bleu(
            corpus.counts[:n], corpus.totals[:n], corpus.sys_len, corpus.ref_len, "exp", max_ngram_order=n
        ).score
        / 100
        for n in ORDERS
    }
    pairs = list(zip(captions, references, strict=True))
    return {
        "paper_bleu": float(np.mean([paper_bleu(*own) for own in pairs])),
        **scores,
        "rouge_l": float(np.mean([_rouge_l(*own) for own in pairs])),
    }


def paper_bleu(caption: str, reference: str) -> float:
    """Zhang et al. "summed and averaged the uni-gram and n-gram" scores: here the mean of one pair's BLEU-1 to 4."""
    own = BLEU(lowercase=True, effective_order=True).sentence_score(caption, [reference])
    lengths = (own.sys_len, own.ref_len)
    each = (
        BLEU.compute_bleu(own.counts[:n], own.totals[:n], *lengths, effective_order=True, max_ngram_order=n)
        for n in ORDERS
    )
    return sum(one.score for one in each) / 100 / len(ORDERS)


def _rouge_l(caption: str, reference: str) -> float:
    ours, theirs = ([word for word in words_of(own) if word[0].isalnum()] for own in (caption, reference))
    return 2 * LCSseq.similarity(ours, theirs) / max(1, len(ours) + len(theirs))


class NGrams:
    """sacrebleu's sentence BLEU for millions of pairs, as products of sparse matrices.

    Each repeat of an n-gram within a text is a column of its own, so a product counts the clipped matches.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        words = list(map(words_of, texts))
        self._lengths = np.array(list(map(len, words)))
        owners = np.repeat(np.arange(len(texts)), self._lengths)
        ids = grams = pd.factorize(np.array(list(chain(*words)), object))[0]
        self._matrices = []
        for n in ORDERS:
            if n > 1:
                grams = pd.factorize(grams[:-1] * len(ids) + ids[n - 1 :])[0]
            is_whole = owners[: len(grams)] == owners[n - 1 :]
            rows, own = owners[: len(grams)][is_whole], grams[is_whole]
            repeat = pd.Series(own).groupby(rows * len(ids) + own).cumcount().to_numpy()
            columns = pd.factorize(repeat * len(ids) + own)[0]
            shape = (len(texts), columns.max(initial=0) + 1)
            self._matrices.append(sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape))

    def bleu(self, candidates: np.ndarray, references: np.ndarray) -> Floats:
        """[candidate, reference], from 0 to 1."""
        lengths = self._lengths[candidates, None]
        logs, halvings, matches_any = np.zeros((3, len(candidates), len(references)))
        for n, matrix in zip(ORDERS, self._matrices, strict=True):
            matches, total = (matrix[candidates] @ matrix[references].T).toarray().astype(np.float64), lengths - n + 1
            halvings += matches == 0
            matches_any += matches
            logs += (total > 0) * np.log(np.where(matches > 0, matches, 0.5**halvings) / total.clip(1))
        brevity = (1 - self._lengths[references] / lengths.clip(1)).clip(max=0)
        return np.asarray((matches_any > 0) * np.exp(brevity + logs / lengths.clip(1, len(ORDERS))))
