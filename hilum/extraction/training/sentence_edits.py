"""Change an annotated sentence's text, and keep its offsets and relations in step."""

from collections.abc import Callable, Sequence

from hilum.extraction.records import Entity, EntityType, Extraction, Relation


def with_entity_inserted(sentence: Extraction, after: int, separator: str, words: str) -> Extraction:
    """The sentence with one more entity, of the same type and certainty as the one that it follows."""
    entities = sentence.entities
    offset = entities[after].end
    added = separator + words
    text = sentence.text[:offset] + added + sentence.text[offset:]
    inserted = entities[after]._replace(start=offset + len(separator), end=offset + len(added))
    earlier = entities[: after + 1]
    later = _shifted(entities[after + 1 :], len(added))

    def moved(position: int) -> int:
        return position + 1 if position > after else position

    relations = tuple(Relation(moved(source), moved(feature)) for source, feature in sentence.relations)
    return Extraction(text, (*earlier, inserted, *later), relations)


def with_relations(sentence: Extraction, added: Sequence[Relation]) -> Extraction:
    return sentence._replace(relations=(*sentence.relations, *added))


def rewritten(
    sentence: Extraction, rewrite_gap: Callable[[str], str], rewrite_entity: Callable[[EntityType, str], str]
) -> Extraction:
    """The sentence with each entity, and each gap around one, rewritten from left to right."""
    text = ""
    entities = []
    done = 0
    for position, entity in enumerate(sentence.entities):
        text += rewrite_gap(sentence.text[done : entity.start])
        if text[-1:].isalnum():  # the new words must not run into their neighbours
            text += " "
        start = len(text)
        text += rewrite_entity(entity.type, sentence.words_of(position))
        entities.append(Entity(entity.type, start, len(text), entity.certainty))
        if sentence.text[entity.end : entity.end + 1].isalnum():
            text += " "
        done = entity.end
    text += rewrite_gap(sentence.text[done:])
    return Extraction(text, tuple(entities), sentence.relations)


def without_full_stop(sentence: Extraction) -> Extraction:
    """For a sentence that ends with a full stop. It stays if it is part of an entity."""
    if sentence.entities and sentence.entities[-1].end == len(sentence.text):
        return sentence
    return sentence._replace(text=sentence.text[:-1])


def joined(first: Extraction, separator: str, second: Extraction) -> Extraction:
    """Two sentences as one, with the separator for the first one's full stop."""
    opening = without_full_stop(first).text + separator
    count = len(first.entities)
    later_relations = tuple(Relation(source + count, feature + count) for source, feature in second.relations)
    return Extraction(
        opening + second.text,
        first.entities + _shifted(second.entities, len(opening)),
        first.relations + later_relations,
    )


def _shifted(entities: Sequence[Entity], characters: int) -> tuple[Entity, ...]:
    return tuple(entity._replace(start=entity.start + characters, end=entity.end + characters) for entity in entities)
