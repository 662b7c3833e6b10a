"""Which phrases can take each other's place in a sentence, and leave its annotation true."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from hilum.extraction.records import EntityType, Extraction
from hilum.ontology import Concept, Kind, Linker

_TYPE_OF_KIND = {Kind.ANATOMY: EntityType.ANATOMY, Kind.MODIFIER: EntityType.ADJECTIVE}  # all others are features
_FIXED_TYPES = (EntityType.PRIOR, EntityType.DISTANCE, EntityType.ADVICE)
# A phrase under one of these concepts shapes the rest of its sentence, so it is never swapped.
_FIXED_FEATURES = frozenset(["resolved", "mimic", "technical_fault"])
_FIXED_ADJECTIVES = frozenset(["change", "side", "malpositioned", "well_placed", "broken", "other", "paired"])
_FIXED_SITES = frozenset(["lung_volume"])  # that it "has increased" is no finding, unlike for any other structure
_FEATURE_ADJECTIVE_ENDINGS = ("ed", "ous", "ic", "al", "ive")
_PLACE_ADJECTIVE_ENDING = re.compile(r"(?:ed|al|ar|ic|ous|ive|ary|ly|ing|ent|ac|y)$")
_FREQUENCY_EXPONENT = 0.6  # common phrases come up more often than rare ones, but less so than in the corpus


class Slot(NamedTuple):
    """A role in a sentence. Phrases with the same slot can be swapped."""

    type: EntityType
    is_device: bool = False
    is_side: bool = False
    reads_as_adjective: bool = False  # "calcified" and "pleural", but not "calcification" and "pleura"
    is_adverb: bool = False


DISEASE = Slot(EntityType.FEATURE)
PLAIN_ADJECTIVE = Slot(EntityType.ADJECTIVE)


def slot_of(entity_type: EntityType, phrase: str, linker: Linker) -> Slot | None:
    """The slot of an entity's words, or None if nothing may take their place."""
    if entity_type in _FIXED_TYPES:
        return None
    phrase = phrase.lower()
    terms = linker.lexicon.concepts_in(phrase)
    concepts: tuple[Concept, ...] = terms[0] if len(terms) == 1 else ()
    ancestors = {concept.id for concept in linker.ontology.above(*concepts)}
    if entity_type is EntityType.FEATURE:
        if not linker.stands_alone(concepts) or ancestors & _FIXED_FEATURES:
            return None
        reads_as_adjective = phrase.endswith(_FEATURE_ADJECTIVE_ENDINGS)
        return Slot(entity_type, is_device="device" in ancestors, reads_as_adjective=reads_as_adjective)
    if entity_type is EntityType.ADJECTIVE:
        if not concepts or ancestors & _FIXED_ADJECTIVES:
            return None
        return Slot(entity_type, is_adverb=phrase.endswith("ly"))
    if entity_type is EntityType.ANATOMY and (not concepts or ancestors & _FIXED_SITES):
        return None
    reads_as_adjective = bool(_PLACE_ADJECTIVE_ENDING.search(phrase))
    return Slot(entity_type, is_side="side" in ancestors, reads_as_adjective=reads_as_adjective)


def substitutes_by_slot(sentences: Sequence[Extraction], linker: Linker) -> dict[Slot, list[str]]:
    """The phrases of the sentences and the ontology, each repeated by how often it should be drawn."""
    phrases: list[tuple[EntityType, str]] = []
    for sentence in sentences:
        for position, entity in enumerate(sentence.entities):
            phrases.append((entity.type, sentence.words_of(position).lower()))
    in_sentences = {phrase for _, phrase in phrases}
    for concept in linker.ontology.concepts.values():
        entity_type = _TYPE_OF_KIND.get(concept.kind, EntityType.FEATURE)
        for term in map(str.lower, concept.terms):
            if term not in in_sentences:
                phrases.append((entity_type, term))

    substitutes: dict[Slot, list[str]] = defaultdict(list)
    for (entity_type, phrase), count in sorted(Counter(phrases).items()):
        slot = slot_of(entity_type, phrase, linker)
        if slot:
            substitutes[slot] += [phrase] * round(count**_FREQUENCY_EXPONENT)
    return dict(substitutes)
