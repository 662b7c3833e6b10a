"""A sentence's features, each with the words that describe it."""

import re
from typing import NamedTuple

from hilum.extraction import Certainty, EntityType, Extraction
from hilum.ontology import Concept, Kind, Linker, sizes_in

_JOINS_A_PAIR = re.compile(r"(?i)\s*(?:and|or|nor|/|and/or)\s*")
_SAME_PLACE = re.compile(
    r"(?i)^\W*(?:(?:and/or|or|versus|vs|(?:the|this) appearance)\b|/)"
    r"|\b(?:adjacent|associated|surrounding|underlying)\b"
)
_STATED = frozenset(Certainty) - {Certainty.HYPOTHETICAL}


class Mention(NamedTuple):
    feature: str
    phrases: tuple[str, ...]  # its sites and adjectives
    certainty: Certainty
    start: int  # characters into the sentence, with as much of `phrases` as no other feature comes between
    end: int
    suggested_by: tuple[int, ...]  # other mentions, by position
    paired: bool  # with the mention before, as in "pleural effusion or thickening"
    same_side: bool = False  # as the mention before, even in the sentence before: "versus", "adjacent"


_Term = tuple[int, int, tuple[Concept, ...]]  # where it starts and ends, in characters


def mentions_in(sentence: Extraction, linker: Linker) -> list[Mention]:
    text, entities, relations, _ = sentence
    stated = [n for n, entity in enumerate(entities) if entity.certainty in _STATED]
    if not stated:
        return []
    _, _, edges, found = linker.lexicon.scan(text)
    terms = [(edges[2 * first], edges[2 * stop - 1], concepts) for first, stop, concepts in found]
    named, sizes = _named_features(sentence, stated, terms, linker), sizes_in(text)
    order, used = list(named), {source for source, _ in relations}
    has_left_over = len(used.union(order)) < len(entities)
    mentions: list[Mention] = []
    for position, (n, feature) in enumerate(named.items()):
        sources = [source for source, to in relations if to == n]
        describing = [source for source in sources if not entities[source].certainty]
        if text.startswith(" of ", entities[n].end):
            describing += _place_after_of(sentence, n, describing)
        if has_left_over:
            describing += _place_left_over(sentence, n, describing, used) + _side_left_over(
                sentence, n, describing, used
            )
        before, after = (
            order[position - 1] if position else -1,
            order[position + 1] if n != order[-1] else len(entities),
        )
        reached = [own for own in (n, *describing) if before <= own <= after]
        first, start = min(reached), entities[n].start
        mentions.append(
            Mention(
                feature,
                (*_adjective_left_over(sentence, first, terms), *_phrases(sentence, describing, sizes)),
                entities[n].certainty or Certainty.PRESENT,
                entities[first].start,
                entities[max(reached)].end,
                tuple([order.index(source) for source in sources if source in named]),
                n - 1 in named and bool(_JOINS_A_PAIR.fullmatch(text, entities[n - 1].end, start)),
                bool(_SAME_PLACE.search(text[mentions[-1].end if mentions else 0 : start])),
            )
        )
    return mentions


def _named_features(sentence: Extraction, stated: list[int], terms: list[_Term], linker: Linker) -> dict[int, str]:
    """The words of each feature that is stated, by its position among the entities.

    A longer term wins over the extractor's span: "surgical" "emphysema" is one thing, and "glenoid" "cavity" is none.
    """
    named, taken_to = {}, 0
    for n in stated:
        _, start, end, _ = sentence.entities[n]
        for first, stop, concepts in terms:
            if stop <= start or first >= end or (start <= first and stop <= end):
                continue
            if linker.stands_alone(concepts):
                start, end = min(start, first), max(end, stop)
            elif first < start and end == stop and all(concept.kind is Kind.ANATOMY for concept in concepts):
                end = 0
        if end > taken_to:
            named[n], taken_to = sentence.text[start:end], end
    return named


def _adjective_left_over(sentence: Extraction, first: int, terms: list[_Term]) -> list[str]:
    """A modifier that stands right before a mention describes it, even if the extractor passed over it."""
    free_from, start = sentence.entities[first - 1].end if first else 0, sentence.entities[first].start
    return [
        sentence.text[begin:end]
        for begin, end, concepts in (terms if start - free_from > 2 else ())
        if end == start - 1 and begin >= free_from and all(own.kind is Kind.MODIFIER for own in concepts)
    ]


def _place_left_over(sentence: Extraction, feature: int, describing: list[int], used: set[int]) -> list[int]:
    """A feature with no site takes one that it is said to go "into", and that describes nothing else."""
    entities = sentence.entities
    site = next((n for n in range(feature + 1, len(entities)) if entities[n].type is not EntityType.LOCATION), None)
    if not site or site in used or any(entities[n].type is EntityType.ANATOMY for n in describing):
        return []
    goes_into = " into " in sentence.text[entities[feature].end : entities[site].start].lower()
    return [site] if goes_into and entities[site].type is EntityType.ANATOMY else []


def _place_after_of(sentence: Extraction, feature: int, describing: list[int]) -> list[int]:
    """In "redistribution of the pleural fluid", the site is the first feature's as well as the second's."""
    entities = sentence.entities
    site = next((n for n in range(feature + 1, len(entities)) if entities[n].type is not EntityType.LOCATION), None)
    if not site or any(entities[n].type is EntityType.ANATOMY for n in describing):
        return []
    follows = sentence.text[entities[feature].end : entities[feature + 1].start].split() in (["of"], ["of", "the"])
    return [site] if follows and entities[site].type is EntityType.ANATOMY else []


def _side_left_over(sentence: Extraction, feature: int, describing: list[int], used: set[int]) -> list[int]:
    """The first feature takes a location before it that describes nothing else: "right XXXX, tip in the SVC"."""
    earlier = sentence.entities[:feature]
    if any(own.certainty for own in earlier) or any(
        sentence.entities[n].type is EntityType.LOCATION for n in describing
    ):
        return []
    return [n for n, own in enumerate(earlier) if own.type is EntityType.LOCATION and n not in used][-1:]


def _phrases(sentence: Extraction, entities: list[int], sizes: list[re.Match[str]]) -> list[str]:
    """The entities' words, with neighbours joined, since a term may cross them: "upper" "mediastinum"."""
    spans: list[tuple[int, int]] = []
    for _, start, end, _ in map(sentence.entities.__getitem__, sorted(entities)):
        for size in sizes:  # the extractor may start inside a number, and ".8 cm" is not "8 cm"
            if size.start() < end and start < size.end():
                start, end = min(start, size.start()), max(end, size.end())
        touches = spans and not sentence.text[spans[-1][1] : start].strip(" -")
        spans.append((spans.pop()[0] if touches else start, end))
    return [sentence.text[start:end] for start, end in spans]
