"""Score extractions against annotated sentences."""

from collections.abc import Sequence

from hilum.extraction.records import Extraction


def score_extractions(found: Sequence[Extraction], annotated: Sequence[Extraction]) -> dict[str, float]:
    """Micro F1. An entity needs its exact span and type; a relation needs that of both of its entities."""

    def items(sentences: Sequence[Extraction]) -> dict[str, set[object]]:
        entities = [(row, entity) for row, sentence in enumerate(sentences) for entity in sentence.entities]
        return {
            "entities": {(row, entity[:3]) for row, entity in entities},
            "features with certainty": {(row, entity) for row, entity in entities if entity.certainty},
            "relations": {
                (row, sentence.entities[source][:3], sentence.entities[feature][:3])
                for row, sentence in enumerate(sentences)
                for source, feature in sentence.relations
            },
        }

    ours, theirs = items(found), items(annotated)
    return {name: 2 * len(ours[name] & theirs[name]) / max(1, len(ours[name]) + len(theirs[name])) for name in ours}
