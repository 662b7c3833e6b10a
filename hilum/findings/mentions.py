"""A sentence's features, each with the words that describe it."""

import re
from typing import NamedTuple

from hilum.extraction import Certainty, EntityType, Extraction
from hilum.extraction.rules.cue_words import cue_words
from hilum.findings import left_overs
from hilum.findings.grouping import Phrases
from hilum.findings.phrases import Description, describe
from hilum.ontology import Concept, Linker

_JOINS_A_PAIR = re.compile(r"(?i)\s*(?:and|or|nor|/|and/or)\s*")
_SAME_PLACE = re.compile(
    r"(?i)^\W*(?:(?:and/or|or|versus|vs|(?:the|this) appearance)\b|/)"
    r"|\b(?:adjacent|associated|surrounding|underlying)\b"
)
_DESCRIBE_NOTHING = (EntityType.FEATURE, EntityType.ADVICE)
_STATED = frozenset(Certainty) - {Certainty.HYPOTHETICAL}

Term = tuple[int, int, tuple[Concept, ...]]  # where it starts and ends, in characters, and what it can mean


class Mention(NamedTuple):
    feature: str
    description: Description
    certainty: Certainty
    start: int  # characters into the sentence, with as much of its description as no other feature comes between
    end: int
    suggested_by: tuple[int, ...] = ()  # other mentions, by position
    paired: bool = False  # with the mention before, as in "pleural effusion or thickening"
    same_side: bool = False  # as the mention before, even in the sentence before: "versus", "adjacent"
    cue: str | None = None  # the words that make it absent or uncertain

    @property
    def phrases(self) -> Phrases:
        """Its sites and adjectives."""
        return self.description.phrases


def mentions_in(sentence: Extraction, linker: Linker) -> list[Mention]:
    text, entities, relations, _ = sentence
    stated = [i for i, entity in enumerate(entities) if entity.certainty in _STATED]
    if not stated:
        return []
    terms = _terms_in(text, linker)
    feature_words = _feature_words(sentence, stated, terms, linker)
    features = list(feature_words)
    related = {source for source, _ in relations}
    has_left_overs = len(related.union(features)) < len(entities)

    mentions: list[Mention] = []
    for position, feature in enumerate(features):
        entity = entities[feature]
        sources = [source for source, target in relations if target == feature]
        describing = [source for source in sources if entities[source].type not in _DESCRIBE_NOTHING]
        if text.startswith(" of ", entity.end):
            describing += left_overs.site_after_of(sentence, feature, describing)
        if has_left_overs:
            describing += left_overs.unrelated_side(sentence, feature, describing, related)

        previous_feature = features[position - 1] if position else -1
        next_feature = features[position + 1] if feature != features[-1] else len(entities)
        adjoining = [i for i in (feature, *describing) if previous_feature <= i <= next_feature]
        first = min(adjoining)
        follows_feature = feature - 1 in feature_words
        lead_in = text[mentions[-1].end if mentions else 0 : entity.start]
        mention = Mention(
            feature=feature_words[feature],
            description=describe(sentence, feature, describing, linker),
            certainty=entity.certainty or Certainty.PRESENT,
            start=entities[first].start,
            end=entities[max(adjoining)].end,
            suggested_by=tuple([features.index(source) for source in sources if source in feature_words]),
            paired=follows_feature and bool(_JOINS_A_PAIR.fullmatch(text, entities[feature - 1].end, entity.start)),
            same_side=bool(_SAME_PLACE.search(lead_in)),
            cue=cue_words(linker.lexicon.scan(text), entity),
        )
        mentions.append(mention)
    return mentions


def _terms_in(text: str, linker: Linker) -> list[Term]:
    scan = linker.lexicon.scan(text)
    return [(scan.edges[2 * first], scan.edges[2 * stop - 1], concepts) for first, stop, concepts in scan.terms]


def _feature_words(sentence: Extraction, stated: list[int], terms: list[Term], linker: Linker) -> dict[int, str]:
    """The words of each feature that is stated, by its position among the entities.

    A longer term wins over the extractor's span: "surgical" "emphysema" is one thing, and "glenoid" "cavity" is none.
    """
    words = {}
    taken_to = 0
    for feature in stated:
        _, start, end, _ = sentence.entities[feature]
        is_no_feature = False
        for term_start, term_end, concepts in terms:
            is_apart = term_end <= start or term_start >= end
            if is_apart or (start <= term_start and term_end <= end):
                continue
            if linker.stands_alone(concepts):
                start = min(start, term_start)
                end = max(end, term_end)
            elif term_start < start and term_end == end and not any(map(_keeps_feature, concepts)):
                is_no_feature = True
                break
        if end > taken_to and not is_no_feature:
            words[feature] = sentence.text[start:end]
            taken_to = end
    return words


def _keeps_feature(concept: Concept) -> bool:
    """Whether a term that ends in a feature leaves it one. A hilum that is "more prominent" is prominent."""
    return concept.is_head or concept.id == "worse"
