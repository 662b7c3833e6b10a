"""Run one of a model's networks with ONNX Runtime, on a GPU if it has one."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from hilum.extraction.bert.encoding import Encoded, batches_of_one_length, padded
from hilum.extraction.bert.model_files import unloadable

Scores = NDArray[np.float32]
HEADS = ["tags", "certainties", "relations"]
_PIECES_A_BATCH, _FEWEST_FOR_THREADS, _MOST_THREADS = 1024, 8, 4


class Runtime:
    def __init__(self, path: Path, threads: int = 0, *, one_by_one: bool = False) -> None:
        """The large network scales its inputs call by call, so only `one_by_one` keeps neighbours out of a result."""
        self._one_by_one, self._threads = one_by_one, threads or min(os.cpu_count() or 1, _MOST_THREADS)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # By name, since the default list has a provider that calls a cloud service.
        local = ("CUDAExecutionProvider", "CPUExecutionProvider")
        providers = [name for name in local if name in onnxruntime.get_available_providers()]
        try:
            self._session = onnxruntime.InferenceSession(path, options, providers=providers)
        except Exception as error:  # the library has no error class of its own for this
            raise unloadable(path, error) from error

    def run(self, texts: Sequence[Encoded], outputs: list[str]) -> Iterator[tuple[list[int], list[Scores]]]:
        """Batch by batch, the positions of the texts that have any words, and the network's outputs for them."""
        lengths = [len(text.pieces) for text in texts]
        batches = [own for own in batches_of_one_length(lengths, pieces=_PIECES_A_BATCH) if texts[own[0]].firsts]

        def score(batch: list[int]) -> tuple[list[int], list[Scores]]:
            pieces, firsts = np.array([texts[n].pieces for n in batch]), padded([texts[n].firsts for n in batch])
            calls = [slice(n, n + 1) for n in range(len(batch))] if self._one_by_one else [slice(None)]
            parts = [self._session.run(outputs, {"pieces": pieces[own], "firsts": firsts[own]}) for own in calls]
            return batch, [np.concatenate(own) for own in zip(*parts, strict=True)]

        if self._threads == 1 or len(batches) < _FEWEST_FOR_THREADS:
            yield from map(score, batches)
        else:  # the networks are too small to share a call among threads, but whole calls run beside Python
            with ThreadPoolExecutor(self._threads) as pool:
                yield from pool.map(score, batches)
