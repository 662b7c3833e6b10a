"""What makes an ontology unsound, beyond links that dangle."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import networkx as nx

from hilum.ontology.concepts import Concept, Kind, Ontology
from hilum.ontology.words import spelling

MAX_DEPTH = 25  # the embedded store stops a path at 30 steps
REQUIRED = [
    *((Kind.DISORDER, id_) for id_ in ("finding", "abnormality", "unclassified")),
    (Kind.ANATOMY, "thorax"),
    *((Kind.MODIFIER, id_) for id_ in ("side", "change", "paired", "malpositioned")),
]


def find_faults(ontology: Ontology) -> Iterator[str]:
    for kind, id_ in REQUIRED:
        if (kind, id_) not in ontology.concepts:
            yield f"The {kind} '{id_}' is missing, and hilum needs it."
    cycles = list(nx.simple_cycles(ontology.hierarchy))
    for cycle in cycles:
        yield f"skos:broader goes in a cycle: {' → '.join(c.id for c in [*cycle, cycle[0]])}. Remove one of its links."
    if not cycles and len(path := nx.dag_longest_path(ontology.hierarchy)) > MAX_DEPTH:
        yield f"The {path[0]} lies more than {MAX_DEPTH} levels deep. Flatten the hierarchy above it."
    yield from _ambiguous_terms(ontology)


def _ambiguous_terms(ontology: Ontology) -> Iterator[str]:
    named: dict[tuple[str, ...], list[Concept]] = defaultdict(list)
    for concept in ontology.concepts.values():
        for words in {spelling(term) for term in concept.terms}:
            named[words].append(concept)
    for concept in named.pop((), []):
        yield f"The {concept} has an empty term. Remove it."
    for words, concepts in named.items():
        for one, other in combinations(concepts, 2):
            if _clash(ontology, one, other):
                yield (
                    f"The term '{' '.join(words)}' names both the {one} and the {other}, "
                    "and no site or modifier tells them apart. Remove it from one."
                )


def _clash(ontology: Ontology, one: Concept, other: Concept) -> bool:
    if one.kind is other.kind is Kind.MODIFIER:  # a word may say two things, but not two sides or two changes
        return any(parent.id in ("side", "change") for parent in set(one.parents) & set(other.parents))
    if one.kind is other.kind is Kind.FEATURE:
        first, second = _readings(ontology, one), _readings(ontology, other)
        return any(first[context] != second[context] for context in first.keys() & second.keys())
    return one.kind is other.kind or (one.is_head and other.is_head)


def _readings(ontology: Ontology, feature: Concept) -> dict[object, set[Concept]]:
    """The disorders that a feature forms in each context, which is a site and some modifiers."""
    readings: dict[object, set[Concept]] = defaultdict(set)
    for disorder in ontology.of_kind(Kind.DISORDER):
        for pattern in (pattern for pattern in disorder.patterns if feature in pattern.features):
            sites: list[Concept | None] = [*pattern.sites]
            if not sites or pattern.sites & set(feature.default_sites):
                sites.append(None)
            for site in sites:
                readings[site, pattern.modifiers].add(disorder)
    return readings
