"""Read annotated sentences in the inline markup of docs/markup.md."""

import re
from pathlib import Path

from hilum.errors import InputError
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.files import read_text
from hilum.ontology import WORD

_TYPES = {"a": EntityType.ANATOMY, "l": EntityType.LOCATION, "j": EntityType.ADJECTIVE}
_CERTAINTIES = dict(zip("+?-~", Certainty, strict=True))
_PIECE = re.compile(
    r"\[(?P<words>[^\[\]|]+)\|(?:(?P<type>[alj])(?P<of>[0-9]*)|(?P<sure>[-+?~])(?P<number>[1-9]?)(?:<(?P<by>[1-9]+))?)\]"
    r"|\\(?P<escaped>[\[\]])|(?P<stray>[\[\]])|[^\[\]\\]+|\\"
)


def parse_markup(line: str) -> Extraction:
    """One annotated sentence.

    >>> parse_markup("No [left|l] [effusion|-].").relations
    (Relation(source=0, feature=1),)
    """
    text, entities, tags = "", [], []
    for piece in _PIECE.finditer(line):
        if piece["stray"]:
            raise InputError(f"the bracket at column {piece.start() + 1} is not part of a [words|tag]")
        if words := piece["words"]:
            type_ = _TYPES.get(piece["type"], EntityType.FEATURE)
            entities.append(Entity(type_, len(text), len(text) + len(words), _CERTAINTIES.get(piece["sure"])))
            tags.append(piece)
        text += words or piece["escaped"] or piece[0]
    starts, ends = ({word.span()[side] for word in WORD.finditer(text)} for side in (0, 1))
    for entity, tag in zip(entities, tags, strict=True):
        if entity.start not in starts or entity.end not in ends:
            raise InputError(f"the entity at column {tag.start() + 1} does not cover whole words")
    return Extraction(text, tuple(entities), _relations(tags))


def _relations(tags: list[re.Match[str]]) -> tuple[Relation, ...]:
    features = [position for position, tag in enumerate(tags) if tag["sure"]]
    numbered = {tags[position]["number"] or "1": position for position in features}
    if len(numbered) < len(features):
        raise InputError("each of its features needs a number of its own")
    relations = set()
    for position, tag in enumerate(tags):
        if tag["type"] and not tag["of"] and len(features) > 1:
            raise InputError(f"the entity at column {tag.start() + 1} needs the numbers of its features, or 0")
        numbers = (tag["of"] or "".join(numbered)) if tag["type"] else tag["by"] or ""
        for number in numbers.replace("0", ""):
            if numbered.get(number, position) == position:
                raise InputError(f"the entity at column {tag.start() + 1} names {number}, which is no other feature")
            other = numbered[number]
            relations.add(Relation(position, other) if tag["type"] else Relation(other, position))
    return tuple(sorted(relations))


def read_markup(path: Path) -> list[Extraction]:
    sentences = []
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        if line and not line.startswith("#"):
            try:
                sentences.append(parse_markup(line))
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}. See docs/markup.md.") from error
    return sentences
