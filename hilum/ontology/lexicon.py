"""Find the ontology's terms in text, whatever their inflection and despite a slip of the keys."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import Stemmer
from rapidfuzz import process
from rapidfuzz.distance import OSA

from hilum.ontology.concepts import Concept, Ontology
from hilum.ontology.words import SILENT, WORD, spell, spelling

_LOOKALIKES = frozenset(
    spell(word)
    for line in Path(__file__).with_name("lookalikes.txt").read_text(encoding="utf-8").splitlines()
    for word in line.partition("#")[0].split()
)
# In letters. A short word is one slip away from too many others.
_STEMMED_FROM, _REORDERED_FROM, _ONE_TYPO_FROM, _TWO_TYPOS_FROM = 4, 5, 7, 11
_SENTENCES_KEPT = 25_000  # from being extracted until they are linked
_AROUND_WORDS = re.compile(f"({WORD.pattern})")

_Trie = dict[str | None, Any]  # by stem; None leads to the terms that end there


class Match(NamedTuple):
    first: int  # words into the text
    stop: int  # exclusive
    concepts: tuple[Concept, ...]


class Scan(NamedTuple):
    text: str
    words: list[str]
    edges: list[int]  # in characters: where the first word starts and ends, then the second
    terms: list[Match]


class Lexicon:
    def __init__(self, ontology: Ontology) -> None:
        self._stemmer = Stemmer.Stemmer("english", 0)
        self._exact: dict[tuple[str, ...], list[Concept]] = defaultdict(list)
        for concept in ontology.concepts.values():
            for words in sorted({spelling(term) for term in concept.terms}):
                self._exact[words].append(concept)
        self._words = {word for words in self._exact for word in words}
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in sorted(self._words | {f"{word}s" for word in self._words if len(word) >= _ONE_TYPO_FROM}):
            self._by_initial[word[0]].append(word)
        heads = (words for words, concepts in self._exact.items() if any(concept.is_head for concept in concepts))
        self._head_words = sorted(words[0] for words in heads if len(words) == 1 and len(words[0]) >= _REORDERED_FROM)
        self._stems = {self._stem(word) for word in self._words}
        self._stemmed: dict[tuple[str, ...], list[tuple[str, ...]]] = defaultdict(list)
        for words in self._exact:
            self._stemmed[tuple(map(self._stem, words))].append(words)
        self._trie: _Trie = {}
        for stems, terms in self._stemmed.items():
            node = self._trie
            for stem in stems:
                node = node.setdefault(stem, {})
            node[None] = terms
        self._named = lru_cache(maxsize=50_000)(self._concepts_named)
        self._read = lru_cache(maxsize=200_000)(self._read_word)
        self._knows_word = lru_cache(maxsize=200_000)(self._is_spelt_right)
        self.scan = lru_cache(maxsize=_SENTENCES_KEPT)(self._scan)
        self.stems = lru_cache(maxsize=200_000)(self._stems_in)
        self.concepts_in = lru_cache(maxsize=200_000)(self._concepts_in)

    def find(self, words: Sequence[str]) -> list[Match]:
        """The longest terms, from left to right."""
        spelt, stems = zip(*map(self._read, words), strict=True) if words else ((), ())
        matches, free_from = [], 0
        for first, node in enumerate(map(self._trie.get, stems)):
            if node and first >= free_from:
                stop = first + 1 if None in node else 0
                for position in range(first + 1, len(stems)):
                    if spelt[position] not in SILENT:
                        if not (node := node.get(stems[position])):
                            break
                        stop = position + 1 if None in node else stop
                if stop:
                    matches.append(Match(first, stop, self._named(spelt[first:stop], stems[first:stop])))
                    free_from = stop
        return matches

    def knows(self, words: Sequence[str]) -> bool:
        """Whether these are the words of terms, in any inflection but with no slip mended."""
        return all(map(self._knows_word, words))

    def _is_spelt_right(self, word: str) -> bool:
        return word in SILENT or self._stem(spell(word)) in self._stems

    def _scan(self, text: str) -> Scan:
        parts = _AROUND_WORDS.split(text)
        return Scan(text, parts[1::2], list(accumulate(map(len, parts))), self.find(parts[1::2]))

    def _concepts_in(self, phrase: str) -> tuple[tuple[Concept, ...], ...]:
        """What each term in the phrase names."""
        return tuple(match.concepts for match in self.find(WORD.findall(phrase)))

    def _stems_in(self, phrase: str) -> frozenset[str]:
        """A phrase's words, whatever their order, inflection and slips."""
        return frozenset(stem or word for word, stem in map(self._read, WORD.findall(phrase)) if word.isalnum())

    def near(self, phrase: str) -> tuple[tuple[Concept, ...], ...]:
        """The terms that a phrase holds once its spaces are mended, or two slips in a short word are."""
        letters = "".join(spelling(phrase))
        if not letters.isalpha() or letters in _LOOKALIKES or not _STEMMED_FROM <= len(letters) <= 40:
            return ()
        for cut in range(3, len(letters) - _STEMMED_FROM):
            describes = any(not concept.is_head for concept in self._exact.get((letters[:cut],), ()))
            if describes and self._stem(letters[cut:]) in self._stems:
                return self.concepts_in(letters) or self.concepts_in(f"{letters[:cut]} {letters[cut:]}")
        slips, same_start = (2, 4) if len(letters) in (6, 7) else (1, 2)
        candidates = [word for word in self._head_words if word[:same_start] == letters[:same_start]]
        found = process.extractOne(letters, candidates, scorer=OSA.distance, score_cutoff=slips)
        return self.concepts_in(found[0] if found else letters)

    def _concepts_named(self, spelt: tuple[str, ...], stems: tuple[str, ...]) -> tuple[Concept, ...]:
        """Of the terms with these stems the nearest wins, since "marked" and "markings" share theirs."""
        words, stems = zip(*(pair for pair in zip(spelt, stems, strict=True) if pair[0] not in SILENT), strict=True)
        nearest = min(self._stemmed[stems], key=lambda term: OSA.distance(" ".join(words), " ".join(term)))
        return tuple(self._exact[nearest])

    def _stem(self, word: str) -> str:
        return word if len(word) < _STEMMED_FROM else str(self._stemmer.stemWord(word))

    def _read_word(self, written: str) -> tuple[str, str]:
        """The word that was meant, and its stem."""
        word = spell(written)
        if word in _LOOKALIKES and word not in self._words:
            return word, ""
        if self._stem(word) not in self._stems and len(word) >= _REORDERED_FROM:
            typos = 2 if len(word) >= _TWO_TYPOS_FROM else 1
            near = process.extractOne(word, self._by_initial.get(word[0], []), scorer=OSA.distance, score_cutoff=typos)
            if near and (max(len(word), len(near[0])) >= _ONE_TYPO_FROM or _keeps_letters(word, near[0])):
                word = near[0]
        return word, self._stem(word)


def _keeps_letters(word: str, meant: str) -> bool:
    """Whether the slip only swapped, doubled or dropped a letter."""
    return set(word) == set(meant) or len(word) < len(meant)
