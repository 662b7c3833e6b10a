"""Compose a feature, its sites and its modifiers into disorders."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

from hilum.ontology.concepts import Concept, Kind, Ontology, Pattern
from hilum.ontology.lexicon import Lexicon

Concepts = frozenset[Concept]
_NOTHING: Concepts = frozenset()


@dataclass(frozen=True, slots=True, kw_only=True)
class Link:
    """What one finding is, in the ontology's terms."""

    disorders: tuple[Concept, ...]  # each most specific match, else `unclassified`
    plain: Concepts  # those of the disorders that no side, narrower site or modifier restricts
    is_vague: bool  # named only by a word such as "disease" or "normal"
    sites: tuple[Concept, ...]
    stated_sites: frozenset[Concept]  # without a default site
    modifiers: tuple[Concept, ...]


class Linker:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.lexicon = Lexicon(ontology)
        self.unclassified = ontology.concepts[Kind.DISORDER, "unclassified"]
        patterns: dict[Concept, list[tuple[Concept, Pattern]]] = defaultdict(list)
        for disorder in ontology.of_kind(Kind.DISORDER):
            for pattern in disorder.patterns:
                for feature in pattern.features:
                    patterns[feature].append((disorder, pattern))
        self._formed_from = {
            own: [rule for up in ontology.above(own) for rule in patterns.get(up, ())]
            for own in ontology.concepts.values()
        }
        self.compose = lru_cache(maxsize=100_000)(self._compose)
        self.read = lru_cache(maxsize=100_000)(self._read)
        side = ontology.concepts[Kind.MODIFIER, "side"]
        self.sides = frozenset(concept for concept in ontology.concepts.values() if ontology.is_below(concept, side))
        self._standalone = {
            concept
            for concept in ontology.concepts.values()
            if concept.is_head
            and not ontology.has_flag(concept, "needsContext")
            and (concept.kind is Kind.DISORDER or self._forms_disorder(concept))
        }

    def _forms_disorder(self, feature: Concept) -> bool:
        return self.unclassified not in self.compose(frozenset([feature]), _NOTHING).disorders

    def reviewed(self, link: Link, feature: str, context: tuple[str, ...]) -> Link | None:
        """The link once the reviewed phrases have had their say, or None if one of them excludes the finding."""
        for review in self.ontology.reviews:
            if (review.source and review.source not in link.disorders) or not self._holds(
                review.phrase, feature, context
            ):
                continue
            if review.site and review.site not in self.ontology.above(*link.sites):
                continue
            said = link.stated_sites | set(link.modifiers)
            moved = self.compose(frozenset([review.target]), said) if review.target else None
            others = set(link.disorders) - {review.source, self.unclassified} if review.source else set()
            # The old cluster may be a refinement of the new one, and must not come back as such.
            new = (set(moved.disorders) - {review.source} or {review.target}) if moved and review.target else set()
            if not others | new:
                return None
            disorders = tuple(self.ontology.most_specific(filter(None, others | new)))
            link = replace(link, disorders=disorders, plain=link.plain | (moved.plain if moved else set()))
        return link

    def _holds(self, phrase: str, feature: str, context: tuple[str, ...]) -> bool:
        wanted, own = self.lexicon.stems(phrase), self.lexicon.stems(feature)
        return not phrase or (not wanted.isdisjoint(own) and wanted <= own.union(*map(self.lexicon.stems, context)))

    def stands_alone(self, concepts: tuple[Concept, ...]) -> bool:
        """Whether a term with these meanings is a finding even with no site, as "effusion" is and "enlarged" is not."""
        return not self._standalone.isdisjoint(concepts)

    def is_noun(self, feature: str) -> bool:
        """Whether the words keep to their default site, and so borrow none from the finding beside them."""
        terms = self.lexicon.concepts_in(feature)
        return not terms or any(
            self.stands_alone(term) and not any("borrowsSite" in c.flags for c in term) for term in terms
        )

    def _read(self, feature: str, context: tuple[str, ...]) -> tuple[Concepts, Concepts]:
        """The features or disorders that a span names, and the anatomy and modifiers that it and its context name."""
        terms = self.lexicon.concepts_in(feature)
        # The extractor has said that these words are a finding, which makes a looser match safe.
        if not any(c.is_head for term in terms for c in term) and any(
            map(self.stands_alone, near := self.lexicon.near(feature))
        ):
            terms = near
        around = [term for phrase in context for term in self.lexicon.concepts_in(phrase)]
        candidates = [term for term in terms if any(concept.is_head for concept in term)]
        # In "calcified granuloma" the first word could be a finding, but is a modifier.
        head_terms = [term for term in candidates if all(concept.is_head for concept in term)] or candidates[-1:]
        if not any(map(self.stands_alone, head_terms)):  # "infectious process" is an infection
            described = [term for term in (*terms, *around) if self.stands_alone(term)]
            if not head_terms:  # the extractor took "enlarged" for the adjective, and "nodes" for the feature
                described = [term for term in around if any(concept.is_head for concept in term)]
            vague = all(self.ontology.has_flag(c, "needsContext") for term in head_terms for c in term if c.is_head)
            head_terms += described if vague else []
        heads = frozenset(concept for term in head_terms for concept in term if concept.is_head)
        # As the finding itself, "enlarged" is no change, and "high" no malposition.
        said = [term for term in terms if term not in head_terms or self.stands_alone(term)]
        return heads, frozenset(concept for term in (*said, *around) for concept in term if not concept.is_head)

    def _compose(self, heads: Concepts, context: Concepts, beside: Concepts = _NOTHING) -> Link:
        """Link a finding. `beside` holds the disorders that the rest of its sentence names."""
        sites = {concept for concept in context if concept.kind is Kind.ANATOMY}
        modifiers = context - sites
        said = self.ontology.above(*context)
        formed = {head for head in heads if head.kind is Kind.DISORDER}
        assumed: set[Concept] = set()
        at_stated_sites: set[Concept] = set()
        for feature in heads - formed:
            placed = self._at_sites(self._rules({feature}, said, _NOTHING), sites)
            at_stated_sites |= placed
            rules = self._rules({feature}, said, _NOTHING if placed else beside)
            if not placed and not any(pattern.beside for _, pattern in rules):
                defaults = {site for own in modifiers for site in own.default_sites} or {*feature.default_sites}
                placed = self._at_sites(rules, defaults)
                assumed |= defaults if placed else set()
            formed |= placed | {disorder for disorder, pattern in rules if not pattern.sites}
        self._refine(formed, said | self.ontology.above(*assumed))
        disorders = self.ontology.most_specific(formed) or [self.unclassified]
        is_vague = all(self.ontology.has_flag(head, "needsContext") for head in heads)
        if is_vague and len(sites) > 1:  # "heart and mediastinum normal" speaks of both, though one holds the other
            disorders = sorted({*disorders, *at_stated_sites}, key=lambda disorder: disorder.id)
        return Link(
            disorders=tuple(disorders),
            plain=frozenset(disorder for disorder in disorders if self._is_plain(disorder, sites, modifiers)),
            is_vague=is_vague,
            stated_sites=frozenset(sites),
            sites=tuple(self.ontology.most_specific(sites | assumed)),
            modifiers=tuple(sorted(modifiers, key=lambda modifier: modifier.id)),
        )

    def _is_plain(self, disorder: Concept, sites: set[Concept], modifiers: Concepts) -> bool:
        """Whether a denial covers all of the disorder. One of "the left lung" or "the bases" does not."""
        defining = {modifier for pattern in disorder.patterns for modifier in pattern.modifiers}
        if not all(self.ontology.has_flag(modifier, "keepsDenialPlain") for modifier in modifiers - defining):
            return False
        homes = self.ontology.homes(disorder)
        parts = [site for site in sites if any(self.ontology.is_below(site, home) for home in homes)]
        return not parts or not sites.isdisjoint(homes)

    def _rules(self, heads: set[Concept], said: Concepts, beside: Concepts) -> list[tuple[Concept, Pattern]]:
        """The patterns that fit in everything but their site."""
        return [
            (disorder, pattern)
            for head in heads
            for disorder, pattern in self._formed_from[head]
            if pattern.modifiers <= said
            and pattern.unless.isdisjoint(said)
            and (not pattern.beside or pattern.beside & self.ontology.above(*beside))
        ]

    def _at_sites(self, rules: list[tuple[Concept, Pattern]], sites: set[Concept]) -> set[Concept]:
        """For each site, the disorders of the nearest patterns: "enlarged" at the heart is not a wide mediastinum."""
        placed = set()
        for site in sites:
            around = self.ontology.above(site)
            fits = [(disorder, own) for disorder, pattern in rules for own in pattern.sites & around]
            nearest = self.ontology.most_specific(own for _, own in fits)
            placed |= {disorder for disorder, own in fits if own in nearest}
        return placed

    def _refine(self, formed: set[Concept], said: Concepts) -> None:
        """Add the disorders that are formed from those already found, as an old fracture is from a fracture."""
        while new := {
            disorder
            for disorder, pattern in self._rules(formed, said, _NOTHING)
            if disorder not in formed and (not pattern.sites or pattern.sites & said)
        }:
            formed |= new
