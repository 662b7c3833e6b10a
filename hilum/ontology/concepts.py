"""The ontology in memory."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

import networkx as nx


class Kind(StrEnum):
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

    def __repr__(self) -> str:
        return f"{self.kind} '{self.id}'"

    @property
    def is_head(self) -> bool:
        """Whether its terms name a finding, not something said of one."""
        return self.kind in (Kind.FEATURE, Kind.DISORDER)


@dataclass(frozen=True, slots=True, kw_only=True)
class Pattern:
    """One way to form a disorder: any of the features, at any of the sites, with all of the modifiers."""

    features: frozenset[Concept]
    sites: frozenset[Concept]
    modifiers: frozenset[Concept]
    unless: frozenset[Concept]
    beside: frozenset[Concept]


@dataclass(frozen=True, slots=True, kw_only=True)
class Review:
    """A reviewed phrase, which beats composition: where it would be `source`, it is `target`."""

    phrase: str  # "" is any
    source: Concept | None  # None is any
    target: Concept | None  # None is no finding at all
    site: Concept | None  # None is everywhere


class Ontology:
    """Concepts, what lies above each, and the reviews in the order in which they apply."""

    def __init__(self, concepts: Iterable[Concept], reviews: Iterable[Review] = ()) -> None:
        self.reviews = list(reviews)
        self.concepts = {(concept.kind, concept.id): concept for concept in concepts}
        self.hierarchy: nx.DiGraph[Concept] = nx.DiGraph()
        self.hierarchy.add_nodes_from(self.concepts.values())
        self.hierarchy.add_edges_from((child, parent) for child in self.concepts.values() for parent in child.parents)
        self._above = {c: frozenset({c, *nx.descendants(self.hierarchy, c)}) for c in self.concepts.values()}
        self._flags = {c: frozenset(flag for up in above for flag in up.flags) for c, above in self._above.items()}

    def of_kind(self, kind: Kind) -> list[Concept]:
        return [concept for concept in self.concepts.values() if concept.kind is kind]

    def above(self, *concepts: Concept) -> frozenset[Concept]:
        """These concepts and all their ancestors."""
        if len(concepts) == 1:
            return self._above[concepts[0]]
        return frozenset().union(*map(self._above.__getitem__, concepts))

    def is_below(self, concept: Concept, other: Concept) -> bool:
        return concept is not other and other in self._above[concept]

    def most_specific(self, concepts: Iterable[Concept]) -> list[Concept]:
        unique = set(concepts)
        lowest = unique.difference(*(self._above[own] - {own} for own in unique)) if len(unique) > 1 else unique
        return sorted(lowest, key=lambda concept: concept.id)

    def has_flag(self, concept: Concept, flag: str) -> bool:
        """Whether the concept, or one above it, sets this flag."""
        return flag in self._flags[concept]

    @staticmethod
    def terms_of(concept: Concept) -> list[str]:
        """Its own terms, and those of the features that form it with no site or modifier said."""
        return concept.terms + [
            term
            for pattern in concept.patterns
            for feature in sorted(pattern.features, key=lambda own: own.id)
            if not pattern.modifiers and not pattern.sites.isdisjoint(feature.default_sites)
            for term in feature.terms
        ]

    def homes(self, disorder: Concept) -> list[Concept]:
        """Where a disorder lies: the sites that it or its patterns name, else those of its parents."""
        own = {*disorder.sites, *(site for pattern in disorder.patterns for site in pattern.sites)}
        found = own or {site for parent in disorder.parents for site in self.homes(parent)}
        return sorted(found, key=lambda site: site.id)
