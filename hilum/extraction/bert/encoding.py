"""Words to word pieces and batches, the same for training and for labelling."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from hilum.extraction.records import EntityType

# A word's tag is 0 outside any entity; odd tags begin one, and even tags continue it.
TAGS = 1 + 2 * len(EntityType)
MAX_PIECES_A_WORD = 6
_MASK = "xxxx"  # the one that the model was trained with


def begin_tag(type_: EntityType) -> int:
    return 1 + 2 * list(EntityType).index(type_)


class Encoded(NamedTuple):
    pieces: list[int]
    firsts: list[int]  # the position of each word's first piece


def _ready_to_encode(tokenizer: Any) -> Any:
    """A plain install gets tokenizers 1, and transformers, in the `train` extra, still holds it below that."""
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = None
        tokenizer.truncation = None
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class Encoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = _ready_to_encode(tokenizer)
        self._open, self._close = self._tokenizer.encode("").ids
        self.pieces = lru_cache(maxsize=200_000)(self._pieces)

    def _pieces(self, word: str) -> list[int]:
        if word.startswith("__"):  # MIMIC's mask for a word, and a draft's blank
            return self.pieces(_MASK)
        # A word that the tokenizer drops, such as a control character, still needs a place.
        ids: list[int] = list(self._tokenizer.encode(word.lower(), add_special_tokens=False).ids)
        return ids[:MAX_PIECES_A_WORD] or self.pieces("_")

    def encode(self, words: Sequence[str]) -> Encoded:
        split = list(map(self.pieces, words))
        return Encoded([self._open, *chain(*split), self._close], list(accumulate(map(len, split), initial=1))[:-1])


def padded(rows: Sequence[Sequence[int]], fill: int = 0) -> NDArray[np.int64]:
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    array = np.full((len(rows), lengths.max()), fill, dtype=np.int64)
    array[np.arange(array.shape[1]) < lengths[:, None]] = list(chain(*rows))
    return array


def batches_of_one_length(lengths: Sequence[int], *, pieces: int) -> Iterator[list[int]]:
    """Positions, grouped so that no batch needs padding, which keeps each result independent of its neighbours."""
    by_length: dict[int, list[int]] = {}
    for position, length in enumerate(lengths):
        by_length.setdefault(length, []).append(position)
    for length, positions in by_length.items():
        size = max(1, pieces // length)
        yield from (positions[first : first + size] for first in range(0, len(positions), size))
