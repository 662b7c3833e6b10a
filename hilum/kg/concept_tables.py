"""The ontology as nodes and edges of the graph."""

from hilum.kg.schema import CONCEPT_LABELS, Edge, Tables, table_of
from hilum.ontology import Concept, Kind, Ontology


def ontology_tables(ontology: Ontology) -> Tables:
    """The ontology's part of the graph. A feature is not a node: its terms name what it forms at its default site."""
    disorders = ontology.of_kind(Kind.DISORDER)
    rows: dict[str | Edge, list[tuple[str, ...]]] = {
        Edge("Disorder", "IS_A", "Disorder"): _parent_rows(disorders),
        Edge("Anatomy", "PART_OF", "Anatomy"): _parent_rows(ontology.of_kind(Kind.ANATOMY)),
        Edge("Disorder", "SITED_IN", "Anatomy"): _site_rows(ontology, disorders),
    }
    terms: set[str] = set()
    for kind, label in CONCEPT_LABELS.items():
        concepts = ontology.of_kind(kind)
        term_rows = _term_rows(ontology, concepts)
        rows[label] = [(concept.id, concept.name) for concept in concepts]
        rows[Edge("Term", "NAMES", label)] = term_rows
        terms.update(term for term, _ in term_rows)
    rows["Term"] = [(term,) for term in sorted(terms)]
    return {part: table_of(part, part_rows) for part, part_rows in rows.items()}


def _parent_rows(concepts: list[Concept]) -> list[tuple[str, ...]]:
    return [(child.id, parent.id) for child in concepts for parent in child.parents]


def _site_rows(ontology: Ontology, disorders: list[Concept]) -> list[tuple[str, ...]]:
    return [(disorder.id, site.id) for disorder in disorders for site in ontology.homes(disorder)]


def _term_rows(ontology: Ontology, concepts: list[Concept]) -> list[tuple[str, ...]]:
    return sorted({(term.lower(), concept.id) for concept in concepts for term in ontology.terms_of(concept)})
