"""Run one of a model's networks with ONNX Runtime, on a GPU if it has one."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from hilum.errors import InputError
from hilum.extraction.encoding import Encoded, batches_of_one_length, padded

Scores = NDArray[np.float32]
HEADS = ["tags", "certainties", "relations"]
_PIECES_A_BATCH = 1024


class Runtime:
    def __init__(self, path: Path, threads: int = 0) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # By name, since the default list has a provider that calls a cloud service.
        local = ("CUDAExecutionProvider", "CPUExecutionProvider")
        providers = [name for name in local if name in onnxruntime.get_available_providers()]
        try:
            self._session = onnxruntime.InferenceSession(path, options, providers=providers)
        except Exception:  # the library has no error class of its own for this
            raise InputError(f"The model in {path.parent} is damaged. Copy it again.") from None

    def run(self, texts: Sequence[Encoded], outputs: list[str]) -> Iterator[tuple[list[int], list[Scores]]]:
        """Batch by batch, the positions of the texts that have any words, and the network's outputs for them."""
        for batch in batches_of_one_length([len(text.pieces) for text in texts], pieces=_PIECES_A_BATCH):
            pieces, firsts = zip(*(texts[position] for position in batch), strict=True)
            if firsts[0]:
                yield batch, self._session.run(outputs, {"pieces": np.array(pieces), "firsts": padded(firsts)})
