"""Read the ontology from Turtle files."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from rdflib import RDF, SKOS, BNode, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from hilum.errors import OntologyError, did_you_mean
from hilum.files import read_text
from hilum.ontology.checks import find_faults
from hilum.ontology.concepts import Concept, Kind, Ontology, Pattern, Review
from hilum.ontology.words import spelling

SHIPPED = Path(__file__).with_name("data")
HL = Namespace("urn:hilum:schema:")

_FLAGS = (
    *(
        "borrowsSite",
        "denies",
        "explainsAway",
        "hasNoSide",
        "hasNoSize",
        "keepsDenialPlain",
        "nameIsNoTerm",
        "needsContext",
    ),
    *("outsideChest", "rareButImportant"),
)
_LINKS = ("beside", "defaultSite", "feature", "formedBy", "from", "modifier", "refersTo", "site", "to", "unless")
_PROPERTIES = (*_FLAGS, *_LINKS, "order", "phrase")
_SKOS_PROPERTIES = [str(term).rpartition("#")[2] for term in dir(SKOS)]

Edit = Callable[[Graph], None]


def iri(kind: Kind, id_: str) -> URIRef:
    return URIRef(f"urn:hilum:{kind}:{id_}")


def load_ontology(folders: Sequence[Path] = (SHIPPED,), edit: Edit | None = None) -> Ontology:
    """Read and check the Turtle files of each folder, each folder layered over those before it, then `edit`."""
    reader = _Reader(_merge(folders, edit))
    ontology = Ontology(reader.concepts.values(), reader.reviews)
    if faults := [*reader.faults, *find_faults(ontology)]:
        raise OntologyError("\n- ".join(["The ontology is not sound. Mend these in its Turtle files:", *faults]))
    return ontology


def as_turtle(folders: Sequence[Path] = (SHIPPED,), edit: Edit | None = None) -> str:
    """The folders' ontology as one document, once it has been checked."""
    load_ontology(folders, edit)
    return _merge(folders, edit).serialize(format="turtle")


def _merge(folders: Sequence[Path], edit: Edit | None) -> Graph:
    """One graph of all the files. A later folder's names and parents replace an earlier one's; the rest adds up."""
    merged = Graph()
    for folder in folders:
        layer = Graph() if merged else merged
        for path in sorted(folder.glob("*.ttl")):
            text = read_text(path)
            try:
                layer.parse(data=text, format="turtle")
            except (SyntaxError, ValueError, AssertionError, IndexError) as error:
                line = f", near line {error.lines + 1}," if hasattr(error, "lines") else ""
                raise OntologyError(
                    f"{path}{line} is not valid Turtle. Check the prefixes, the quotation marks and the final ' .'"
                ) from error
        if layer is not merged:
            for replaced in (SKOS.prefLabel, SKOS.broader):
                for subject in layer.subjects(replaced):
                    merged.remove((subject, replaced, None))
            for subject, term in layer.subject_objects(HL.notLabel):
                terms = [
                    own for own in merged.objects(subject, SKOS.altLabel) if spelling(str(own)) == spelling(str(term))
                ]
                if not terms:
                    raise OntologyError(
                        f"'{_local_name(subject)}' has no term '{term}' for hl:notLabel to remove. Check it."
                    )
                for own in terms:
                    merged.remove((subject, SKOS.altLabel, own))
            layer.remove((None, HL.notLabel, None))
            merged += layer
    if edit:
        edit(merged)
    return merged


def _local_name(node: Node | str) -> str:
    return str(node).replace("#", ":").replace("/", ":").rpartition(":")[2]


class _Reader:
    def __init__(self, graph: Graph) -> None:
        self.faults: list[str] = []
        self.concepts: dict[Node, Concept] = {}
        self._said: dict[Node, dict[Node, list[Node]]] = {}
        for subject, predicate, value in graph:
            self._said.setdefault(subject, {}).setdefault(predicate, []).append(value)
        self._declare()
        for node, concept in self.concepts.items():
            self._fill(node, concept)
        reviews = [(self._order(node), self._review(node)) for node in graph.subjects(RDF.type, HL.Review)]
        self.reviews = [review for _, review in sorted(reviews, key=lambda pair: (pair[0], pair[1].phrase))]

    def _order(self, node: Node) -> int:
        return next((int(str(value)) for value in self._values(node, HL.order) if str(value).isdecimal()), 0)

    def _review(self, node: Node) -> Review:
        phrase = " ".join(map(str, self._values(node, HL.phrase)))
        kinds = {"from": Kind.DISORDER, "to": Kind.DISORDER, "site": Kind.ANATOMY}
        source, target, site = (
            next(iter(self._links(f"review of '{phrase}'", node, HL[name], [kind])), None)
            for name, kind in kinds.items()
        )
        if not phrase and not source:
            self.faults.append("An hl:Review needs an hl:phrase or an hl:from.")
        return Review(phrase=phrase, source=source, target=target, site=site)

    def _values(self, node: Node, predicate: URIRef) -> list[Node]:
        return sorted(self._said.get(node, {}).get(predicate, ()), key=str)

    def _declare(self) -> None:
        kinds: dict[Node, Kind] = {HL[kind.title()]: kind for kind in Kind}
        for node in sorted(self._said, key=str):
            for predicate in self._said[node]:
                name = _local_name(predicate)
                known = _PROPERTIES if str(predicate) in HL else _SKOS_PROPERTIES
                if str(predicate).startswith((HL, str(SKOS))) and name not in known:
                    self.faults.append(f"'{name}' is not a property.{did_you_mean(name, known)}")
            if isinstance(node, BNode) or str(node) in HL:
                continue
            own = [kinds[value] for value in self._values(node, RDF.type) if value in kinds]
            id_ = _local_name(node)
            if len(own) != 1:
                declared = [_local_name(other) for other, said in self._said.items() if RDF.type in said]
                self.faults.append(
                    f"<{node}> must be declared as one of hl:Anatomy, hl:Feature, hl:Modifier and hl:Disorder."
                    + did_you_mean(id_, set(declared) - {id_})
                )
            elif node != iri(own[0], id_):
                self.faults.append(f"The {own[0]} <{node}> must be <{iri(own[0], id_)}>. Correct its prefix.")
            else:
                self.concepts[node] = Concept(kind=own[0], id=id_, name=id_)

    def _links(self, owner: Concept | str, node: Node, predicate: URIRef, kinds: Iterable[Kind]) -> list[Concept]:
        allowed, found = list(kinds), []
        for value in self._values(node, predicate):
            if (target := self.concepts.get(value)) and target.kind in allowed:
                found.append(target)
            else:
                ids = {concept.id for concept in self.concepts.values() if concept.kind in allowed}
                name = _local_name(value)
                self.faults.append(
                    f"The {owner} has {_local_name(predicate)} <{value}>, which is no {' or '.join(allowed)}."
                    + (" Check its prefix." if name in ids else did_you_mean(name, ids))
                )
        return found

    def _fill(self, node: Node, concept: Concept) -> None:
        concept.parents = self._links(concept, node, SKOS.broader, [concept.kind])
        concept.sites = self._links(concept, node, HL.site, [Kind.ANATOMY])
        concept.default_sites = self._links(concept, node, HL.defaultSite, [Kind.ANATOMY])
        concept.refers_to = self._links(concept, node, HL.refersTo, [Kind.DISORDER])
        concept.implies = self._links(concept, node, HL.modifier, [Kind.MODIFIER])
        concept.flags = frozenset(flag for flag in _FLAGS if Literal(True) in self._values(node, HL[flag]))
        concept.matches = [str(value) for value in self._values(node, SKOS.closeMatch)]
        concept.patterns = [self._pattern(concept, value) for value in self._values(node, HL.formedBy)]
        names = [str(value) for value in self._values(node, SKOS.prefLabel)]
        if len(names) != 1:
            self.faults.append(f"The {concept} has {len(names)} skos:prefLabel values. Give it one.")
        concept.name = names[0] if names else concept.id
        # A composed disorder is named by its parts, which keeps "pleural" a site in "pleural effusion".
        own = [] if concept.patterns or "nameIsNoTerm" in concept.flags else names
        concept.terms = [*own, *map(str, self._values(node, SKOS.altLabel))]

    def _pattern(self, owner: Concept, node: Node) -> Pattern:
        if owner.kind is not Kind.DISORDER or not self._values(node, HL.feature):
            self.faults.append(f"The {owner} has an hl:formedBy, which belongs on a disorder and needs an hl:feature.")
        return Pattern(
            features=frozenset(self._links(owner, node, HL.feature, [Kind.FEATURE, Kind.DISORDER])),
            sites=frozenset(self._links(owner, node, HL.site, [Kind.ANATOMY])),
            modifiers=frozenset(self._links(owner, node, HL.modifier, [Kind.MODIFIER])),
            unless=frozenset(self._links(owner, node, HL.unless, [Kind.ANATOMY, Kind.MODIFIER])),
            beside=frozenset(self._links(owner, node, HL.beside, [Kind.DISORDER])),
        )
