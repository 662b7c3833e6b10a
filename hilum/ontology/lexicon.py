"""Find the ontology's terms in text, whatever their inflection and despite typos."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from rapidfuzz.distance import OSA

from hilum.ontology.concepts import Concept, Ontology
from hilum.ontology.vocabulary import LOOKALIKES, MIN_CORRECTED_LENGTH, MIN_STEMMED_LENGTH, Vocabulary, nearest_word
from hilum.ontology.words import SILENT, spelling
from hilum.words import WORD

_CACHED_TERMS = 50_000
_CACHED_WORDS = 200_000
_CACHED_PHRASES = 200_000
_CACHED_SENTENCES = 25_000  # from being extracted until they are linked

# The loose match of `near`. Lengths are in letters.
_MAX_LOOSE_LENGTH = 40
_MIN_MODIFIER_LENGTH = 3  # of a site or modifier that has run into the word after it
_TWO_TYPOS_LENGTHS = (6, 7)
_SAME_START_WITH_ONE_TYPO = 2
_SAME_START_WITH_TWO_TYPOS = 4

_AROUND_WORDS = re.compile(f"({WORD.pattern})")

Meanings = tuple[Concept, ...]  # all that one term names
_Words = tuple[str, ...]
_Trie = dict[str | None, Any]  # by stem, the node that follows
_TERM_ENDS = None  # a key of each node of the trie at which a term ends


class Match(NamedTuple):
    """A term in a text."""

    first: int  # words into the text
    stop: int  # exclusive
    concepts: Meanings


class Scan(NamedTuple):
    """A text with its words and its terms."""

    text: str
    words: list[str]
    edges: list[int]  # in characters: where the first word starts and ends, then the second
    terms: list[Match]


class Lexicon:
    """Finds terms. `scan`, `stems` and `concepts_in` are cached forms of the private methods with those names."""

    def __init__(self, ontology: Ontology) -> None:
        self._concepts_by_term = ontology.concepts_by_term()
        self._vocabulary = Vocabulary({word for term in self._concepts_by_term for word in term})
        self._head_words = _one_word_heads(self._concepts_by_term)
        self._terms_by_stems: dict[_Words, list[_Words]] = {}
        for term in self._concepts_by_term:
            stems = tuple(map(self._vocabulary.stem, term))
            self._terms_by_stems.setdefault(stems, []).append(term)
        self._trie = _build_trie(list(self._terms_by_stems))

        self._read_word = lru_cache(maxsize=_CACHED_WORDS)(self._vocabulary.read_word)
        self._is_spelt_right = lru_cache(maxsize=_CACHED_WORDS)(self._vocabulary.is_spelt_right)
        self._cached_meanings = lru_cache(maxsize=_CACHED_TERMS)(self._meanings)
        self.scan = lru_cache(maxsize=_CACHED_SENTENCES)(self._scan)
        self.stems = lru_cache(maxsize=_CACHED_PHRASES)(self._stems)
        self.concepts_in = lru_cache(maxsize=_CACHED_PHRASES)(self._concepts_in)

    def find(self, words: Sequence[str]) -> list[Match]:
        """The longest terms, from left to right."""
        # This runs on every sentence, so the walk down the trie is not a function of its own.
        if not words:
            return []
        readings = map(self._read_word, words)
        spellings, stems = zip(*readings, strict=True)
        matches = []
        previous_stop = 0
        for first, node in enumerate(map(self._trie.get, stems)):
            if node is None or first < previous_stop:
                continue
            stop = first + 1 if _TERM_ENDS in node else None
            for position in range(first + 1, len(stems)):
                if spellings[position] in SILENT:
                    continue
                node = node.get(stems[position])
                if node is None:
                    break
                if _TERM_ENDS in node:
                    stop = position + 1
            if stop is not None:
                concepts = self._cached_meanings(spellings[first:stop], stems[first:stop])
                matches.append(Match(first, stop, concepts))
                previous_stop = stop
        return matches

    def knows(self, words: Sequence[str]) -> bool:
        """Whether these are the words of terms, in any inflection but with no typo corrected."""
        return all(map(self._is_spelt_right, words))

    def near(self, phrase: str) -> tuple[Meanings, ...]:
        """The terms that a phrase holds once its spaces are corrected, or two typos in a short word are."""
        letters = "".join(spelling(phrase))
        if not letters.isalpha() or letters in LOOKALIKES or (letters,) in self._concepts_by_term:
            return ()
        if not MIN_STEMMED_LENGTH <= len(letters) <= _MAX_LOOSE_LENGTH:
            return ()
        two_words = self._split_after_modifier(letters)
        if two_words:
            return self.concepts_in(letters) or self.concepts_in(two_words)
        return self.concepts_in(self._nearest_head_word(letters) or letters)

    def _split_after_modifier(self, letters: str) -> str | None:
        """Such as "pleural effusion" for "pleuraleffusion", or None if no site or modifier starts the letters."""
        for cut in range(_MIN_MODIFIER_LENGTH, len(letters) - MIN_STEMMED_LENGTH):
            start = letters[:cut]
            rest = letters[cut:]
            is_modifier = any(not concept.is_head for concept in self._concepts_by_term.get((start,), ()))
            if is_modifier and self._vocabulary.has_stem_of(rest):
                return f"{start} {rest}"
        return None

    def _nearest_head_word(self, letters: str) -> str | None:
        if len(letters) in _TWO_TYPOS_LENGTHS:
            max_typos = 2
            same_start = _SAME_START_WITH_TWO_TYPOS
        else:
            max_typos = 1
            same_start = _SAME_START_WITH_ONE_TYPO
        start = letters[:same_start]
        candidates = [word for word in self._head_words if word.startswith(start)]
        return nearest_word(letters, candidates, max_typos)

    def _scan(self, text: str) -> Scan:
        pieces = _AROUND_WORDS.split(text)  # gaps and words by turns, starting with a gap
        words = pieces[1::2]
        edges = list(accumulate(map(len, pieces)))
        return Scan(text, words, edges, self.find(words))

    def _concepts_in(self, phrase: str) -> tuple[Meanings, ...]:
        """What each term in the phrase names."""
        return tuple(match.concepts for match in self.find(WORD.findall(phrase)))

    def _stems(self, phrase: str) -> frozenset[str]:
        """A phrase's words, whatever their order, inflection and typos."""
        readings = map(self._read_word, WORD.findall(phrase))
        return frozenset(stem or word for word, stem in readings if word.isalnum())

    def _meanings(self, spellings: _Words, stems: _Words) -> Meanings:
        """Of the terms with these stems the nearest wins, since "marked" and "markings" share theirs."""
        positions = [position for position, word in enumerate(spellings) if word not in SILENT]
        written = " ".join(spellings[position] for position in positions)
        term_stems = tuple(stems[position] for position in positions)
        nearest = min(self._terms_by_stems[term_stems], key=lambda term: OSA.distance(written, " ".join(term)))
        return tuple(self._concepts_by_term[nearest])


def _one_word_heads(concepts_by_term: dict[_Words, list[Concept]]) -> list[str]:
    """The words that name a finding alone, and are long enough to be corrected."""
    words = []
    for term, concepts in concepts_by_term.items():
        is_one_long_word = len(term) == 1 and len(term[0]) >= MIN_CORRECTED_LENGTH
        if is_one_long_word and any(concept.is_head for concept in concepts):
            words.append(term[0])
    return sorted(words)


def _build_trie(stemmed_terms: list[_Words]) -> _Trie:
    trie: _Trie = {}
    for stems in stemmed_terms:
        node = trie
        for stem in stems:
            node = node.setdefault(stem, {})
        node[_TERM_ENDS] = True
    return trie
