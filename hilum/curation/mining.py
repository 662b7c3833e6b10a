"""Collect the phrases that the extractor found, each in the cluster that it is linked to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import pandas as pd

from hilum.ontology import WORD, Concept, Kind, Linker


class Namer:
    """Names a mention by its feature, and by just those sites and adjectives that decide what it is.

    So "small left pleural effusion" is "effusion", while "heart is mildly enlarged" is "heart enlarged".
    """

    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self.phrase = lru_cache(maxsize=500_000)(self._phrase)

    def _disorders(self, feature: str, context: Sequence[str]) -> tuple[Concept, ...]:
        return self._linker.compose(*self._linker.read(feature, tuple(context))).disorders

    def _phrase(self, feature: str, context: tuple[str, ...], cluster: str) -> str | None:
        heads = self._linker.read(feature, ())[0]
        if any(head.refers_to for head in heads):  # "it" is nobody's synonym
            return None
        own = self._linker.lexicon.stems(feature)
        kept = [term for words in context for term in self._terms(words) if not self._linker.lexicon.stems(term) <= own]
        whole = set(self._disorders(feature, kept))
        wanted = {disorder for disorder in whole if disorder.id == cluster} or whole
        if wanted == {self._linker.unclassified}:
            kept = [term for term in kept if heads and self._is_site(term)][:1]
        else:
            for term in list(kept):
                fewer = [other for other in kept if other is not term]
                kept = fewer if wanted <= set(self._disorders(feature, fewer)) else kept
        return " ".join(" ".join([*dict.fromkeys(kept), feature]).lower().split())

    def _terms(self, phrase: str) -> list[str]:
        words = list(WORD.finditer(phrase))
        found = self._linker.lexicon.find([word[0] for word in words])
        return [phrase[words[term.first].start() : words[term.stop - 1].end()] for term in found]

    def _is_site(self, words: str) -> bool:
        return any(concept.kind is Kind.ANATOMY for term in self._linker.lexicon.concepts_in(words) for concept in term)


@dataclass(frozen=True, slots=True)
class Mined:
    mentions: pd.DataFrame  # the input, with each row's `phrase`
    members: pd.DataFrame  # cluster, phrase, mentions and subjects; the commonest first


def mine_phrases(mentions: pd.DataFrame, namer: Namer, linker: Linker) -> Mined:
    """`mentions` has a row for a finding in a cluster: feature, context, cluster, certainty and subject."""
    keys = ["feature", "context", "cluster"]
    kinds = mentions.groupby(keys, sort=False).size().reset_index(name="times")
    kinds["spelt"] = [
        namer.phrase(feature, tuple(context.split("\n")), cluster)
        for feature, context, cluster in zip(*(kinds[key].tolist() for key in keys), strict=True)
    ]
    kinds = kinds.dropna(subset="spelt")
    # Plurals and slips of one phrase are one member, under its commonest spelling.
    times = kinds.groupby("spelt")["times"].sum().sort_values(ascending=False, kind="stable")
    usual: dict[frozenset[str], str] = {}
    spelling = {spelt: usual.setdefault(linker.lexicon.stems(spelt), spelt) for spelt in times.index}
    named = mentions.merge(kinds[keys].assign(phrase=kinds["spelt"].map(spelling).astype(str)), on=keys)
    members = (
        named.assign(subject=named["subject"].where(named["certainty"] != "absent"))
        .groupby(["cluster", "phrase"])
        .agg(mentions=("phrase", "size"), subjects=("subject", "nunique"))
    )
    return Mined(named, members.sort_values("mentions", ascending=False, kind="stable").reset_index())
