"""A report's entities and relations as sets, compared as F1-RadGraph compares them (Yu et al., Patterns 2023)."""

from collections.abc import Iterable
from typing import NamedTuple

from hilum.extraction import Certainty, EntityType, Extraction

_SITE_TYPES = (EntityType.ANATOMY, EntityType.LOCATION)
_ANATOMY = "anatomy"

Node = tuple[str, str]  # its words in lower case, and "anatomy" or an observation's certainty


class EntityGraph(NamedTuple):
    entities: frozenset[Node] = frozenset()
    relations: frozenset[tuple[Node, Node]] = frozenset()


def entity_graph(sentences: Iterable[Extraction]) -> EntityGraph:
    """An adjective has the certainty of the feature that it describes. What is only hypothetical is left out."""
    entities: set[Node] = set()
    relations: set[tuple[Node, Node]] = set()
    for sentence in sentences:
        features = {
            position: (sentence.words_of(position).lower(), str(entity.certainty))
            for position, entity in enumerate(sentence.entities)
            if entity.certainty and entity.certainty is not Certainty.HYPOTHETICAL
        }
        entities.update(features.values())
        for source, position in sentence.relations:
            feature = features.get(position)
            if feature:
                node = features.get(source) or _describing_node(sentence, source, feature)
                entities.add(node)
                relations.add((node, feature))
    return EntityGraph(frozenset(entities), frozenset(relations))


def _describing_node(sentence: Extraction, position: int, feature: Node) -> Node:
    _, certainty = feature
    is_site = sentence.entities[position].type in _SITE_TYPES
    return sentence.words_of(position).lower(), _ANATOMY if is_site else certainty
