"""Grow the lexicon from a site's own text, by exploring and exploiting (Wu et al., 2020)."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from hilum.curation.word_vectors import WordVectors
from hilum.ontology import Linker

_LONGEST_TERM, _NEIGHBOURS = 3, 15
_LEARNT_FROM = 8  # uses; the neighbours of a rarer term are only the other rare words
_NEAR_FROM = 0.6  # cosine
_STOP_WORDS = frozenset(Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").split())


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


class Corpus:
    """The n-grams of a site's different sentences, and vectors that are fitted to them."""

    def __init__(self, sentences: Iterable[str]) -> None:
        split = [_words(sentence) for sentence in sorted(set(sentences))]
        self.uses = Counter(
            " ".join(words[first : first + length])
            for words in split
            for length in range(1, _LONGEST_TERM + 1)
            for first in range(len(words) - length + 1)
        )
        self._vectors = WordVectors(split)

    def suggest(self, terms: Sequence[str], linker: Linker) -> pd.DataFrame:
        """Unknown phrases of the corpus that may mean what these terms do, each with the reason."""
        spelt = list(dict.fromkeys(" ".join(_words(term)) for term in terms))
        found: dict[str, str] = {}
        for phrase, reason in [*self._exploit(spelt), *self._explore(spelt)]:
            words, terms_in_it = phrase.split(), linker.lexicon.concepts_in(phrase)
            is_known = any(map(linker.stands_alone, terms_in_it)) or all(map(linker.lexicon.concepts_in, words))
            if self.uses[phrase] and not is_known and _STOP_WORDS.isdisjoint([words[0], words[-1]]):
                found.setdefault(phrase, reason)
        rows = [(phrase, self.uses[phrase], reason) for phrase, reason in found.items()]
        return pd.DataFrame(rows, columns=["phrase", "sentences", "reason"])

    def _neighbours(self, term: str) -> list[tuple[str, float]]:
        near = self._vectors.nearest(term, _NEIGHBOURS) if self.uses[term] >= _LEARNT_FROM else []
        return [(phrase, cosine) for phrase, cosine in near if cosine >= _NEAR_FROM]

    def _explore(self, terms: list[str]) -> Iterator[tuple[str, str]]:
        near = [(cosine, phrase, term) for term in terms for phrase, cosine in self._neighbours(term)]
        return ((phrase, f"used like “{term}”") for _, phrase, term in sorted(near, reverse=True))

    def _exploit(self, terms: list[str]) -> Iterator[tuple[str, str]]:
        for term in terms:
            words = term.split()
            if len(words) > 1:
                yield "".join(word[0] for word in words), f"the initials of “{term}”"
            for position, word in enumerate(words):
                shortened = [word[:length] for length in range(4, len(word) - 2)] + [
                    word[0] + re.sub("[aeiou]", "", word[1:])
                ]
                swaps = {short: "short for" for short in shortened if len(short) > 2}
                swaps |= {other: "one word away from" for other, _ in self._neighbours(word) if len(words) > 1}
                for swap, reason in swaps.items():
                    yield " ".join([*words[:position], swap, *words[position + 1 :]]), f"{reason} “{term}”"
