"""Collect the phrases that the extractor found, each in the cluster that it is linked to."""

from collections.abc import Sequence
from functools import lru_cache

import pandas as pd

from hilum.ontology import Concept, Kind, Linker
from hilum.words import WORD

_PHRASES_KEPT = 500_000


class Namer:
    """Names a mention by its feature, and by just those sites and adjectives that decide what it is.

    So "small left pleural effusion" is "effusion", while "heart is mildly enlarged" is "heart enlarged".
    """

    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._lexicon = linker.lexicon
        self.phrase = lru_cache(maxsize=_PHRASES_KEPT)(self._phrase)

    def _phrase(self, feature: str, context: tuple[str, ...], cluster: str) -> str | None:
        heads, _ = self._linker.read(feature, ())
        if any(head.refers_to for head in heads):  # "it" is nobody's synonym
            return None
        feature_stems = self._lexicon.stems(feature)
        terms = [
            term for words in context for term in self._terms(words) if not self._lexicon.stems(term) <= feature_stems
        ]
        disorders = self._disorders(feature, terms)
        wanted = {disorder for disorder in disorders if disorder.id == cluster} or disorders
        if wanted == {self._linker.unclassified}:
            terms = [term for term in terms if heads and self._is_site(term)][:1]
        else:
            terms = self._fewest_terms(feature, terms, wanted)
        phrase = " ".join([*dict.fromkeys(terms), feature])
        return " ".join(phrase.lower().split())

    def _fewest_terms(self, feature: str, terms: list[str], wanted: set[Concept]) -> list[str]:
        kept = terms
        for term in terms:
            fewer = [other for other in kept if other is not term]
            if wanted <= self._disorders(feature, fewer):
                kept = fewer
        return kept

    def _disorders(self, feature: str, context: Sequence[str]) -> set[Concept]:
        return set(self._linker.compose(*self._linker.read(feature, tuple(context))).disorders)

    def _terms(self, phrase: str) -> list[str]:
        words = list(WORD.finditer(phrase))
        found = self._lexicon.find([word[0] for word in words])
        return [phrase[words[term.first].start() : words[term.stop - 1].end()] for term in found]

    def _is_site(self, words: str) -> bool:
        return any(concept.kind is Kind.ANATOMY for term in self._lexicon.concepts_in(words) for concept in term)


def mine_phrases(mentions: pd.DataFrame, namer: Namer, linker: Linker) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mentions, each with its `phrase`; and the clusters' members, the commonest first.

    `mentions` has a row for a finding in a cluster: feature, context, cluster, certainty and subject.
    """
    keys = ["feature", "context", "cluster"]
    wordings = mentions.groupby(keys, sort=False).size().reset_index(name="uses")
    wordings["spelling"] = [
        namer.phrase(feature, tuple(context.split("\n")), cluster)
        for feature, context, cluster in wordings[keys].to_numpy()
    ]
    wordings = wordings.dropna(subset="spelling")

    # Plurals and typos of one phrase are one member, under its commonest spelling.
    uses = wordings.groupby("spelling")["uses"].sum().sort_values(ascending=False, kind="stable")
    commonest: dict[frozenset[str], str] = {}
    phrase_of = {spelling: commonest.setdefault(linker.lexicon.stems(spelling), spelling) for spelling in uses.index}
    named = mentions.merge(wordings[keys].assign(phrase=wordings["spelling"].map(phrase_of).astype(str)), on=keys)

    affirmed = named.assign(subject=named["subject"].where(named["certainty"] != "absent"))
    members = affirmed.groupby(["cluster", "phrase"]).agg(mentions=("phrase", "size"), subjects=("subject", "nunique"))
    return named, members.sort_values("mentions", ascending=False, kind="stable").reset_index()
