"""Edits to the disorders in the ontology's triples. Each disorder is given by its id."""

from collections.abc import Sequence

from rdflib import RDF, SKOS, BNode, Graph, Literal, URIRef

from hilum.ontology.concepts import Kind
from hilum.ontology.namespaces import HL, iri


def has_disorder(graph: Graph, id_: str) -> bool:
    return (_disorder(id_), RDF.type, None) in graph


def add_disorder(graph: Graph, id_: str, name: str, *, parent_id: str) -> None:
    disorder = _disorder(id_)
    graph.add((disorder, RDF.type, HL.Disorder))
    graph.add((disorder, SKOS.broader, _disorder(parent_id)))
    _set_name(graph, disorder, name)


def add_term(graph: Graph, id_: str, term: str) -> None:
    graph.add((_disorder(id_), SKOS.altLabel, Literal(term)))


def set_parent(graph: Graph, id_: str, parent_id: str) -> None:
    graph.set((_disorder(id_), SKOS.broader, _disorder(parent_id)))


def rename(graph: Graph, id_: str, name: str) -> None:
    """Give a disorder another name. If the old name was a term, it stays one."""
    disorder = _disorder(id_)
    old_name = graph.value(disorder, SKOS.prefLabel)
    is_composed = (disorder, HL.formedBy, None) in graph
    name_is_no_term = (disorder, HL.nameIsNoTerm, None) in graph
    if old_name and not is_composed and not name_is_no_term:
        graph.add((disorder, SKOS.altLabel, old_name))
    _set_name(graph, disorder, name)


def merge(graph: Graph, id_: str, target_id: str) -> None:
    """Give a disorder's children to the target. It goes below the target, where `make_synonyms` finds it."""
    merged = _disorder(id_)
    target = _disorder(target_id)
    target_is_below = merged in graph.transitive_objects(target, SKOS.broader)
    if target_is_below:  # it moves up into the merged disorder's place, or there would be a cycle
        graph.remove((target, SKOS.broader, None))
        for parent in list(graph.objects(merged, SKOS.broader)):
            graph.add((target, SKOS.broader, parent))
    for child in list(graph.subjects(SKOS.broader, merged)):
        graph.remove((child, SKOS.broader, merged))
        graph.add((child, SKOS.broader, target))
    graph.set((merged, SKOS.broader, target))
    graph.set((merged, SKOS.exactMatch, target))


def is_merged(graph: Graph, id_: str) -> bool:
    return (_disorder(id_), SKOS.exactMatch, None) in graph


def make_synonyms(graph: Graph, merged_ids: Sequence[str]) -> None:
    """After all other edits, put each merged disorder just above the one that has its findings.

    A query that names either of the two then gives the same cells, so a label follows its cluster into a merge.
    """
    targets = {merged: graph.value(merged, SKOS.broader) for merged in map(_disorder, merged_ids)}
    parents = {merged: list(graph.objects(target, SKOS.broader)) for merged, target in targets.items()}
    for merged, target in targets.items():
        for flag in set(graph.predicates(merged, Literal(True))) - {HL.nameIsNoTerm}:  # or the target would inherit it
            graph.remove((merged, flag, None))
        graph.remove((merged, SKOS.broader, None))
        for parent in parents[merged]:
            graph.add((merged, SKOS.broader, parent))
        if target:
            graph.add((target, SKOS.broader, merged))


def add_review(
    graph: Graph,
    order: int,
    phrase: str | None,
    *,
    source_id: str | None,
    target_id: str | None,
    site_id: str | None,
    is_exact: bool,
) -> None:
    """Add an hl:Review. `Review` says what each part means when it is left out."""
    review = BNode()
    graph.add((review, RDF.type, HL.Review))
    graph.add((review, HL.order, Literal(order)))
    if phrase:
        graph.add((review, HL.phrase, Literal(phrase)))
    if phrase and is_exact:
        graph.add((review, HL.exact, Literal(True)))
    if source_id:
        graph.add((review, HL["from"], _disorder(source_id)))
    if target_id:
        graph.add((review, HL.to, _disorder(target_id)))
    if site_id:
        graph.add((review, HL.site, iri(Kind.ANATOMY, site_id)))


def _set_name(graph: Graph, disorder: URIRef, name: str) -> None:
    graph.set((disorder, SKOS.prefLabel, Literal(name)))
    graph.add((disorder, HL.nameIsNoTerm, Literal(True)))


def _disorder(id_: str) -> URIRef:
    return iri(Kind.DISORDER, id_)
