"""Run one of a model's networks with ONNX Runtime, on a GPU if it has one."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hilum.batching import batches_of_one_length
from hilum.extraction.bert.encoding import Encoded, padded
from hilum.onnx_sessions import open_session
from hilum.parallel import usable_cores

Scores = NDArray[np.float32]
ScoredBatch = tuple[list[int], list[Scores]]  # the positions of its texts, and an array for each output

HEADS = ["tags", "certainties", "relations"]
_PIECES_PER_BATCH = 1024
_MIN_BATCHES_FOR_THREADS = 8
_MAX_THREADS = 4


class Runtime:
    """One loaded network.

    Args:
        threads: How many batches run at a time. 0 chooses by the machine's cores.
        one_by_one: Give each text a call of its own. The large network scales its inputs call by call, so only this
            keeps its neighbours out of a text's result.
    """

    def __init__(self, path: Path, threads: int = 0, *, one_by_one: bool = False) -> None:
        self._one_by_one = one_by_one
        self._threads = threads or min(usable_cores(), _MAX_THREADS)
        self._session = open_session(path, may_use_gpu=True)

    def run(self, texts: Sequence[Encoded], outputs: list[str]) -> Iterator[ScoredBatch]:
        """Batch by batch, the named outputs of the network. Texts with no words are left out."""
        lengths = [len(text.pieces) for text in texts]
        batches = []
        for batch in batches_of_one_length(lengths, lambda length: _PIECES_PER_BATCH // length):
            has_words = bool(texts[batch[0]].firsts)
            if has_words:
                batches.append(batch)
        score = partial(self._score, texts, outputs)
        if self._threads == 1 or len(batches) < _MIN_BATCHES_FOR_THREADS:
            yield from map(score, batches)
        else:  # the networks are too small to share a call among threads, but whole calls run beside Python
            with ThreadPoolExecutor(self._threads) as pool:
                yield from pool.map(score, batches)

    def _score(self, texts: Sequence[Encoded], outputs: list[str], batch: list[int]) -> ScoredBatch:
        pieces = np.array([texts[position].pieces for position in batch])
        firsts = padded([texts[position].firsts for position in batch])
        texts_per_call = 1 if self._one_by_one else len(batch)
        results = []
        for first in range(0, len(batch), texts_per_call):
            rows = slice(first, first + texts_per_call)
            results.append(self._session.run(outputs, {"pieces": pieces[rows], "firsts": firsts[rows]}))
        results_by_output = zip(*results, strict=True)
        return batch, [np.concatenate(arrays) for arrays in results_by_output]
