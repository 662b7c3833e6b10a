"""Run the parser's four small networks with ONNX Runtime. `reports/training/` defines and trains them."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hilum.batching import batches_of_one_length
from hilum.reports.parsing.line_breaks import WORDS_AFTER, WORDS_BEFORE, OpenBreak
from hilum.reports.parsing.roles import PLACE_BITS
from hilum.reports.parsing.vocabulary import Numbers, Vocabulary, WordRows, words_of

MODEL = Path(__file__).with_name("model")
NETWORK_NAMES = ("words", "breaks", "sentences", "reports")
KNOWN_WORDS = "words.txt"
KINDS = ("chest", "other", "not_reported")
_ROWS_A_CALL = 512

Scores = NDArray[np.float32]


class Networks:
    def __init__(self, folder: Path) -> None:
        from hilum.onnx_sessions import open_session

        self.vocabulary = Vocabulary((folder / KNOWN_WORDS).read_text(encoding="utf-8").split())
        self._sessions = {name: open_session(folder / f"{name}.onnx", may_use_gpu=False) for name in NETWORK_NAMES}

    def wrap_probabilities(self, breaks: Sequence[OpenBreak]) -> list[float]:
        probabilities: list[float] = []
        for first in range(0, len(breaks), _ROWS_A_CALL):
            word_rows = WordRows()
            windows, features = break_inputs(breaks[first : first + _ROWS_A_CALL], word_rows)
            (logits,) = self._run("breaks", self._word_vectors(word_rows)[windows], features)
            probabilities += _softmax(logits)[:, 1].tolist()
        return probabilities

    def classify(self, texts: Sequence[Sequence[str]], places: Sequence[Sequence[int]]) -> list[tuple[Scores, Scores]]:
        """For each report, from its sentences and their places: [sentence, class] and [kind] probabilities."""
        row_of = {text: row for row, text in enumerate(dict.fromkeys(text for report in texts for text in report))}
        vectors = self._sentence_vectors(list(row_of))
        results: dict[int, tuple[Scores, Scores]] = {}
        for group in batches_of_one_length(map(len, texts), lambda _: _ROWS_A_CALL):
            sentence_rows = np.array([[row_of[text] for text in texts[report]] for report in group])
            roles, kinds = self._run(
                "reports", vectors[sentence_rows], place_inputs([places[report] for report in group])
            )
            results.update(zip(group, zip(_softmax(roles), _softmax(kinds), strict=True), strict=True))
        return [results[report] for report in range(len(texts))]

    def _sentence_vectors(self, texts: list[str]) -> Scores:
        words = [words_of(text) for text in texts]
        word_rows = WordRows()
        groups = list(batches_of_one_length(map(len, words), lambda _: _ROWS_A_CALL))
        inputs = [word_rows.of([words[row] for row in group], len(words[group[0]])) for group in groups]
        word_vectors = self._word_vectors(word_rows)
        vectors = np.concatenate([self._run("sentences", word_vectors[rows])[0] for rows in inputs])
        return vectors[np.argsort(np.concatenate(groups))]

    def _word_vectors(self, words: Iterable[str]) -> Scores:
        return self._run("words", self.vocabulary.encode(words))[0]

    def _run(self, name: str, *inputs: Scores | Numbers) -> list[Scores]:
        outputs: list[Scores] = self._sessions[name].run(None, {f"input_{i}": array for i, array in enumerate(inputs)})
        return outputs


@cache
def shipped_networks() -> Networks:
    return Networks(MODEL)


def break_inputs(breaks: Sequence[OpenBreak], word_rows: WordRows) -> tuple[Numbers, Scores]:
    """The rows of the words on both sides of each break, and its features."""
    before = word_rows.of([line_break.before[::-1] for line_break in breaks], WORDS_BEFORE)
    after = word_rows.of([line_break.after for line_break in breaks], WORDS_AFTER)
    return np.hstack([before[:, ::-1], after]), np.array([line_break.features for line_break in breaks], np.float32)


def place_inputs(places: Sequence[Sequence[int]]) -> Scores:
    """[report, sentence, bit]"""
    bits: Numbers = np.array(places, np.int64)[..., None] >> np.arange(PLACE_BITS) & 1
    return bits.astype(np.float32)


def _softmax(logits: Scores) -> Scores:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(weights / weights.sum(-1, keepdims=True))
