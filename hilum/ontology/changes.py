"""What a reviewer can decide about terms and clusters, and what that does to the ontology.

A cluster is a disorder. A change names phrases and concepts, never findings, so it outlives any model.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from rdflib import RDF, SKOS, BNode, Graph, Literal, URIRef

from hilum.errors import InputError
from hilum.ontology.concepts import Kind, Ontology
from hilum.ontology.turtle import HL, iri

UNCLASSIFIED = "unclassified"


class Action(StrEnum):
    ACCEPT = "accept"  # `phrases` are right in `cluster`
    MOVE = "move"  # from `cluster` to `target`
    EXCLUDE = "exclude"  # in `cluster`, they are no finding
    ADD = "add"  # to `target`, wherever they stand now
    REJECT = "reject"  # a suggestion for `target`
    SPLIT = "split"  # from `cluster` into a new one called `name`, below `target`
    MERGE = "merge"  # all of `cluster` into `target`
    RENAME = "rename"
    REPARENT = "reparent"  # `cluster` goes below `target`
    LABEL = "label"  # `cluster` becomes a label


_NEEDS = {
    Action.ACCEPT: "cluster phrases",
    Action.MOVE: "cluster phrases target",
    Action.EXCLUDE: "cluster phrases",
    Action.ADD: "phrases target",
    Action.REJECT: "phrases target",
    Action.SPLIT: "cluster phrases target name",
    Action.MERGE: "cluster target",
    Action.RENAME: "cluster name",
    Action.REPARENT: "cluster target",
    Action.LABEL: "cluster",
}
_WORDING = {
    Action.ACCEPT: "Keep {phrases} in {cluster}",
    Action.MOVE: "Move {phrases}{site} from {cluster} to {target}",
    Action.EXCLUDE: "Exclude {phrases}{site} from {cluster}: it is no finding",
    Action.ADD: "Add {phrases}{site} to {target}",
    Action.REJECT: "Do not add {phrases} to {target}",
    Action.SPLIT: "Move {phrases}{site} from {cluster} to a new cluster, {name}, under {target}",
    Action.MERGE: "Merge {cluster} into {target}",
    Action.RENAME: "Rename {first_name} to {name}",
    Action.REPARENT: "Put {cluster} under {target}",
    Action.LABEL: "Make {cluster} a label",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    action: Action
    cluster: str | None = None
    target: str | None = None
    phrases: tuple[str, ...] = ()
    site: str | None = None  # an anatomical site; None is everywhere
    name: str | None = None
    new_terms: tuple[str, ...] = ()  # those of the phrases that the lexicon could not find when this was proposed

    @classmethod
    def from_content(cls, content: Mapping[str, Any]) -> "Change":
        lists = {name: tuple(content[name]) for name in ("phrases", "new_terms")}
        return cls(**{**content, **lists, "action": Action(content["action"])})

    def content(self) -> dict[str, Any]:
        return asdict(self) | {"phrases": list(self.phrases), "new_terms": list(self.new_terms)}

    @property
    def new_id(self) -> str:
        return "_".join(re.findall(r"\w+", (self.name or "").lower()))

    @property
    def edits_ontology(self) -> bool:
        return self.action not in (Action.ACCEPT, Action.REJECT, Action.LABEL)

    def topics(self) -> list[str]:
        """What it is about. Changes that share a topic are rivals."""
        home = self.cluster or f"+{self.target}"
        return [topic(home, phrase) for phrase in self.phrases] or [f"{self.action}:{self.cluster}"]

    def describe(self, ontology: Ontology) -> str:
        def name(kind: Kind, id_: str | None) -> str:
            return ontology.concepts[kind, id_].name if id_ and (kind, id_) in ontology.concepts else id_ or ""

        return _WORDING[self.action].format(
            phrases=", ".join(f"“{phrase}”" for phrase in self.phrases),
            site=f" at the {name(Kind.ANATOMY, self.site)}" if self.site else "",
            cluster=name(Kind.DISORDER, self.cluster),
            target=name(Kind.DISORDER, self.target),
            first_name=(self.cluster or "").replace("_", " ").capitalize(),
            name=self.name,
        )

    def check(self, ontology: Ontology) -> None:
        for need in _NEEDS[self.action].split():
            if not getattr(self, need):
                raise InputError(
                    f"To {self.action}, choose or type the {'terms' if need == 'phrases' else need} first."
                )
        for kind, id_ in ((Kind.DISORDER, self.cluster), (Kind.DISORDER, self.target), (Kind.ANATOMY, self.site)):
            if id_ and (kind, id_) not in ontology.concepts:
                raise InputError(f"There is no {kind} '{id_}'. A colleague may have undone it; choose again.")
        if not all(re.search(r"[^\W\d_]", text) and len(text) <= 100 for text in (*self.phrases, self.name or "x")):
            raise InputError("A term or a name needs letters, and at most 100 characters.")
        if self.cluster == self.target and self.action is not Action.SPLIT:
            raise InputError("That is the same cluster. Choose another.")
        if self.action is Action.SPLIT and (Kind.DISORDER, self.new_id) in ontology.concepts:
            raise InputError("A cluster of that name exists. Move the terms there, or choose another name.")
        if self.action is Action.REPARENT:
            cluster, parent = (ontology.concepts[Kind.DISORDER, id_ or ""] for id_ in (self.cluster, self.target))
            if ontology.is_below(parent, cluster):
                raise InputError(f"{parent.name} is itself a kind of {cluster.name}. Choose another parent.")


def topic(cluster: str, phrase: str) -> str:
    return f"{cluster}/{phrase}"


def apply_changes(graph: Graph, changes: Iterable[Change]) -> None:
    """Edit the ontology's triples, in order. A change whose cluster is gone, as after an undo, has no effect."""
    for order, change in enumerate(change for change in changes if change.edits_ontology):
        named = [iri(Kind.DISORDER, id_) for id_ in (change.cluster, change.target) if id_]
        if all((node, RDF.type, None) in graph for node in named):
            _apply(graph, change, order)


def _apply(graph: Graph, change: Change, order: int) -> None:
    cluster, target = (iri(Kind.DISORDER, id_ or UNCLASSIFIED) for id_ in (change.cluster, change.target))
    match change.action:
        case Action.RENAME:
            _rename(graph, cluster, change.name or "")
            return
        case Action.REPARENT:
            graph.set((cluster, SKOS.broader, target))
            return
        case Action.MERGE:
            _merge(graph, cluster, target)
        case Action.SPLIT:
            parent, target = target, iri(Kind.DISORDER, change.new_id)
            graph.add((target, RDF.type, HL.Disorder)).add((target, SKOS.broader, parent))
            graph.set((target, SKOS.prefLabel, Literal(change.name))).add((target, HL.nameIsNoTerm, Literal(True)))
    for term in change.new_terms:
        # At other sites, a term that is added at one stays unclassified.
        graph.add((iri(Kind.DISORDER, UNCLASSIFIED) if change.site else target, SKOS.altLabel, Literal(term)))
    for phrase in change.phrases or [None]:
        said = {
            RDF.type: HL.Review,
            HL.order: Literal(order),
            HL.phrase: phrase and Literal(phrase),
            HL["from"]: change.cluster and cluster,
            HL.to: change.target and target,
            HL.site: change.site and iri(Kind.ANATOMY, change.site),
        }
        review = BNode()
        graph += [(review, predicate, value) for predicate, value in said.items() if value is not None]  # type: ignore[misc]


def _rename(graph: Graph, cluster: URIRef, name: str) -> None:
    old = graph.value(cluster, SKOS.prefLabel)
    if old and (cluster, HL.formedBy, None) not in graph and (cluster, HL.nameIsNoTerm, None) not in graph:
        graph.add((cluster, SKOS.altLabel, old))  # the old name was a term, and stays one
    graph.set((cluster, SKOS.prefLabel, Literal(name))).add((cluster, HL.nameIsNoTerm, Literal(True)))


def _merge(graph: Graph, cluster: URIRef, target: URIRef) -> None:
    """The merged cluster stays, empty, below the other, so that queries which name it still run."""
    if cluster in graph.transitive_objects(target, SKOS.broader):
        graph.remove((target, SKOS.broader, None))
        graph += [(target, SKOS.broader, parent) for parent in list(graph.objects(cluster, SKOS.broader))]
    for child in list(graph.subjects(SKOS.broader, cluster)):
        graph.remove((child, SKOS.broader, cluster)).add((child, SKOS.broader, target))
    graph.set((cluster, SKOS.broader, target))
