"""Grow the lexicon from a site's own text, by exploring and exploiting (Wu et al., 2020)."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from hilum.curation.fragments import STOP_WORDS
from hilum.ontology import Linker

_LONGEST_TERM = 3  # words
_NEIGHBOURS = 25
_LEARNT_FROM_USES = 8  # the neighbours of a rarer term are only the other rare words
_NEAR_FROM_COSINE = 0.6
_SHORTEST_TRUNCATION = 4  # letters
_SHORTEST_ABBREVIATION = 3


class Corpus:
    """The n-grams of a site's different sentences, and vectors that are fitted to them."""

    def __init__(self, sentences: Iterable[str]) -> None:
        from hilum.curation.word_vectors import WordVectors  # SciPy is slow to import

        self._sentences = pd.Series(sorted(set(sentences)), dtype=str)
        split = [_words(sentence) for sentence in self._sentences]
        self._uses = Counter(ngram for words in split for ngram in _ngrams(words))
        self._vectors = WordVectors(split)

    def suggest(self, terms: Sequence[str], linker: Linker) -> pd.DataFrame:
        """Unknown phrases of the corpus that are used like these terms or may shorten them, each with the reason."""
        plain_terms = list(dict.fromkeys(" ".join(_words(term)) for term in terms))
        reasons: dict[str, str] = {}
        for phrase, reason in [*self._exploit(plain_terms), *self._explore(plain_terms)]:
            if self._uses[phrase] and _could_be_new_term(phrase, linker):
                reasons.setdefault(phrase, reason)
        rows = [(phrase, self._uses[phrase], reason) for phrase, reason in reasons.items()]
        return pd.DataFrame(rows, columns=["phrase", "sentences", "reason"])

    def example(self, phrase: str) -> str:
        pattern = r"\b" + r"\W+".join(phrase.split()) + r"\b"
        return next(iter(self._sentences[self._sentences.str.contains(pattern, case=False)]), "")

    def _neighbours(self, term: str) -> list[tuple[str, float]]:
        if self._uses[term] < _LEARNT_FROM_USES:
            return []
        return [
            (phrase, cosine)
            for phrase, cosine in self._vectors.nearest(term, _NEIGHBOURS)
            if cosine >= _NEAR_FROM_COSINE
        ]

    def _explore(self, terms: list[str]) -> Iterator[tuple[str, str]]:
        near = [(cosine, phrase, term) for term in terms for phrase, cosine in self._neighbours(term)]
        for _, phrase, term in sorted(near, reverse=True):
            yield phrase, f"used like “{term}”"

    def _exploit(self, terms: list[str]) -> Iterator[tuple[str, str]]:
        for term in terms:
            words = term.split()
            if len(words) > 1:
                yield "".join(word[0] for word in words), f"the initials of “{term}”"
            for position, word in enumerate(words):
                substitutes = dict.fromkeys(_abbreviations(word), "short for")
                if len(words) > 1:
                    substitutes |= {neighbour: "one word away from" for neighbour, _ in self._neighbours(word)}
                for substitute, reason in substitutes.items():
                    yield " ".join([*words[:position], substitute, *words[position + 1 :]]), f"{reason} “{term}”"


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def _ngrams(words: list[str]) -> Iterator[str]:
    for length in range(1, _LONGEST_TERM + 1):
        for first in range(len(words) - length + 1):
            yield " ".join(words[first : first + length])


def _abbreviations(word: str) -> list[str]:
    truncated = [word[:length] for length in range(_SHORTEST_TRUNCATION, len(word) - 2)]
    without_vowels = word[0] + re.sub("[aeiou]", "", word[1:])
    return [short for short in (*truncated, without_vowels) if len(short) >= _SHORTEST_ABBREVIATION]


def _could_be_new_term(phrase: str, linker: Linker) -> bool:
    words = phrase.split()
    holds_a_finding = any(map(linker.stands_alone, linker.lexicon.concepts_in(phrase)))
    has_only_known_words = all(map(linker.lexicon.concepts_in, words))
    return not holds_a_finding and not has_only_known_words and STOP_WORDS.isdisjoint([words[0], words[-1]])
