"""What a term's meanings allow it to be in a sentence. Worked out once for each term."""

from dataclasses import dataclass
from functools import lru_cache

from hilum.extraction.records import EntityType
from hilum.ontology import Concept, Kind, Linker

_OPENS_STATEMENT = frozenset(["small", "mild", "moderate", "severe", "left", "right", "bilateral", "unchanged"])


@dataclass(frozen=True, slots=True, kw_only=True)
class Traits:
    """A head is a meaning that can be the feature of a finding. Every other meaning is context."""

    concepts: tuple[Concept, ...]
    heads: frozenset[Concept]
    context: frozenset[Concept]
    as_context: EntityType  # its type where it is not the feature
    may_be_head: bool
    only_head: bool
    stands_alone: bool  # it is a finding even with no site, as "effusion" is and "enlarged" is not
    is_noun: bool  # it can only be a finding, and can take adjectives
    denies: bool  # a word of normality, such as "clear"
    needs_context: bool  # it says nothing alone, such as "findings"
    refers_back: bool  # it stands for an earlier feature, such as "this" or "tip"
    is_resolved: bool
    is_grade: bool
    is_change: bool
    opens_statement: bool  # after a comma, it starts a statement and not the next item of a list


@lru_cache(maxsize=20_000)
def traits_of(linker: Linker, concepts: tuple[Concept, ...], is_several_words: bool) -> Traits:
    heads = frozenset(concept for concept in concepts if concept.is_head)
    only_head = 0 < len(heads) == len(concepts)
    stands_alone = linker.stands_alone(concepts)
    denies = any(linker.ontology.has_flag(concept, "denies") for concept in concepts)
    needs_context = any(linker.ontology.has_flag(concept, "needsContext") for concept in concepts)
    refers_back = any(concept.refers_to for concept in concepts)
    return Traits(
        concepts=concepts,
        heads=heads,
        context=frozenset(concepts) - heads,
        as_context=_type_as_context(linker, concepts, is_several_words),
        may_be_head=bool(heads),
        only_head=only_head,
        stands_alone=stands_alone,
        is_noun=only_head and not denies and not refers_back and (stands_alone or needs_context),
        denies=denies,
        needs_context=needs_context,
        refers_back=refers_back,
        is_resolved=any(concept.kind is Kind.MODIFIER and concept.id == "resolved" for concept in concepts),
        is_grade=any(concept.grade for concept in concepts),
        is_change=any(parent.id == "change" for concept in concepts for parent in concept.parents),
        opens_statement=any(concept.id in _OPENS_STATEMENT for concept in concepts),
    )


def _type_as_context(linker: Linker, concepts: tuple[Concept, ...], is_several_words: bool) -> EntityType:
    if not linker.sides.isdisjoint(concepts):
        return EntityType.ANATOMY if is_several_words else EntityType.LOCATION
    if any(concept.kind is Kind.ANATOMY for concept in concepts):
        return EntityType.ANATOMY
    return EntityType.ADJECTIVE
