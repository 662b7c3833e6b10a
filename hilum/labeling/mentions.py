"""A sentence's features, each with the words that describe it."""

import re
from typing import NamedTuple

from hilum.extraction import Certainty, EntityType, Extraction
from hilum.ontology import WORD, Kind, Linker

_JOINS_A_PAIR = re.compile(r"(?i)\s*(?:and|or|nor|/|and/or)\s*")


class Mention(NamedTuple):
    feature: str
    phrases: tuple[str, ...]  # its sites and adjectives
    certainty: Certainty
    start: int  # characters into the sentence, with as much of `phrases` as no other feature comes between
    end: int
    suggested_by: tuple[int, ...]  # other mentions, by position
    paired: bool  # with the mention before, as in "pleural effusion or thickening"


def mentions_in(sentence: Extraction, linker: Linker) -> list[Mention]:
    entities = sentence.entities
    named = _named_features(sentence, linker)
    order, mentions = list(named), []
    for n, words in named.items():
        sources = [source for source, feature in sentence.relations if feature == n]
        describing = [source for source in sources if entities[source].type is not EntityType.FEATURE]
        reached = [own for own in (n, *describing) if not any(min(own, n) < other < max(own, n) for other in named)]
        gap = sentence.text[entities[n - 1].end : entities[n].start] if n - 1 in named else ""
        mentions.append(
            Mention(
                words,
                _phrases(sentence, describing),
                entities[n].certainty or Certainty.PRESENT,
                entities[min(reached)].start,
                entities[max(reached)].end,
                tuple(order.index(source) for source in sources if source in named),
                bool(_JOINS_A_PAIR.fullmatch(gap)),
            )
        )
    return mentions


def _named_features(sentence: Extraction, linker: Linker) -> dict[int, str]:
    """The words of each feature that is stated, by its position among the entities.

    A longer term wins over the extractor's span: "surgical" "emphysema" is one thing, and "glenoid" "cavity" is none.
    """
    stated = [n for n, entity in enumerate(sentence.entities) if entity.certainty not in (None, Certainty.HYPOTHETICAL)]
    if not stated:
        return {}
    words = list(WORD.finditer(sentence.text))
    long_terms = [
        (words[term.first].start(), words[term.stop - 1].end(), term.concepts)
        for term in linker.lexicon.find([word[0] for word in words])
        if term.stop - term.first > 1
    ]
    named, taken_to = {}, 0
    for n in stated:
        _, start, end, _ = sentence.entities[n]
        for first, stop, concepts in long_terms:
            if first < end and start < stop and linker.stands_alone(concepts):
                start, end = min(start, first), max(end, stop)
            elif first < start and end == stop and all(concept.kind is Kind.ANATOMY for concept in concepts):
                end = 0
        if end > taken_to:
            named[n], taken_to = sentence.text[start:end], end
    return named


def _phrases(sentence: Extraction, entities: list[int]) -> tuple[str, ...]:
    """The entities' words, with neighbours joined, since a term may cross them: "upper" "mediastinum"."""
    spans: list[tuple[int, int]] = []
    for _, start, end, _ in (sentence.entities[n] for n in sorted(entities)):
        touches = spans and not sentence.text[spans[-1][1] : start].strip(" -")
        spans.append((spans.pop()[0] if touches else start, end))
    return tuple(sentence.text[start:end] for start, end in spans)
