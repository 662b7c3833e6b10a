"""The ontology in memory."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from math import inf

import networkx as nx

from hilum.ontology.details import Grade
from hilum.ontology.words import spelling

UNCLASSIFIED = "unclassified"  # the id of the disorder that holds the findings which fit no other


class Kind(StrEnum):
    """The hierarchy that a concept belongs to."""

    ANATOMY = "anatomy"
    FEATURE = "feature"
    MODIFIER = "modifier"
    DISORDER = "disorder"


@dataclass(eq=False, slots=True, kw_only=True)
class Concept:
    """A node of one of the four hierarchies. docs/ontology.md explains the properties."""

    kind: Kind
    id: str
    name: str
    terms: list[str] = field(default_factory=list)
    parents: list["Concept"] = field(default_factory=list)
    patterns: list["Pattern"] = field(default_factory=list)
    sites: list["Concept"] = field(default_factory=list)
    default_sites: list["Concept"] = field(default_factory=list)
    refers_to: list["Concept"] = field(default_factory=list)
    implies: list["Concept"] = field(default_factory=list)
    flags: frozenset[str] = frozenset()
    matches: list[str] = field(default_factory=list)  # the same concept in RadLex or MeSH
    grade: Grade | None = None
    measured_from: list["Concept"] = field(default_factory=list)  # the landmarks for which a device's limits hold
    examined_by: list[str] = field(default_factory=list)
    lower_limit: float = -inf
    upper_limit: float = inf

    def __repr__(self) -> str:
        return f"{self.kind} '{self.id}'"

    @property
    def is_head(self) -> bool:
        """Whether its terms name a finding, not something said of one."""
        return self.kind in (Kind.FEATURE, Kind.DISORDER)

    def allows(self, measured: float) -> bool:
        return self.lower_limit <= measured <= self.upper_limit


Concepts = frozenset[Concept]


@dataclass(frozen=True, slots=True, kw_only=True)
class Pattern:
    """One way to form a disorder: any of the features, at any of the sites, with all of the modifiers."""

    features: Concepts
    sites: Concepts
    modifiers: Concepts
    unless: Concepts  # none of these sites and modifiers may be stated
    beside: Concepts  # one of these disorders must be in the same sentence


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """A reviewed phrase, which beats composition: where it would be `source`, it is `target`."""

    phrase: str  # "" is any
    source: Concept | None  # None is any
    target: Concept | None  # None is no finding at all
    site: Concept | None  # None is everywhere
    is_exact: bool = False  # it covers the phrase as `Phrases` names it, and not all that holds its words


class Ontology:
    """Concepts, what lies above each, and the reviews in the order in which they apply."""

    def __init__(self, concepts: Iterable[Concept], reviews: Iterable[Review] = ()) -> None:
        self.reviews = list(reviews)
        self.concepts = {(concept.kind, concept.id): concept for concept in concepts}
        self.hierarchy: nx.DiGraph[Concept] = nx.DiGraph()
        self.hierarchy.add_nodes_from(self.concepts.values())
        self.hierarchy.add_edges_from((child, parent) for child in self.concepts.values() for parent in child.parents)
        self._above: dict[Concept, Concepts] = {}
        self._flags: dict[Concept, frozenset[str]] = {}
        for concept in self.concepts.values():
            # Edges lead from child to parent, so what networkx calls descendants are the ancestors.
            lineage = frozenset({concept, *nx.descendants(self.hierarchy, concept)})
            self._above[concept] = lineage
            self._flags[concept] = frozenset(flag for ancestor in lineage for flag in ancestor.flags)

    def of_kind(self, kind: Kind) -> list[Concept]:
        return [concept for concept in self.concepts.values() if concept.kind is kind]

    def concepts_by_term(self) -> dict[tuple[str, ...], list[Concept]]:
        """The concepts that each term names, by the spelling of its words."""
        by_term: dict[tuple[str, ...], list[Concept]] = {}
        for concept in self.concepts.values():
            for words in sorted({spelling(term) for term in concept.terms}):
                by_term.setdefault(words, []).append(concept)
        return by_term

    def above(self, *concepts: Concept) -> Concepts:
        """These concepts and all their ancestors."""
        if len(concepts) == 1:
            return self._above[concepts[0]]
        lineages = [self._above[concept] for concept in concepts]
        return frozenset().union(*lineages)

    def is_below(self, concept: Concept, other: Concept) -> bool:
        """Whether `other` is an ancestor of the concept."""
        return concept is not other and other in self._above[concept]

    def most_specific(self, concepts: Iterable[Concept]) -> list[Concept]:
        """Those of the concepts that are not an ancestor of another, in the order of their ids."""
        unique = set(concepts)
        if len(unique) <= 1:
            return list(unique)
        ancestors: set[Concept] = set()
        for concept in unique:
            ancestors |= self._above[concept] - {concept}
        return sorted_by_id(unique - ancestors)

    def has_flag(self, concept: Concept, flag: str) -> bool:
        """Whether the concept, or one above it, sets this flag."""
        return flag in self._flags[concept]

    def examinations_for(self, disorders: Iterable[Concept]) -> set[str]:
        """What hl:examinedBy says of these disorders, or else of the nearest above them."""
        stating = [disorder for disorder in self.above(*disorders) if disorder.examined_by]
        return {name for disorder in self.most_specific(stating) for name in disorder.examined_by}

    @staticmethod
    def terms_of(concept: Concept) -> list[str]:
        """Its own terms, and those of the features that form it with no site or modifier stated."""
        terms = list(concept.terms)
        for pattern in concept.patterns:
            if pattern.modifiers:
                continue
            for feature in sorted_by_id(pattern.features):
                if not pattern.sites.isdisjoint(feature.default_sites):
                    terms += feature.terms
        return terms

    def homes(self, disorder: Concept) -> list[Concept]:
        """Where a disorder lies: the sites that it or its patterns name, else those of its parents."""
        sites = set(disorder.sites)
        for pattern in disorder.patterns:
            sites |= pattern.sites
        if not sites:
            for parent in disorder.parents:
                sites.update(self.homes(parent))
        return sorted_by_id(sites)


def sorted_by_id(concepts: Iterable[Concept]) -> list[Concept]:
    return sorted(concepts, key=lambda concept: concept.id)
