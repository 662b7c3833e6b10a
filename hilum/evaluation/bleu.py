"""Captions against reports: BLEU as sacrebleu computes it, in lower case, and ROUGE-L."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd
from rapidfuzz.distance import LCSseq
from sacrebleu.metrics.bleu import BLEU, BLEUScore
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from scipy import sparse

from hilum.evaluation.metrics import Floats

ORDERS = (1, 2, 3, 4)
_FULL_SCORE = 100  # sacrebleu's scale; ours ends at 1
_TOKENIZER = Tokenizer13a()  # type: ignore[no-untyped-call]


def words_of(text: str) -> list[str]:
    """The tokens that BLEU counts: words and punctuation marks, in lower case."""
    return list(_TOKENIZER(text.lower().rstrip()).split())


def text_scores(captions: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """Corpus BLEU-1 to 4, and the means over reports of Zhang et al.'s BLEU and of ROUGE-L's F1."""
    corpus = BLEU(lowercase=True, force=True).corpus_score(captions, [references])
    pairs = list(zip(captions, references, strict=True))
    paper_bleus = [paper_bleu(caption, reference) for caption, reference in pairs]
    rouges = [_rouge_l(caption, reference) for caption, reference in pairs]

    scores = {"paper_bleu": float(np.mean(paper_bleus))}
    for order in ORDERS:
        scores[f"bleu_{order}"] = _bleu_up_to(order, corpus, smoothing="exp", effective_order=False) / _FULL_SCORE
    scores["rouge_l"] = float(np.mean(rouges))
    return scores


def paper_bleu(caption: str, reference: str) -> float:
    """Zhang et al. "summed and averaged the uni-gram and n-gram" scores: here the mean of one pair's BLEU-1 to 4."""
    sentence = BLEU(lowercase=True, effective_order=True).sentence_score(caption, [reference])
    scores = [_bleu_up_to(order, sentence, smoothing="none", effective_order=True) for order in ORDERS]
    return sum(scores) / _FULL_SCORE / len(ORDERS)


def _bleu_up_to(order: int, counted: BLEUScore, *, smoothing: str, effective_order: bool) -> float:
    """BLEU of a lower order, on sacrebleu's scale, from the n-grams that it counted for BLEU-4."""
    result = BLEU.compute_bleu(
        correct=counted.counts[:order],
        total=counted.totals[:order],
        sys_len=counted.sys_len,
        ref_len=counted.ref_len,
        smooth_method=smoothing,
        effective_order=effective_order,
        max_ngram_order=order,
    )
    return result.score


def _rouge_l(caption: str, reference: str) -> float:
    caption_words = _words_without_punctuation(caption)
    reference_words = _words_without_punctuation(reference)
    common_length = LCSseq.similarity(caption_words, reference_words)
    return 2 * common_length / max(1, len(caption_words) + len(reference_words))


def _words_without_punctuation(text: str) -> list[str]:
    return [word for word in words_of(text) if word[0].isalnum()]


class NGrams:
    """sacrebleu's sentence BLEU for millions of pairs, as products of sparse matrices.

    Each repeat of an n-gram within a text is a column of its own, so a product counts the clipped matches.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        words_by_text = [words_of(text) for text in texts]
        self._lengths = np.array([len(words) for words in words_by_text])

        # All the texts stand end to end, and an n-gram is numbered at the position of its first word.
        all_words = np.array(list(chain.from_iterable(words_by_text)), object)
        word_count = len(all_words)
        text_of_word = np.repeat(np.arange(len(texts)), self._lengths)
        word_ids = _numbered(all_words)
        ngram_ids = word_ids

        self._matrices = []
        for order in ORDERS:
            if order > 1:
                last_word_ids = word_ids[order - 1 :]
                ngram_ids = _numbered(_pair_keys(ngram_ids[:-1], last_word_ids, word_count))
            text_of_first_word = text_of_word[: len(ngram_ids)]
            text_of_last_word = text_of_word[order - 1 :]
            is_in_one_text = text_of_first_word == text_of_last_word
            rows = text_of_first_word[is_in_one_text]
            self._matrices.append(_occurrences(rows, ngram_ids[is_in_one_text], len(texts), word_count))

    def bleu(self, candidates: np.ndarray, references: np.ndarray) -> Floats:
        """Scores [candidate, reference] from 0 to 1. Both arguments are positions among the texts."""
        lengths = self._lengths[candidates, None]
        shape = (len(candidates), len(references))
        log_precisions = np.zeros(shape)
        unmatched_orders = np.zeros(shape)
        all_matches = np.zeros(shape)
        for order, matrix in zip(ORDERS, self._matrices, strict=True):
            matches = (matrix[candidates] @ matrix[references].T).toarray().astype(np.float64)
            all_matches += matches
            # sacrebleu's "exp" smoothing: the k-th order with no match counts as 1 / 2**k of a match.
            unmatched_orders += matches == 0
            smoothed_matches = np.where(matches > 0, matches, 0.5**unmatched_orders)
            ngram_count = lengths - order + 1
            is_long_enough = ngram_count > 0
            log_precisions += is_long_enough * np.log(smoothed_matches / ngram_count.clip(min=1))

        effective_orders = lengths.clip(1, len(ORDERS))
        log_brevity_penalty = (1 - self._lengths[references] / lengths.clip(min=1)).clip(max=0)
        scores = np.exp(log_brevity_penalty + log_precisions / effective_orders)
        return np.where(all_matches > 0, scores, 0.0)


def _occurrences(rows: np.ndarray, ngram_ids: np.ndarray, text_count: int, word_count: int) -> sparse.csr_array:
    """A matrix [text, column] of ones, with a column for each n-gram's first occurrence, its second, and so on."""
    earlier_in_text = pd.Series(ngram_ids).groupby(_pair_keys(rows, ngram_ids, word_count)).cumcount().to_numpy()
    columns = _numbered(_pair_keys(earlier_in_text, ngram_ids, word_count))
    shape = (text_count, columns.max(initial=0) + 1)
    ones = np.ones(len(rows), np.float32)
    return sparse.csr_array((ones, (rows, columns)), shape)


def _pair_keys(first: np.ndarray, second: np.ndarray, bound: int) -> np.ndarray:
    """One integer for each pair of integers, of which the second is below `bound`."""
    return np.asarray(first * bound + second)


def _numbered(values: np.ndarray) -> np.ndarray:
    """Number the distinct values from 0."""
    codes, _ = pd.factorize(values)
    return codes
