"""Find the concept whose synonyms an unknown phrase is most like. `hilum.findings.training` learns the vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hilum.ontology.words import spelling
from hilum.words import WORD

WEIGHTS = Path(__file__).with_name("vectors.npz")
UNKNOWN = 0  # the row of any word or n-gram that has none of its own

_NGRAM_LENGTHS = (3, 4, 5)
_MEANING_SCALE = 127  # of the 8-bit word vectors
_CACHED_PHRASES = 20_000

Vector = NDArray[np.float32]


class Wording(NamedTuple):
    """A phrase in its sentence."""

    feature: str
    context: tuple[str, ...] = ()  # its sites and adjectives
    sentence: str = ""


class Nearest(NamedTuple):
    target: str  # a concept's kind and id, as in "feature:nodule"
    similarity: float  # a cosine


def ngrams_of(phrase: str) -> list[str]:
    """
    >>> ngrams_of("PE")
    ['^ p', ' pe', 'pe ', 'e $', '^ pe', ' pe ', 'pe $', '^ pe ', ' pe $']
    """
    text = " ".join(["^", *spelling(phrase), "$"])
    return [text[start : start + length] for length in _NGRAM_LENGTHS for start in range(len(text) - length + 1)]


def words_of(text: str) -> list[str]:
    return [word for word in WORD.findall(text.lower()) if word.isalpha()]


class Meanings:
    """What a pretrained encoder makes of each word. Training does not change these."""

    def __init__(self, words: Sequence[str], vectors: NDArray[np.int8]) -> None:
        """`vectors` is [1 + word, width], with zeros first."""
        self.words = words
        self.vectors = vectors
        self._rows = rows_of(words)

    def of_phrase(self, feature: str) -> Vector:
        """[2 * width]: all of its words, and the last, which usually names the kind of thing."""
        words = words_of(feature)
        return np.concatenate([self._mean(words), self._mean(words[-1:])])

    def of_setting(self, wording: Wording) -> Vector:
        """[2 * width]: the phrase's sites and adjectives, and the rest of its sentence."""
        own_words = words_of(wording.feature)
        other_words = [word for word in words_of(wording.sentence) if word not in own_words]
        return np.concatenate([self._mean(words_of(" ".join(wording.context))), self._mean(other_words)])

    def _mean(self, words: list[str]) -> Vector:
        rows = [self._rows.get(word, UNKNOWN) for word in words] or [UNKNOWN]
        return np.asarray(self.vectors[rows].sum(0, dtype=np.float32) / (len(rows) * _MEANING_SCALE))


@dataclass(frozen=True, slots=True, kw_only=True)
class Weights:
    meanings: Meanings
    ngrams: Sequence[str]
    ngram_vectors: NDArray[np.int8]  # [1 + n-gram, size]
    ngram_scale: float
    from_phrase: Vector  # [2 * width, size]
    from_setting: Vector  # [2 * width, size]
    targets: Sequence[str]
    prototypes: Vector  # [target, size], each of length 1
    terms: Sequence[str]  # for each target, those that it had in training, between tabs
    threshold: float  # the least similarity that makes a link

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            words=_packed(self.meanings.words),
            meanings=self.meanings.vectors,
            ngrams=_packed(self.ngrams),
            ngram_vectors=self.ngram_vectors,
            ngram_scale=self.ngram_scale,
            from_phrase=self.from_phrase,
            from_setting=self.from_setting,
            targets=_packed(self.targets),
            prototypes=self.prototypes,
            terms=_packed(self.terms),
            threshold=self.threshold,
        )

    @classmethod
    def load(cls, path: Path) -> "Weights":
        with np.load(path) as arrays:
            return cls(
                meanings=Meanings(_unpacked(arrays["words"]), arrays["meanings"]),
                ngrams=_unpacked(arrays["ngrams"]),
                ngram_vectors=arrays["ngram_vectors"],
                ngram_scale=float(arrays["ngram_scale"]),
                from_phrase=arrays["from_phrase"],
                from_setting=arrays["from_setting"],
                targets=_unpacked(arrays["targets"]),
                prototypes=arrays["prototypes"],
                terms=_unpacked(arrays["terms"]),
                threshold=float(arrays["threshold"]),
            )


class PhraseVectors:
    """Compares phrases with fixed prototypes, so no decision or term of a workspace moves a result."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._ngram_rows = rows_of(weights.ngrams)
        self._of_phrase = lru_cache(maxsize=_CACHED_PHRASES)(self._embed_phrase)
        self.threshold = weights.threshold
        self.targets = weights.targets
        self.meanings = weights.meanings

    def nearest(self, wording: Wording) -> Nearest:
        """However far it is."""
        similarities = self.similarities(wording)
        best = int(similarities.argmax())
        # Rounded, since processors differ in the last bits.
        return Nearest(self.targets[best], round(float(similarities[best]), 3))

    def similarities(self, wording: Wording) -> Vector:
        """The cosine to each of the `targets`."""
        weights = self._weights
        vector = self._of_phrase(wording.feature) + weights.meanings.of_setting(wording) @ weights.from_setting
        return np.asarray(weights.prototypes @ vector / np.linalg.norm(vector))

    def terms_of(self, target: str) -> list[str]:
        """Those that the concept had in training."""
        return self._weights.terms[self._weights.targets.index(target)].split("\t")

    def _embed_phrase(self, feature: str) -> Vector:
        weights = self._weights
        rows = [self._ngram_rows.get(ngram, UNKNOWN) for ngram in ngrams_of(feature)]
        of_spelling = weights.ngram_vectors[rows].mean(0, dtype=np.float32) * weights.ngram_scale
        return np.asarray(of_spelling + weights.meanings.of_phrase(feature) @ weights.from_phrase)


@cache
def shipped_vectors() -> PhraseVectors:
    return PhraseVectors(Weights.load(WEIGHTS))


def rows_of(keys: Iterable[str]) -> dict[str, int]:
    return {key: row for row, key in enumerate(keys, UNKNOWN + 1)}


def _packed(texts: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(texts).encode(), np.uint8)


def _unpacked(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")
