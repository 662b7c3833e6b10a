"""An annotated sentence as the network's inputs, and the answers that it should give for each word."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hilum.extraction.bert.encoding import Encoder
from hilum.extraction.bert.tags import BEGIN_TAG, INSIDE_TAG, Tag
from hilum.extraction.records import Certainty, Extraction
from hilum.ontology import Linker
from hilum.words import MAX_WORDS, WORD

IGNORED = -100  # torch's mark for an answer that no loss counts
_NO_ENTITY = -1
_CERTAINTIES = list(Certainty)


class Example(NamedTuple):
    pieces: list[int]
    firsts: list[int]
    tags: list[int]
    certainties: list[int]  # a position in Certainty, or IGNORED outside features
    relations: NDArray[np.int8]  # [source word, feature word]: 1, 0 or IGNORED


def make_example(sentence: Extraction, encoder: Encoder, linker: Linker) -> Example:
    matches = list(WORD.finditer(sentence.text))[:MAX_WORDS]
    words = [match[0] for match in matches]
    tags: list[int] = [Tag.OUTSIDE] * len(words)
    certainties = [IGNORED] * len(words)
    entity_of_word = np.full(len(words), _NO_ENTITY)
    for position, entity in enumerate(sentence.entities):
        tag = BEGIN_TAG[entity.type]
        for word, match in enumerate(matches):
            if match.start() < entity.end and entity.start < match.end():
                entity_of_word[word] = position
                certainties[word] = _CERTAINTIES.index(entity.certainty) if entity.certainty else IGNORED
                tags[word] = tag
                tag = INSIDE_TAG[entity.type]

    # Labelling also offers the network the lexicon's terms, so it learns which of those describe nothing.
    may_be_source = entity_of_word != _NO_ENTITY
    for term in linker.lexicon.find(words):
        may_be_source[term.first : term.stop] = True
    is_feature = np.array(certainties) != IGNORED
    in_different_entities = entity_of_word[:, None] != entity_of_word[None]
    counted = may_be_source[:, None] & is_feature[None] & in_different_entities
    relations = np.where(counted, _related_words(sentence, entity_of_word), IGNORED).astype(np.int8)

    encoded = encoder.encode(words)
    return Example(encoded.pieces, encoded.firsts, tags, certainties, relations)


def _related_words(sentence: Extraction, entity_of_word: NDArray[np.int64]) -> NDArray[np.int8]:
    """[source word, feature word]: 1 where the words' entities are related, and otherwise 0."""
    size = len(sentence.entities) + 1  # _NO_ENTITY picks the last row and column, which stay 0
    related_entities = np.zeros((size, size), dtype=np.int8)
    for source, feature in sentence.relations:
        related_entities[source, feature] = 1
    return related_entities[entity_of_word][:, entity_of_word]
