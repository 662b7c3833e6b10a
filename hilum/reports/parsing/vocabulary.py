"""Words to the numbers that the networks take, the same for training and for parsing."""

import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hilum.words import WORD

PIECE_BUCKETS = 2**15
PIECES_A_WORD = 6
MOST_WORDS = 48  # of a sentence; its role shows by then
_LONGEST_WORD = 30
_WORDS_KEPT = 100_000

Numbers = NDArray[np.int64]


def words_of(text: str) -> list[str]:
    return WORD.findall(text.lower())[:MOST_WORDS]


class Vocabulary:
    """A word is its row among the known words, or 0, and hashed pieces, by which a new word is like known ones."""

    def __init__(self, words: Sequence[str]) -> None:
        self.row_of = {word: row for row, word in enumerate(words, 1)}
        self._encoded = lru_cache(maxsize=_WORDS_KEPT)(self._encode)

    def encode(self, words: Iterable[str]) -> Numbers:
        """[word, 1 + PIECES_A_WORD]. The empty word, which pads, is all zeros."""
        return np.array([self._encoded(word) for word in words], np.int64)

    def _encode(self, word: str) -> list[int]:
        if not word:
            return [0] * (1 + PIECES_A_WORD)
        word = word[:_LONGEST_WORD].lower()
        if word[0].isdigit():
            word = "0.0" if "." in word else "0" * min(len(word), 5)
        elif word.startswith(("__", "xxx")):  # masks for a name or a date
            word = "xxxx"
        pieces = (f"<{word}>", f"<{word[:3]}", f"<{word[:5]}", f"{word[-3:]}>", f"{word[-5:]}>", word[2:7] or word)
        hashes = [zlib.crc32(piece.encode(errors="replace")) % (PIECE_BUCKETS - 1) + 1 for piece in pieces]
        return [self.row_of.get(word, 0), *hashes]


class WordRows(dict[str, int]):
    """Numbers the different words of one batch as they come, so that each is encoded once. Row 0 pads."""

    def __init__(self) -> None:
        super().__init__({"": 0})

    def __missing__(self, word: str) -> int:
        self[word] = len(self)
        return self[word]

    def of(self, texts: Sequence[Sequence[str]], width: int) -> Numbers:
        """[text, width]"""
        rows = np.zeros((len(texts), width), np.int64)
        lengths = np.array([len(words) for words in texts])
        rows[np.arange(width) < lengths[:, None]] = [self[word] for words in texts for word in words]
        return rows
