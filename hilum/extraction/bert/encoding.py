"""Words to word pieces and batches, the same for training and for labelling."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

STAND_IN_WORD = "_"  # for a word or a phrase that would otherwise have no piece
_MAX_PIECES_PER_WORD = 6
_MASK = "xxxx"  # the one that the model was trained with


class Encoded(NamedTuple):
    pieces: list[int]
    firsts: list[int]  # the position of each word's first piece


class Encoder:
    """Gives a sentence's words as the network's inputs, and remembers the pieces of each word."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = _ready_to_encode(tokenizer)
        self._opening_piece, self._closing_piece = self._tokenizer.encode("").ids
        self._pieces_of = lru_cache(maxsize=200_000)(self._split_word)

    def encode(self, words: Sequence[str]) -> Encoded:
        pieces_by_word = list(map(self._pieces_of, words))
        pieces = [self._opening_piece, *chain.from_iterable(pieces_by_word), self._closing_piece]
        firsts = list(accumulate(map(len, pieces_by_word), initial=1))  # the opening piece is at 0
        firsts.pop()  # the closing piece starts no word
        return Encoded(pieces, firsts)

    def _split_word(self, word: str) -> list[int]:
        if word.startswith("__"):  # MIMIC's mask for a word, and a draft's blank
            return self._pieces_of(_MASK)
        pieces: list[int] = list(self._tokenizer.encode(word.lower(), add_special_tokens=False).ids)
        if not pieces:  # a word that the tokenizer drops, such as a control character, still needs a place
            return self._pieces_of(STAND_IN_WORD)
        return pieces[:_MAX_PIECES_PER_WORD]


def _ready_to_encode(tokenizer: Any) -> Any:
    """A plain install gets tokenizers 1, and transformers, in the `train` extra, still holds it below that."""
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = None
        tokenizer.truncation = None
        return tokenizer.compile()
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def padded(rows: Sequence[Sequence[int]], fill: int = 0) -> NDArray[np.int64]:
    """The rows as one array, each filled up to the length of the longest.

    >>> padded([[1, 2], [3]]).tolist()
    [[1, 2], [3, 0]]
    """
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    array = np.full((len(rows), lengths.max()), fill, dtype=np.int64)
    has_value = np.arange(array.shape[1]) < lengths[:, None]
    array[has_value] = list(chain.from_iterable(rows))
    return array
