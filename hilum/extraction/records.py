"""What an extractor finds in a sentence. Both extractors, and the markup, give these records."""

from collections.abc import Sequence
from enum import StrEnum
from math import inf
from typing import NamedTuple, Protocol


class EntityType(StrEnum):
    FEATURE = "feature"
    ANATOMY = "anatomy"
    LOCATION = "location"
    ADJECTIVE = "adjective"
    PRIOR = "prior"  # the size, grade or absence of a feature on an earlier film
    DISTANCE = "distance"  # of a device's tip from a landmark
    ADVICE = "advice"  # an examination that is advised, or when it is due


NEED_A_FEATURE = (EntityType.ADJECTIVE, EntityType.PRIOR, EntityType.DISTANCE)  # without one, these say nothing


class Certainty(StrEnum):
    PRESENT = "present"
    UNCERTAIN = "uncertain"
    ABSENT = "absent"
    HYPOTHETICAL = "hypothetical"  # says nothing about this film, so never becomes a finding


class Entity(NamedTuple):
    type: EntityType
    start: int  # characters into the sentence
    end: int  # exclusive
    certainty: Certainty | None = None  # features only


class Relation(NamedTuple):
    """An entity says something about a feature: where it is, what it is like or, being a feature, that it is there.

    These are the only allowed pairs, so an adjective never describes anatomy.
    """

    source: int  # a position in the sentence's `entities`
    feature: int  # likewise


class Extraction(NamedTuple):
    text: str
    entities: tuple[Entity, ...]  # from left to right, never overlapping
    relations: tuple[Relation, ...]
    margin: float = inf  # of the BERT's closest decision; below 1 it is in doubt

    def words_of(self, position: int) -> str:
        """The text of the entity at this position."""
        entity = self.entities[position]
        return self.text[entity.start : entity.end]


class Extractor(Protocol):
    def extract(self, sentences: Sequence[str]) -> list[Extraction]:
        """One extraction a sentence, which depends on that sentence alone."""

    def fingerprint(self, sentence: str) -> str | None:
        """All that the ontology adds to this sentence's extraction, or None if that cannot be told cheaply."""
