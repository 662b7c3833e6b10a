"""Words that describe a feature, although the extractor did not relate them to it.

Features and the entities that are `describing` them are given by their positions in the sentence's entities.
"""

from hilum.extraction import EntityType, Extraction


def site_after_of(sentence: Extraction, feature: int, describing: list[int]) -> list[int]:
    """In "redistribution of the pleural fluid", the site is the first feature's as well as the second's."""
    site = _next_site(sentence, feature, describing)
    if site is None:
        return []
    between = sentence.text[sentence.entities[feature].end : sentence.entities[feature + 1].start]
    return [site] if between.split() in (["of"], ["of", "the"]) else []


def unrelated_side(sentence: Extraction, feature: int, describing: list[int], related: set[int]) -> list[int]:
    """The first feature takes the last location before it that is `related` to none: "right XXXX, tip in the SVC"."""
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
