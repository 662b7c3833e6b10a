"""A reader's correction of a sentence: from words to offsets, and to and from the log."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hilum.errors import InputError
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.ontology import WORD


class Marked(NamedTuple):
    """An entity as a reader gives it."""

    words: str
    kind: Certainty | EntityType | None  # a certainty is a feature's, and None takes the entity away
    about: Sequence[int] = ()  # the features that it describes or suggests, by position among those given
    near: int = 0  # where words that occur twice are looked for


def marks_of(sentence: Extraction) -> list[Marked]:
    return [
        Marked(
            sentence.words_of(n), own.certainty or own.type, [to for by, to in sentence.relations if by == n], own.start
        )
        for n, own in enumerate(sentence.entities)
    ]


def corrected(text: str, marks: Sequence[Marked]) -> Extraction:
    """
    >>> marks = [Marked("left", EntityType.LOCATION, [1]), Marked("effusion", Certainty.ABSENT)]
    >>> corrected("No left effusion.", marks).entities[1][1:3]
    (8, 16)
    """
    starts, ends = ({word.span()[side] for word in WORD.finditer(text)} for side in (0, 1))
    placed: dict[int, Entity] = {}
    for n, (words, kind, _, near) in enumerate(marks):
        if not kind or not words.strip():
            continue
        found = (own.span() for own in re.finditer(r"\s*".join(map(re.escape, WORD.findall(words))), text, re.I))
        whole = [(start, end) for start, end in found if start in starts and end in ends]
        free = [span for span in whole if all(own.end <= span[0] or span[1] <= own.start for own in placed.values())]
        if not free:
            cause = "overlap those of another row" if whole else "are not whole words of the sentence"
            raise InputError(f"The words of row {n + 1} {cause}. Change them, or remove the row.")
        start, end = min(free, key=lambda span: abs(span[0] - near))
        placed[n] = (
            Entity(EntityType.FEATURE, start, end, kind) if isinstance(kind, Certainty) else Entity(kind, start, end)
        )
    order = sorted(placed, key=lambda n: placed[n].start)
    pairs = ((n, to) for n in order for to in marks[n].about if to != n and to in placed and placed[to].certainty)
    relations = sorted(Relation(order.index(source), order.index(feature)) for source, feature in pairs)
    return Extraction(text, tuple(placed[n] for n in order), tuple(relations))


def as_record(sentence: Extraction) -> dict[str, Any]:
    return {"text": sentence.text, "entities": sentence.entities, "relations": sentence.relations}


def from_record(record: Mapping[str, Any]) -> Extraction:
    entities = (
        Entity(EntityType(t), start, end, sure and Certainty(sure)) for t, start, end, sure in record["entities"]
    )
    return Extraction(record["text"], tuple(entities), tuple(Relation(*pair) for pair in record["relations"]))
