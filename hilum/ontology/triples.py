"""Turn RDF triples into concepts and reviews. docs/ontology.md explains the properties."""

from math import inf
from typing import cast, get_args

from rdflib import OWL, RDF, SKOS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from hilum.errors import did_you_mean
from hilum.ontology.concepts import Concept, Kind, Ontology, Pattern, Review
from hilum.ontology.details import EXAMINED_BY, Grade
from hilum.ontology.namespaces import HL, iri, local_name

_FLAGS = (
    "borrowsSite",
    "denies",
    "explainsAway",
    "explainsShadow",
    "hasNoSide",
    "hasNoSize",
    "hasTip",
    "isLobe",
    "isLungRegion",
    "isShadow",
    "keepsDenialPlain",
    "nameIsNoTerm",
    "namesAnother",
    "needsContext",
    "outsideChest",
    "rareButImportant",
)
_LINKS = ("beside", "defaultSite", "feature", "formedBy", "from", "modifier", "refersTo", "site", "to", "unless")
_VALUES = ("exact", "examinedBy", "grade", "lowerLimit", "order", "phrase", "upperLimit")
_HL_PROPERTIES = (*_FLAGS, *_LINKS, *_VALUES, "measuredFrom")
_SKOS_PROPERTIES = tuple(str(term).rpartition("#")[2] for term in dir(SKOS))
_KIND_BY_CLASS: dict[Node, Kind] = {HL[kind.title()]: kind for kind in Kind}
_CONTAINER_CLASSES = {SKOS.ConceptScheme, SKOS.Collection, SKOS.OrderedCollection, OWL.Ontology}


class TripleReader:
    """Reads one graph, once. It carries on past a fault, so that `faults` can list them all."""

    def __init__(self, graph: Graph) -> None:
        self.faults: list[str] = []
        self._graph = graph
        self._concepts: dict[Node, Concept] = {}
        self._triples: dict[Node, dict[Node, list[Node]]] = {}  # the values, by subject and then by predicate
        for subject, predicate, value in graph:
            by_predicate = self._triples.setdefault(subject, {})
            by_predicate.setdefault(predicate, []).append(value)

    def read_ontology(self) -> Ontology:
        for node in sorted(self._triples, key=str):
            self._check_property_names(node)
            if not isinstance(node, BNode) and str(node) not in HL:
                self._declare_concept(node)
        # Concepts link to each other, so all are declared before any is filled in.
        for node, concept in self._concepts.items():
            self._fill_concept(node, concept)
        return Ontology(self._concepts.values(), self._read_reviews())

    def _values(self, node: Node, predicate: URIRef) -> list[Node]:
        by_predicate = self._triples.get(node, {})
        return sorted(by_predicate.get(predicate, ()), key=str)

    def _texts(self, node: Node, predicate: URIRef) -> list[str]:
        return [str(value) for value in self._values(node, predicate)]

    def _check_property_names(self, node: Node) -> None:
        for predicate in self._triples[node]:
            if str(predicate).startswith(HL):
                known: tuple[str, ...] = _HL_PROPERTIES
            elif str(predicate).startswith(str(SKOS)):
                known = _SKOS_PROPERTIES
            else:
                continue
            name = local_name(predicate)
            if name not in known:
                self.faults.append(f"Unknown property '{name}'.{did_you_mean(name, known)}")

    def _declare_concept(self, node: Node) -> None:
        id_ = local_name(node)
        classes = self._values(node, RDF.type)
        kinds = [_KIND_BY_CLASS[value] for value in classes if value in _KIND_BY_CLASS]
        if not kinds and _CONTAINER_CLASSES.intersection(classes):  # it describes or groups concepts, and is not one
            return
        if len(kinds) != 1:
            declared_ids = {local_name(other) for other, predicates in self._triples.items() if RDF.type in predicates}
            hint = did_you_mean(id_, declared_ids - {id_})
            self.faults.append(
                f"<{node}> must be declared as one of hl:Anatomy, hl:Feature, hl:Modifier and hl:Disorder.{hint}"
            )
            return
        kind = kinds[0]
        if node == iri(kind, id_):
            self._concepts[node] = Concept(kind=kind, id=id_, name=id_)
        else:
            self.faults.append(f"The {kind} <{node}> must be <{iri(kind, id_)}>. Correct its prefix.")

    def _fill_concept(self, node: Node, concept: Concept) -> None:
        concept.parents = self._linked(concept, node, SKOS.broader, concept.kind)
        concept.sites = self._linked(concept, node, HL.site, Kind.ANATOMY)
        concept.default_sites = self._linked(concept, node, HL.defaultSite, Kind.ANATOMY)
        concept.refers_to = self._linked(concept, node, HL.refersTo, Kind.DISORDER)
        concept.implies = self._linked(concept, node, HL.modifier, Kind.MODIFIER)
        concept.flags = frozenset(flag for flag in _FLAGS if Literal(True) in self._values(node, HL[flag]))
        concept.matches = self._texts(node, SKOS.closeMatch)
        concept.patterns = [self._read_pattern(concept, value) for value in self._values(node, HL.formedBy)]
        grades = self._choices(concept, node, HL.grade, get_args(Grade))
        concept.grade = cast(Grade, grades[0]) if grades else None
        concept.examined_by = self._choices(concept, node, HL.examinedBy, EXAMINED_BY)
        concept.measured_from = self._linked(concept, node, HL.measuredFrom, Kind.ANATOMY)
        concept.lower_limit = max(self._numbers(concept, node, HL.lowerLimit), default=-inf)
        concept.upper_limit = min(self._numbers(concept, node, HL.upperLimit), default=inf)

        names = self._texts(node, SKOS.prefLabel)
        if len(names) != 1:
            self.faults.append(f"The {concept} has {len(names)} skos:prefLabel values. Give it one.")
        if names:
            concept.name = names[0]
        # A composed disorder is named by its parts, which keeps "pleural" a site in "pleural effusion".
        if not concept.patterns and "nameIsNoTerm" not in concept.flags:
            concept.terms += names
        concept.terms += self._texts(node, SKOS.altLabel)

    def _choices(self, owner: Concept, node: Node, predicate: URIRef, allowed: tuple[str, ...]) -> list[str]:
        chosen = self._texts(node, predicate)
        if not set(chosen) <= set(allowed):
            name = local_name(predicate)
            self.faults.append(f"The {owner} has an unknown hl:{name}. Choose from {', '.join(allowed)}.")
        return chosen

    def _numbers(self, owner: Concept, node: Node, predicate: URIRef) -> list[float]:
        try:
            return [float(text) for text in self._texts(node, predicate)]
        except ValueError:
            self.faults.append(f"The {owner} has an hl:{local_name(predicate)} that is not a number.")
            return []

    def _read_pattern(self, owner: Concept, node: Node) -> Pattern:
        if owner.kind is not Kind.DISORDER or not self._values(node, HL.feature):
            self.faults.append(f"The {owner} has an hl:formedBy, which belongs on a disorder and needs an hl:feature.")
        return Pattern(
            features=frozenset(self._linked(owner, node, HL.feature, Kind.FEATURE, Kind.DISORDER)),
            sites=frozenset(self._linked(owner, node, HL.site, Kind.ANATOMY)),
            modifiers=frozenset(self._linked(owner, node, HL.modifier, Kind.MODIFIER)),
            unless=frozenset(self._linked(owner, node, HL.unless, Kind.ANATOMY, Kind.MODIFIER)),
            beside=frozenset(self._linked(owner, node, HL.beside, Kind.DISORDER)),
        )

    def _read_reviews(self) -> list[Review]:
        """The reviews by their hl:order, and then by their phrase."""
        order_of: dict[Node, int] = {}
        review_of: dict[Node, Review] = {}
        for node in self._graph.subjects(RDF.type, HL.Review):
            orders = [int(text) for text in self._texts(node, HL.order) if text.isdecimal()]
            order_of[node] = orders[0] if orders else 0
            review_of[node] = self._read_review(node)
        nodes = sorted(review_of, key=lambda node: (order_of[node], review_of[node].phrase))
        return [review_of[node] for node in nodes]

    def _read_review(self, node: Node) -> Review:
        phrase = " ".join(self._texts(node, HL.phrase))
        owner = f"review of '{phrase}'"
        source = self._first_linked(owner, node, HL["from"], Kind.DISORDER)
        target = self._first_linked(owner, node, HL.to, Kind.DISORDER)
        site = self._first_linked(owner, node, HL.site, Kind.ANATOMY)
        if not phrase and not source:
            self.faults.append("An hl:Review needs an hl:phrase or an hl:from.")
        is_exact = Literal(True) in self._values(node, HL.exact)
        return Review(phrase=phrase, source=source, target=target, site=site, is_exact=is_exact)

    def _first_linked(self, owner: str, node: Node, predicate: URIRef, kind: Kind) -> Concept | None:
        concepts = self._linked(owner, node, predicate, kind)
        return concepts[0] if concepts else None

    def _linked(self, owner: Concept | str, node: Node, predicate: URIRef, *kinds: Kind) -> list[Concept]:
        """The concepts that a property leads to, which must be of these kinds. A fault names `owner`."""
        concepts = []
        for value in self._values(node, predicate):
            concept = self._concepts.get(value)
            if concept and concept.kind in kinds:
                concepts.append(concept)
            else:
                self.faults.append(self._describe_bad_link(owner, predicate, value, kinds))
        return concepts

    def _describe_bad_link(self, owner: Concept | str, predicate: URIRef, value: Node, kinds: tuple[Kind, ...]) -> str:
        known_ids = {concept.id for concept in self._concepts.values() if concept.kind in kinds}
        id_ = local_name(value)
        hint = " Check its prefix." if id_ in known_ids else did_you_mean(id_, known_ids)
        return f"The {owner} has {local_name(predicate)} <{value}>, which is not a known {' or '.join(kinds)}.{hint}"
