"""Retrieved captions (Zhang et al., 2023), held to say what the labels say and nothing of another patient."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from statistics import fmean

import pandas as pd

from hilum.captioning.index import Index
from hilum.captioning.reading import Code, Read, fits
from hilum.captioning.rules import Rules
from hilum.captioning.scrubbing import scrubbed
from hilum.evaluation.bleu import ORDERS, words_of

_OFFERS_A_CELL, _NORMAL_OFFERS, _REPORTS_COUNTED = 150, 600, 5_000

Offers = dict[str, str]  # a sentence as it was written, and as it can be reused


class Retrieval:
    def __init__(self, index: Index, rules: Rules, read: Read, codes: Iterable[Code]) -> None:
        """Prepares the captions of these codes, so that the labeller reads all of their sentences at once."""
        typical = {code: index.most_typical(own) for code in set(codes) if (own := index.groups.get(code))}
        by_report = dict(list(index.sentences_of(typical.values()).groupby("report_id")))
        self._retrieved = {code: _reusable(by_report[report]) for code, report in typical.items()}
        asserted = index.sentences["asserts"].explode().dropna().map(lambda cell: (cell["label"], cell["value"]))
        self._offers = {
            cell: _commonest(index.sentences.loc[own.index], _OFFERS_A_CELL) for cell, own in asserted.groupby(asserted)
        }
        findings = index.sentences_of(index.texts)
        self._normal = _commonest(findings[findings["asserts"].map(len) == 0], _NORMAL_OFFERS)
        every = (*self._retrieved.values(), *self._offers.values(), self._normal)
        texts = sorted({text for offers in every for pair in offers.items() for text in pair})
        self._rules, self._readings = rules, dict(zip(texts, read(texts), strict=True)) | rules.readings

        step, lengths = 1 + len(index.texts) // _REPORTS_COUNTED, defaultdict[int, list[int]](list)
        self._habits = Counter(gram for text in list(index.texts.values())[::step] for gram in _phrases(text))
        for code, reports in index.groups.items():
            lengths[min(len(code), 2)] += [len(index.texts[own].split()) for own in reports]
        self._usual_words = {findings: fmean(own) for findings, own in lengths.items()}

    def caption(self, code: Code) -> str:
        """The typical report's sentences that fit; one for each cell that they miss; and normal ones on the rest."""
        said = self._fitting(self._retrieved.get(code, {}), code)
        for cell in sorted(code):
            if not any(cell in self._readings[own].asserted for own in said):
                offers = [
                    own
                    for own in self._fitting(self._offers.get(cell, {}), code)
                    if cell in self._readings[own].asserted
                ]
                said.append(self._most_usual(offers, said) if offers else self._rules.sentences[cell])
        normal = [own for own in self._fitting(self._normal, code) if not self._readings[own].asserted]
        while normal := self._with_news(normal, said):
            next_one, usual = self._most_usual(normal, said), self._usual_words.get(min(len(code), 2), 0)
            if len(" ".join(said).split()) + len(next_one.split()) / 2 > usual:
                break
            said.append(next_one)
        return " ".join(dict.fromkeys(said)) or self._rules.caption(code)

    def _with_news(self, sentences: list[str], said: list[str]) -> list[str]:
        """Those of which at least half is not yet said."""
        covered = {topic for own in said for topic in self._readings[own].topics}
        topics = ((own, self._readings[own].topics) for own in sentences)
        return [own for own, denied in topics if denied and 2 * len(denied & covered) <= len(denied)]

    def _fitting(self, offers: Offers, code: Code) -> list[str]:
        """Both forms must fit, since a blank may hide a finding from the labeller but not from a reader."""
        fitting = (
            own for written, own in offers.items() if all(fits(self._readings[text], code) for text in (written, own))
        )
        return [own for own in fitting if not self._rules.clashes(self._readings[own], code)]

    def _most_usual(self, sentences: list[str], said: list[str]) -> str:
        """The one that adds, for its length, the phrases that the most reports hold."""
        known = frozenset().union(*map(_phrases, said))
        return max(
            sentences,
            key=lambda own: (
                sum(self._habits[gram] * len(gram) ** 2 for gram in _phrases(own) - known) / len(words_of(own))
            ),
        )


@lru_cache(maxsize=10_000)
def _phrases(text: str) -> frozenset[tuple[str, ...]]:
    words = [".", *words_of(text)]
    return frozenset(tuple(words[first : first + n]) for n in ORDERS for first in range(len(words) - n + 1))


def _reusable(sentences: pd.DataFrame) -> Offers:
    pairs = zip(sentences["text"].tolist(), sentences["spans"], strict=True)
    return {text: own for text, spans in pairs if (own := scrubbed(text, spans))}


def _commonest(sentences: pd.DataFrame, most: int) -> Offers:
    chosen = sentences["text"].value_counts().head(most).index
    return _reusable(sentences[sentences["text"].isin(chosen)].drop_duplicates("text"))
