"""The words of the ontology's terms, and which of them a written word stands for."""

import re
from collections import defaultdict
from pathlib import Path

import Stemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from hilum.ontology.words import SILENT, spell

# Lengths in letters. A short word is one typo away from too many others.
MIN_STEMMED_LENGTH = 4
MIN_CORRECTED_LENGTH = 5  # a letter may be swapped, doubled or dropped
_MIN_ANY_TYPO_LENGTH = 7  # a letter may be wrong too
_MIN_TWO_TYPOS_LENGTH = 11

# Parts of medical words. Two words that differ in one mean different things, however few letters differ.
_WORD_PARTS = re.compile(r"^(?:hyper|hypo|macro|micro)|(?:itis|ectomy|otomy|ostomy|scopy|plasty|pathy)(?=s?$)")
_INFLAMMATION = "itis"  # the stemmer would make "mastoiditis" the same as "mastoid"

_NO_STEMMER_CACHE = 0  # the lexicon keeps its own


def _read_lookalikes() -> frozenset[str]:
    words = set()
    for line in Path(__file__).with_name("lookalikes.txt").read_text(encoding="utf-8").splitlines():
        without_comment = line.partition("#")[0]
        for word in without_comment.split():
            words.add(spell(word))
    return frozenset(words)


LOOKALIKES = _read_lookalikes()  # real words that are never taken for a misspelt term


class Vocabulary:
    """Stems words and corrects their typos. It is given the words of the terms, as `spell` gives them."""

    def __init__(self, words: set[str]) -> None:
        self._stemmer = Stemmer.Stemmer("english", _NO_STEMMER_CACHE)
        self._words = words
        self._stems = {self.stem(word) for word in words}
        plurals = {f"{word}s" for word in words if len(word) >= _MIN_ANY_TYPO_LENGTH}
        self._words_by_initial: dict[str, list[str]] = defaultdict(list)
        for word in sorted(words | plurals):
            self._words_by_initial[word[0]].append(word)

    def stem(self, word: str) -> str:
        if word in LOOKALIKES:  # "secondary" is a word of "secondary deposit", but must not match "secondaries"
            return f"={word}"
        if len(word) < MIN_STEMMED_LENGTH or word.endswith(_INFLAMMATION):
            return word
        return str(self._stemmer.stemWord(word))

    def has_stem_of(self, word: str) -> bool:
        """Whether this is a word of some term, in any inflection."""
        return self.stem(word) in self._stems

    def is_spelt_right(self, written: str) -> bool:
        """Whether a word of a text could stand in a term with no correction."""
        return written in SILENT or self.has_stem_of(spell(written))

    def read_word(self, written: str) -> tuple[str, str]:
        """The word that was meant, and its stem. A lookalike has the stem "", which no term has."""
        word = spell(written)
        if word in LOOKALIKES and word not in self._words:
            return word, ""
        if len(word) >= MIN_CORRECTED_LENGTH and not self.has_stem_of(word):
            word = self._corrected(word)
        return word, self.stem(word)

    def _corrected(self, word: str) -> str:
        max_typos = 2 if len(word) >= _MIN_TWO_TYPOS_LENGTH else 1
        candidates = self._words_by_initial.get(word[0], [])
        meant = nearest_word(word, candidates, max_typos)
        return meant if meant and _is_likely_typo(word, meant) else word


def nearest_word(word: str, candidates: list[str], max_typos: int) -> str | None:
    """The candidate that the fewest typos turn into the word, or None if all need more than `max_typos`."""
    best = process.extractOne(word, candidates, scorer=OSA.distance, score_cutoff=max_typos)
    if best is None:
        return None
    candidate, _typos, _position = best
    return candidate


def _is_likely_typo(word: str, meant: str) -> bool:
    """Whether a word is more likely a slip for the other than a word in its own right."""
    if not set(_WORD_PARTS.findall(word)) <= set(_WORD_PARTS.findall(meant)):
        return False
    if OSA.distance(word, meant) > 1:
        return set(word) <= set(meant)  # "hyperkalemia" is two letters from "hypervolemia"
    is_long = max(len(word), len(meant)) >= _MIN_ANY_TYPO_LENGTH
    return is_long or _keeps_letters(word, meant)


def _keeps_letters(word: str, meant: str) -> bool:
    """Whether the typo only swapped, doubled or dropped a letter."""
    return set(word) == set(meant) or len(word) < len(meant)
