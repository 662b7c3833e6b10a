"""Words that describe a feature, although the extractor did not relate them to it.

Features and the entities that are `describing` them are given by their positions in the sentence's entities.
"""

from hilum.extraction import EntityType, Extraction
from hilum.ontology import Concept, Kind

Term = tuple[int, int, tuple[Concept, ...]]  # where it starts and ends, in characters, and what it can mean


def modifier_before(sentence: Extraction, first: int, terms: list[Term]) -> list[str]:
    """A modifier that stands right before a mention's `first` entity describes it."""
    free_from = sentence.entities[first - 1].end if first else 0
    mention_start = sentence.entities[first].start
    if mention_start - free_from <= len(", "):
        return []
    return [
        sentence.text[start:end]
        for start, end, concepts in terms
        if end == mention_start - 1
        and start >= free_from
        and all(concept.kind is Kind.MODIFIER for concept in concepts)
    ]


def site_after_of(sentence: Extraction, feature: int, describing: list[int]) -> list[int]:
    """In "redistribution of the pleural fluid", the site is the first feature's as well as the second's."""
    site = _next_site(sentence, feature, describing)
    if site is None:
        return []
    between = sentence.text[sentence.entities[feature].end : sentence.entities[feature + 1].start]
    return [site] if between.split() in (["of"], ["of", "the"]) else []


def unrelated_site_and_side(sentence: Extraction, feature: int, describing: list[int], related: set[int]) -> list[int]:
    """Of the entities that are `related` to no feature, those that this one takes."""
    return _site_after_into(sentence, feature, describing, related) + _side_before(
        sentence, feature, describing, related
    )


def _site_after_into(sentence: Extraction, feature: int, describing: list[int], related: set[int]) -> list[int]:
    site = _next_site(sentence, feature, describing)
    if site is None or site in related:
        return []
    between = sentence.text[sentence.entities[feature].end : sentence.entities[site].start]
    return [site] if " into " in between.lower() else []


def _side_before(sentence: Extraction, feature: int, describing: list[int], related: set[int]) -> list[int]:
    """The first feature takes the last location before it: "right XXXX, tip in the SVC"."""
    earlier = sentence.entities[:feature]
    is_first_feature = not any(entity.certainty for entity in earlier)
    if not is_first_feature or _has(sentence, describing, EntityType.LOCATION):
        return []
    free = [i for i, entity in enumerate(earlier) if entity.type is EntityType.LOCATION and i not in related]
    return free[-1:]


def _next_site(sentence: Extraction, feature: int, describing: list[int]) -> int | None:
    """For a feature that has no site, the one that follows it with only locations between."""
    if _has(sentence, describing, EntityType.ANATOMY):
        return None
    for position in range(feature + 1, len(sentence.entities)):
        entity_type = sentence.entities[position].type
        if entity_type is not EntityType.LOCATION:
            return position if entity_type is EntityType.ANATOMY else None
    return None


def _has(sentence: Extraction, positions: list[int], entity_type: EntityType) -> bool:
    return any(sentence.entities[position].type is entity_type for position in positions)
