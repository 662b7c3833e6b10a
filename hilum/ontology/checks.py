"""What makes an ontology unsound, beyond links to concepts that do not exist."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import networkx as nx

from hilum.ontology.concepts import UNCLASSIFIED, Concept, Concepts, Kind, Ontology
from hilum.ontology.words import spelling

_MAX_DEPTH = 25  # the embedded store stops a path at 30 steps
_REQUIRED_IDS = {
    Kind.DISORDER: ("finding", "abnormality", "lung_abnormality", UNCLASSIFIED),
    Kind.ANATOMY: ("thorax",),
    Kind.FEATURE: ("enlargement",),
    Kind.MODIFIER: ("side", "bilateral", "change", "paired", "malpositioned", "well_placed"),
}
_EXCLUSIVE_MODIFIERS = ("side", "change")  # a word may say two things, but not two sides or two changes

_Context = tuple[Concept | None, Concepts]  # a site, or None if none is stated, and some modifiers


def find_faults(ontology: Ontology) -> Iterator[str]:
    """A sentence about each fault."""
    yield from _missing_concepts(ontology)
    yield from _hierarchy_faults(ontology)
    yield from _term_faults(ontology)


def _missing_concepts(ontology: Ontology) -> Iterator[str]:
    for kind, ids in _REQUIRED_IDS.items():
        for id_ in ids:
            if (kind, id_) not in ontology.concepts:
                yield f"The {kind} '{id_}' is missing, and hilum needs it."


def _hierarchy_faults(ontology: Ontology) -> Iterator[str]:
    cycles = list(nx.simple_cycles(ontology.hierarchy))
    for cycle in cycles:
        route = " → ".join(concept.id for concept in [*cycle, cycle[0]])
        yield f"skos:broader goes in a cycle: {route}. Remove one of its links."
    if cycles:
        return
    longest_path = nx.dag_longest_path(ontology.hierarchy)
    if len(longest_path) > _MAX_DEPTH:
        yield f"The {longest_path[0]} lies more than {_MAX_DEPTH} levels deep. Flatten the hierarchy above it."


def clashing_terms(ontology: Ontology) -> Iterator[tuple[tuple[str, ...], Concept, Concept]]:
    """Each term that names two concepts which nothing tells apart, with those."""
    for words, concepts in ontology.concepts_by_term().items():
        for first, second in combinations(concepts, 2):
            if words and _cannot_share_term(ontology, first, second):
                yield words, first, second


def _term_faults(ontology: Ontology) -> Iterator[str]:
    for concept in ontology.concepts.values():
        if not all(map(spelling, concept.terms)):
            yield f"The {concept} has an empty term. Remove it."
    for words, first, second in clashing_terms(ontology):
        yield (
            f"The term '{' '.join(words)}' names both the {first} and the {second}, "
            "and no site or modifier tells them apart. Remove it from one."
        )


def _cannot_share_term(ontology: Ontology, first: Concept, second: Concept) -> bool:
    if first.kind is not second.kind:
        return first.is_head and second.is_head
    if first.kind is Kind.MODIFIER:
        shared_parents = set(first.parents) & set(second.parents)
        return any(parent.id in _EXCLUSIVE_MODIFIERS for parent in shared_parents)
    if first.kind is Kind.FEATURE:
        first_forms = _disorders_by_context(ontology, first)
        second_forms = _disorders_by_context(ontology, second)
        shared_contexts = first_forms.keys() & second_forms.keys()
        return any(first_forms[context] != second_forms[context] for context in shared_contexts)
    return True


def _disorders_by_context(ontology: Ontology, feature: Concept) -> dict[_Context, set[Concept]]:
    """The disorders that a feature forms in each context."""
    disorders: dict[_Context, set[Concept]] = defaultdict(set)
    for disorder in ontology.of_kind(Kind.DISORDER):
        for pattern in disorder.patterns:
            if feature not in pattern.features:
                continue
            for site in pattern.sites:
                disorders[site, pattern.modifiers].add(disorder)
            needs_stated_site = bool(pattern.sites) and pattern.sites.isdisjoint(feature.default_sites)
            if not needs_stated_site:
                disorders[None, pattern.modifiers].add(disorder)
    return disorders
