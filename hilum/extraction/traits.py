"""What a term's meanings allow it to be in a sentence. Worked out once for each term."""

from dataclasses import dataclass
from functools import lru_cache

from hilum.extraction.records import EntityType
from hilum.ontology import Concept, Kind, Linker

_STARTS_STATEMENT = frozenset(["small", "mild", "moderate", "severe", "left", "right", "bilateral", "unchanged"])


@dataclass(frozen=True, slots=True, kw_only=True)
class Traits:
    concepts: tuple[Concept, ...]
    heads: frozenset[Concept]
    context: frozenset[Concept]
    as_context: EntityType  # its type where it is not the feature
    may_be_head: bool
    only_head: bool
    stands_alone: bool
    is_noun: bool  # it can only be a finding, and can take adjectives
    denies: bool
    needs_context: bool
    refers_back: bool
    is_resolved: bool
    opens_statement: bool


@lru_cache(maxsize=20_000)
def traits_of(linker: Linker, concepts: tuple[Concept, ...], is_several_words: bool) -> Traits:
    heads = frozenset(concept for concept in concepts if concept.is_head)
    denies, needs_context = (
        any(linker.ontology.has_flag(own, flag) for own in concepts) for flag in ("denies", "needsContext")
    )
    only_head, refers_back = 0 < len(heads) == len(concepts), any(concept.refers_to for concept in concepts)
    if not linker.sides.isdisjoint(concepts):
        as_context = EntityType.ANATOMY if is_several_words else EntityType.LOCATION
    else:
        as_context = EntityType.ANATOMY if any(own.kind is Kind.ANATOMY for own in concepts) else EntityType.ADJECTIVE
    return Traits(
        concepts=concepts,
        heads=heads,
        context=frozenset(concepts) - heads,
        as_context=as_context,
        may_be_head=bool(heads),
        only_head=only_head,
        stands_alone=linker.stands_alone(concepts),
        is_noun=only_head and not denies and not refers_back and (linker.stands_alone(concepts) or needs_context),
        denies=denies,
        needs_context=needs_context,
        refers_back=refers_back,
        is_resolved=any(own.kind is Kind.MODIFIER and own.id == "resolved" for own in concepts),
        opens_statement=any(own.id in _STARTS_STATEMENT for own in concepts),
    )
