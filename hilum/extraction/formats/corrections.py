"""A reader's correction of a sentence: from words to offsets, and to and from the log."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from hilum.errors import InputError
from hilum.extraction.formats.word_boundaries import WordBoundaries
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.words import WORD


class Marked(NamedTuple):
    """An entity as a reader gives it."""

    words: str
    kind: Certainty | EntityType | None  # a certainty is a feature's, and None takes the entity away
    about: Sequence[int] = ()  # the features that it describes or suggests, by position among those given
    near: int = 0  # where words that occur twice are looked for


def marks_of(sentence: Extraction) -> list[Marked]:
    """The sentence's entities, in the form in which a reader corrects them."""
    marks = []
    for position, entity in enumerate(sentence.entities):
        about = [relation.feature for relation in sentence.relations if relation.source == position]
        marks.append(Marked(sentence.words_of(position), entity.certainty or entity.type, about, entity.start))
    return marks


def corrected(text: str, marks: Sequence[Marked]) -> Extraction:
    """The sentence with the entities and relations that a reader has marked, one in each row of a form.

    >>> marks = [Marked("left", EntityType.LOCATION, [1]), Marked("effusion", Certainty.ABSENT)]
    >>> effusion = corrected("No left effusion.", marks).entities[1]
    >>> effusion.start, effusion.end
    (8, 16)
    """
    entity_of_row: dict[int, Entity] = {}
    for row, mark in enumerate(marks):
        if not mark.kind or not mark.words.strip():
            continue
        start, end = _locate(text, mark, row, taken=entity_of_row.values())
        if isinstance(mark.kind, Certainty):
            entity_of_row[row] = Entity(EntityType.FEATURE, start, end, mark.kind)
        else:
            entity_of_row[row] = Entity(mark.kind, start, end)

    rows = sorted(entity_of_row, key=lambda row: entity_of_row[row].start)
    feature_rows = {row for row in rows if entity_of_row[row].certainty}
    relations = []
    for row in rows:
        for target in marks[row].about:
            if target != row and target in feature_rows:
                relations.append(Relation(rows.index(row), rows.index(target)))
    return Extraction(text, tuple(entity_of_row[row] for row in rows), tuple(sorted(relations)))


def _locate(text: str, mark: Marked, row: int, taken: Collection[Entity]) -> tuple[int, int]:
    """Where the mark's words start and end in the text, whatever their case and spacing."""
    boundaries = WordBoundaries(text)
    pattern = r"\s*".join(re.escape(word) for word in WORD.findall(mark.words))
    places = [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]
    whole = [(start, end) for start, end in places if boundaries.covers_whole_words(start, end)]
    free = [(start, end) for start, end in whole if not _overlaps(start, end, taken)]
    if not free:
        cause = "overlap those of another row" if whole else "are not whole words of the sentence"
        raise InputError(f"The words of row {row + 1} {cause}. Change them, or remove the row.")
    return min(free, key=lambda place: abs(place[0] - mark.near))


def _overlaps(start: int, end: int, entities: Collection[Entity]) -> bool:
    return any(start < entity.end and entity.start < end for entity in entities)


def as_record(sentence: Extraction) -> dict[str, Any]:
    """The sentence as the log stores it, ready for JSON."""
    return {"text": sentence.text, "entities": sentence.entities, "relations": sentence.relations}


def from_record(record: Mapping[str, Any]) -> Extraction:
    """The reverse of `as_record`."""
    entities = []
    for entity_type, start, end, certainty in record["entities"]:
        entities.append(Entity(EntityType(entity_type), start, end, Certainty(certainty) if certainty else None))
    relations = [Relation(source, feature) for source, feature in record["relations"]]
    return Extraction(record["text"], tuple(entities), tuple(relations))
