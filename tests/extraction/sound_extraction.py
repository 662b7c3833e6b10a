"""What holds for every extraction, whatever made it."""

from hilum.extraction import EntityType
from hilum.words import WORD


def assert_sound(sentence):
    word_edges = set()
    for word in WORD.finditer(sentence.text):
        word_edges.update(word.span())
    entity_edges = []
    for entity in sentence.entities:
        entity_edges += [entity.start, entity.end]
        assert (entity.type is EntityType.FEATURE) == bool(entity.certainty)
    assert entity_edges == sorted(entity_edges)
    assert set(entity_edges) <= word_edges
    for source, feature in sentence.relations:
        assert source != feature
        assert sentence.entities[feature].type is EntityType.FEATURE
