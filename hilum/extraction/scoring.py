"""Score extractions against annotated sentences."""

from collections.abc import Sequence

from hilum.extraction.records import Entity, Extraction

ENTITIES = "entities"
FEATURES_WITH_CERTAINTY = "features with certainty"
RELATIONS = "relations"


def score_extractions(found: Sequence[Extraction], annotated: Sequence[Extraction]) -> dict[str, float]:
    """Micro F1. An entity needs its exact span and type; a relation needs that of both of its entities."""
    found_items = _scored_items(found)
    annotated_items = _scored_items(annotated)
    return {name: _f1(found_items[name], annotated_items[name]) for name in found_items}


def _scored_items(sentences: Sequence[Extraction]) -> dict[str, set[object]]:
    """For each score, the things that it counts, each with the number of its sentence."""
    entities: set[object] = set()
    features: set[object] = set()
    relations: set[object] = set()
    for row, sentence in enumerate(sentences):
        for entity in sentence.entities:
            entities.add((row, _without_certainty(entity)))
            if entity.certainty:
                features.add((row, entity))
        for relation in sentence.relations:
            source = _without_certainty(sentence.entities[relation.source])
            feature = _without_certainty(sentence.entities[relation.feature])
            relations.add((row, source, feature))
    return {ENTITIES: entities, FEATURES_WITH_CERTAINTY: features, RELATIONS: relations}


def _without_certainty(entity: Entity) -> Entity:
    return Entity(entity.type, entity.start, entity.end)


def _f1(found: set[object], annotated: set[object]) -> float:
    return 2 * len(found & annotated) / max(1, len(found) + len(annotated))
