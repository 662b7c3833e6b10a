"""How many of a site's reports hold each phrase, by which a sentence in the site's usual words is chosen."""

from collections import Counter
from functools import lru_cache

from hilum.evaluation.bleu import ORDERS, words_of

_MOST_REPORTS_COUNTED = 5_000
_SENTENCES_CACHED = 10_000

Phrase = tuple[str, ...]  # an n-gram, as BLEU counts it


class PhraseCounts:
    def __init__(self, reports: list[str]) -> None:
        step = 1 + len(reports) // _MOST_REPORTS_COUNTED
        self._reports_with = Counter(phrase for report in reports[::step] for phrase in _phrases(report))

    def most_usual(self, sentences: list[str], draft: list[str]) -> str:
        """The sentence that adds to the draft, for its length, the phrases that the most reports hold."""
        in_draft: set[Phrase] = set()
        for sentence in draft:
            in_draft |= _phrases(sentence)
        return max(sentences, key=lambda sentence: self._gain_per_word(sentence, in_draft))

    def _gain_per_word(self, sentence: str, in_draft: set[Phrase]) -> float:
        """A long phrase counts for much more than a short one."""
        new_phrases = _phrases(sentence) - in_draft
        gain = sum(self._reports_with[phrase] * len(phrase) ** 2 for phrase in new_phrases)
        return gain / len(words_of(sentence))


@lru_cache(maxsize=_SENTENCES_CACHED)
def _phrases(text: str) -> frozenset[Phrase]:
    words = [".", *words_of(text)]  # as it would stand after another sentence
    phrases = set()
    for length in ORDERS:
        for first in range(len(words) - length + 1):
            phrases.add(tuple(words[first : first + length]))
    return frozenset(phrases)
