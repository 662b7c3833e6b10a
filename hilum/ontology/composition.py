"""Compose a feature, its sites and its modifiers into disorders, by the ontology's patterns."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from hilum.ontology.concepts import UNCLASSIFIED, Concept, Concepts, Kind, Ontology, Pattern, Review, sorted_by_id

NOTHING: Concepts = frozenset()

_Rule = tuple[Concept, Pattern]  # a disorder, and one way to form it


@dataclass(frozen=True, slots=True, kw_only=True)
class Link:
    """What one finding is, in the ontology's terms."""

    disorders: tuple[Concept, ...]  # each most specific match, else `unclassified`
    plain: Concepts  # those of the disorders that no side, narrower site or modifier restricts
    is_vague: bool  # named only by a word such as "disease" or "normal"
    sites: tuple[Concept, ...]
    stated_sites: Concepts  # without a default site
    modifiers: tuple[Concept, ...]
    similarity: float | None = None  # the cosine to the concept, if a vector made the link
    review: Review | None = None  # the last one that applied


class _Context(NamedTuple):
    """What is stated of a finding."""

    sites: Concepts
    modifiers: Concepts
    implied: Concepts  # both of those, and all their ancestors
    beside: Concepts  # the disorders that the rest of its sentence names


class _Formed(NamedTuple):
    """What the heads of a finding form."""

    disorders: set[Concept]
    at_stated_sites: set[Concept]  # those of the disorders that a stated site formed
    assumed_sites: set[Concept]  # the default sites that formed any of the others


class Composer:
    """Turns the concepts that a finding's words name into a `Link`."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self.unclassified = ontology.concepts[Kind.DISORDER, UNCLASSIFIED]
        self._rules_by_head = _rules_by_head(ontology)

    def compose(self, heads: Concepts, context: Concepts, beside: Concepts = NOTHING) -> Link:
        """Link a finding.

        Args:
            heads: The features or disorders that name it.
            context: Its sites and modifiers.
            beside: The disorders that the rest of its sentence names.
        """
        ontology = self._ontology
        sites = frozenset(concept for concept in context if concept.kind is Kind.ANATOMY)
        modifiers = context - sites
        formed = self._form(heads, _Context(sites, modifiers, ontology.above(*context), beside))
        disorders = ontology.most_specific(formed.disorders) or [self.unclassified]
        is_vague = all(ontology.has_flag(head, "needsContext") for head in heads)
        if is_vague and len(sites) > 1:  # "heart and mediastinum normal" speaks of both, though one holds the other
            disorders = sorted_by_id(formed.at_stated_sites.union(disorders))
        return Link(
            disorders=tuple(disorders),
            plain=frozenset(disorder for disorder in disorders if self._is_plain(disorder, sites, modifiers)),
            is_vague=is_vague,
            stated_sites=sites,
            sites=tuple(ontology.most_specific(sites | formed.assumed_sites)),
            modifiers=tuple(sorted_by_id(modifiers)),
        )

    def _form(self, heads: Concepts, context: _Context) -> _Formed:
        formed = _Formed(disorders=set(), at_stated_sites=set(), assumed_sites=set())
        for head in heads:
            if head.kind is Kind.DISORDER:
                formed.disorders.add(head)
            else:
                self._add_feature(formed, head, context)
        implied = context.implied | self._ontology.above(*formed.assumed_sites)
        while refinements := self._refinements(formed.disorders, implied):
            formed.disorders.update(refinements)
        return formed

    def _add_feature(self, formed: _Formed, feature: Concept, context: _Context) -> None:
        """Add what a feature forms: at a stated site, else beside another disorder, else at a default site."""
        rules = self._fitting_rules([feature], context.implied)
        placed = self._at_sites(rules, context.sites)
        formed.at_stated_sites.update(placed)
        if not placed:
            rules = self._fitting_rules([feature], context.implied, context.beside)
            if not any(pattern.beside for _, pattern in rules):
                default_sites = _default_sites(feature, context.modifiers)
                placed = self._at_sites(rules, default_sites)
                if placed:
                    formed.assumed_sites.update(default_sites)
        formed.disorders.update(placed)
        formed.disorders.update(disorder for disorder, pattern in rules if not pattern.sites)

    def _refinements(self, disorders: set[Concept], implied: Concepts) -> set[Concept]:
        """The further disorders that these form, as a fracture forms an old fracture."""
        refinements = set()
        for disorder, pattern in self._fitting_rules(disorders, implied):
            site_fits = not pattern.sites or not pattern.sites.isdisjoint(implied)
            if site_fits and disorder not in disorders:
                refinements.add(disorder)
        return refinements

    def _fitting_rules(self, heads: Iterable[Concept], implied: Concepts, beside: Concepts = NOTHING) -> list[_Rule]:
        """The rules that fit in everything but their site."""
        rules = []
        for head in heads:
            for disorder, pattern in self._rules_by_head[head]:
                if not pattern.modifiers <= implied or not pattern.unless.isdisjoint(implied):
                    continue
                if pattern.beside and pattern.beside.isdisjoint(self._ontology.above(*beside)):
                    continue
                rules.append((disorder, pattern))
        return rules

    def _at_sites(self, rules: list[_Rule], sites: Iterable[Concept]) -> set[Concept]:
        """For each site, the disorders of the nearest patterns: "enlarged" at the heart is not a wide mediastinum."""
        placed = set()
        for site in sites:
            enclosing_sites = self._ontology.above(site)
            disorders_by_site: dict[Concept, list[Concept]] = {}
            for disorder, pattern in rules:
                for pattern_site in pattern.sites & enclosing_sites:
                    disorders_by_site.setdefault(pattern_site, []).append(disorder)
            for nearest_site in self._ontology.most_specific(disorders_by_site):
                placed.update(disorders_by_site[nearest_site])
        return placed

    def _is_plain(self, disorder: Concept, sites: Concepts, modifiers: Concepts) -> bool:
        """Whether a denial covers all of the disorder. One of "the left lung" or "the bases" does not."""
        ontology = self._ontology
        defining_modifiers = {modifier for pattern in disorder.patterns for modifier in pattern.modifiers}
        if not all(ontology.has_flag(modifier, "keepsDenialPlain") for modifier in modifiers - defining_modifiers):
            return False
        whole_sites = ontology.homes(disorder)
        if not sites.isdisjoint(whole_sites):
            return True
        names_a_part = any(ontology.is_below(site, whole) for site in sites for whole in whole_sites)
        return not names_a_part


def _default_sites(feature: Concept, modifiers: Concepts) -> set[Concept]:
    """Those of the modifiers, if they have any, else those of the feature."""
    of_modifiers = {site for modifier in modifiers for site in modifier.default_sites}
    return of_modifiers or set(feature.default_sites)


def _rules_by_head(ontology: Ontology) -> dict[Concept, list[_Rule]]:
    """For each concept, the rules whose features include it or one of its ancestors."""
    direct_rules: dict[Concept, list[_Rule]] = defaultdict(list)
    for disorder in ontology.of_kind(Kind.DISORDER):
        for pattern in disorder.patterns:
            for feature in pattern.features:
                direct_rules[feature].append((disorder, pattern))
    rules = {}
    for concept in ontology.concepts.values():
        rules[concept] = [rule for ancestor in ontology.above(concept) for rule in direct_rules.get(ancestor, ())]
    return rules
