"""Read annotated sentences in the inline markup of docs/markup.md."""

import re
from pathlib import Path

from hilum.errors import InputError
from hilum.extraction.formats.word_boundaries import WordBoundaries
from hilum.extraction.records import Certainty, Entity, EntityType, Extraction, Relation
from hilum.files import read_text

_TYPES = {
    "a": EntityType.ANATOMY,
    "l": EntityType.LOCATION,
    "j": EntityType.ADJECTIVE,
    "p": EntityType.PRIOR,
    "d": EntityType.DISTANCE,
    "r": EntityType.ADVICE,
}
_CERTAINTIES = {"+": Certainty.PRESENT, "?": Certainty.UNCERTAIN, "-": Certainty.ABSENT, "~": Certainty.HYPOTHETICAL}
_DEFAULT_NUMBER = "1"  # of a feature that is written without one
_NO_FEATURE = "0"
_PIECE = re.compile(
    r"""
    \[ (?P<words>[^\[\]|]+) \| (?:
        (?P<type>[aljpdr]) (?P<describes>[0-9]*)                                     # [left|l12]
        | (?P<certainty>[-+?~]) (?P<number>[1-9]?) (?: < (?P<suggested_by>[1-9]+) )?  # [pneumonia|?2<1]
    ) \]
    | \\ (?P<escaped>[\[\]])
    | (?P<stray>[\[\]])
    | [^\[\]\\]+ | \\                                                                # plain text
    """,
    re.VERBOSE,
)


def read_markup(path: Path) -> list[Extraction]:
    """The sentences of a file, which has one on each line that is neither blank nor a comment."""
    sentences = []
    for number, raw_line in enumerate(read_text(path).splitlines(), start=1):
        line = raw_line.strip()
        if not line or line.startswith("#"):
            continue
        try:
            sentences.append(parse_markup(line))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}. See docs/markup.md.") from error
    return sentences


def parse_markup(line: str) -> Extraction:
    """One annotated sentence.

    >>> parse_markup("No [left|l] [effusion|-].").relations
    (Relation(source=0, feature=1),)
    """
    text = ""
    entities = []
    tags = []
    for piece in _PIECE.finditer(line):
        if piece["stray"]:
            raise InputError(f"the bracket at column {_column(piece)} is not part of a [words|tag]")
        if piece["words"]:
            start = len(text)
            text += piece["words"]
            entity_type = _TYPES.get(piece["type"], EntityType.FEATURE)
            entities.append(Entity(entity_type, start, len(text), _CERTAINTIES.get(piece["certainty"])))
            tags.append(piece)
        else:
            text += piece["escaped"] or piece[0]
    boundaries = WordBoundaries(text)
    for entity, tag in zip(entities, tags, strict=True):
        if not boundaries.covers_whole_words(entity.start, entity.end):
            raise InputError(f"the entity at column {_column(tag)} does not cover whole words")
    return Extraction(text, tuple(entities), _relations(tags))


def _column(piece: re.Match[str]) -> int:
    return piece.start() + 1


def _relations(tags: list[re.Match[str]]) -> tuple[Relation, ...]:
    features = _features_by_number(tags)
    relations = set()
    for position, tag in enumerate(tags):
        for number in _numbers_named(tag, features):
            if number not in features or features[number] == position:
                raise InputError(
                    f"the entity at column {_column(tag)} names {number}, which is not the number of another feature"
                )
            if tag["certainty"]:
                relations.add(Relation(source=features[number], feature=position))
            else:
                relations.add(Relation(source=position, feature=features[number]))
    return tuple(sorted(relations))


def _features_by_number(tags: list[re.Match[str]]) -> dict[str, int]:
    """The position of each feature among the entities."""
    features = {}
    for position, tag in enumerate(tags):
        if tag["certainty"]:
            number = tag["number"] or _DEFAULT_NUMBER
            if number in features:
                raise InputError("each of its features needs a number of its own")
            features[number] = position
    return features


def _numbers_named(tag: re.Match[str], features: dict[str, int]) -> list[str]:
    """The numbers of the features that suggest this feature, or that this other entity describes."""
    if tag["certainty"]:
        return list(tag["suggested_by"] or "")
    if tag["describes"]:
        return [digit for digit in tag["describes"] if digit != _NO_FEATURE]
    if len(features) > 1:
        raise InputError(f"the entity at column {_column(tag)} needs the numbers of its features, or 0")
    return list(features)
