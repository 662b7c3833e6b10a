"""A sentence's features, each with the words that describe it."""

import re
from typing import NamedTuple

from hilum.extraction import Certainty, EntityType, Extraction
from hilum.ontology import SIZE, WORD, Concept, Kind, Linker

_JOINS_A_PAIR = re.compile(r"(?i)\s*(?:and|or|nor|/|and/or)\s*")
_SAME_PLACE = re.compile(
    r"(?i)^\W*(?:(?:and/or|or|versus|vs|(?:the|this) appearance)\b|/)"
    r"|\b(?:adjacent|associated|surrounding|underlying)\b"
)


class Mention(NamedTuple):
    feature: str
    phrases: tuple[str, ...]  # its sites and adjectives
    certainty: Certainty
    start: int  # characters into the sentence, with as much of `phrases` as no other feature comes between
    end: int
    suggested_by: tuple[int, ...]  # other mentions, by position
    paired: bool  # with the mention before, as in "pleural effusion or thickening"
    same_side: bool = False  # as the mention before, even in the sentence before: "versus", "adjacent"


class _Term(NamedTuple):
    start: int
    end: int
    concepts: tuple[Concept, ...]


def mentions_in(sentence: Extraction, linker: Linker) -> list[Mention]:
    if not any(entity.certainty for entity in sentence.entities):
        return []
    words = list(WORD.finditer(sentence.text))
    found = linker.lexicon.find([word[0] for word in words])
    terms = [_Term(words[term.first].start(), words[term.stop - 1].end(), term.concepts) for term in found]
    entities, named = sentence.entities, _named_features(sentence, terms, linker)
    order = list(named)
    mentions: list[Mention] = []
    for n, feature in named.items():
        sources = [source for source, to in sentence.relations if to == n]
        describing = [source for source in sources if entities[source].type is not EntityType.FEATURE]
        describing += _place_left_over(sentence, n, describing) + _side_left_over(sentence, n, describing)
        reached = [own for own in (n, *describing) if not any(min(own, n) < other < max(own, n) for other in named)]
        gap = sentence.text[entities[n - 1].end : entities[n].start] if n - 1 in named else ""
        mentions.append(
            Mention(
                feature,
                (*_adjective_left_over(sentence, min(reached), terms), *_phrases(sentence, describing)),
                entities[n].certainty or Certainty.PRESENT,
                entities[min(reached)].start,
                entities[max(reached)].end,
                tuple(order.index(source) for source in sources if source in named),
                bool(_JOINS_A_PAIR.fullmatch(gap)),
                bool(_SAME_PLACE.search(sentence.text[mentions[-1].end if mentions else 0 : entities[n].start])),
            )
        )
    return mentions


def _named_features(sentence: Extraction, terms: list[_Term], linker: Linker) -> dict[int, str]:
    """The words of each feature that is stated, by its position among the entities.

    A longer term wins over the extractor's span: "surgical" "emphysema" is one thing, and "glenoid" "cavity" is none.
    """
    stated = [n for n, entity in enumerate(sentence.entities) if entity.certainty not in (None, Certainty.HYPOTHETICAL)]
    named, taken_to = {}, 0
    for n in stated:
        _, start, end, _ = sentence.entities[n]
        for first, stop, concepts in terms:
            if first < end and start < stop and linker.stands_alone(concepts):
                start, end = min(start, first), max(end, stop)
            elif first < start and end == stop and all(concept.kind is Kind.ANATOMY for concept in concepts):
                end = 0
        if end > taken_to:
            named[n], taken_to = sentence.text[start:end], end
    return named


def _adjective_left_over(sentence: Extraction, first: int, terms: list[_Term]) -> list[str]:
    """A modifier that stands right before a mention describes it, even if the extractor passed over it."""
    free_from, start = sentence.entities[first - 1].end if first else 0, sentence.entities[first].start
    before = (term for term in terms if term.start >= free_from and term.end == start - 1)
    return [sentence.text[own.start : own.end] for own in before if all(c.kind is Kind.MODIFIER for c in own.concepts)]


def _place_left_over(sentence: Extraction, feature: int, describing: list[int]) -> list[int]:
    """A feature with no site takes one that it is said to go "into", and that describes nothing else."""
    entities, used = sentence.entities, {source for source, _ in sentence.relations}
    site = next((n for n in range(feature + 1, len(entities)) if entities[n].type is not EntityType.LOCATION), None)
    if not site or site in used or any(entities[n].type is EntityType.ANATOMY for n in describing):
        return []
    goes_into = " into " in sentence.text[entities[feature].end : entities[site].start].lower()
    return [site] if goes_into and entities[site].type is EntityType.ANATOMY else []


def _side_left_over(sentence: Extraction, feature: int, describing: list[int]) -> list[int]:
    """The first feature takes a location before it that describes nothing else: "right XXXX, tip in the SVC"."""
    earlier, used = sentence.entities[:feature], {source for source, _ in sentence.relations}
    if any(own.certainty for own in earlier) or any(
        sentence.entities[n].type is EntityType.LOCATION for n in describing
    ):
        return []
    return [n for n, own in enumerate(earlier) if own.type is EntityType.LOCATION and n not in used][-1:]


def _phrases(sentence: Extraction, entities: list[int]) -> tuple[str, ...]:
    """The entities' words, with neighbours joined, since a term may cross them: "upper" "mediastinum"."""
    spans: list[tuple[int, int]] = []
    sizes = list(SIZE.finditer(sentence.text)) if entities else []
    for _, start, end, _ in (sentence.entities[n] for n in sorted(entities)):
        for size in sizes:  # the extractor may start inside a number, and ".8 cm" is not "8 cm"
            if size.start() < end and start < size.end():
                start, end = min(start, size.start()), max(end, size.end())
        touches = spans and not sentence.text[spans[-1][1] : start].strip(" -")
        spans.append((spans.pop()[0] if touches else start, end))
    return tuple(sentence.text[start:end] for start, end in spans)
