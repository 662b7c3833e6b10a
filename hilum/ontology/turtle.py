"""Read the ontology from folders of Turtle files, each layered over those before it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from rdflib import SKOS, Graph, Literal
from rdflib.term import Node

from hilum.errors import OntologyError
from hilum.files import read_text
from hilum.ontology.checks import clashing_terms, find_faults
from hilum.ontology.concepts import Kind, Ontology
from hilum.ontology.namespaces import HL, iri, local_name
from hilum.ontology.triples import TripleReader
from hilum.ontology.words import spelling

SHIPPED = Path(__file__).with_name("data")

Edit = Callable[[Graph], None]


def load_ontology(folders: Sequence[Path] = (SHIPPED,), edit: Edit | None = None) -> Ontology:
    """Read and check the Turtle files of each folder, each folder layered over those before it, then `edit`."""
    _, ontology = _load(folders, edit)
    return ontology


def as_turtle(folders: Sequence[Path] = (SHIPPED,), edit: Edit | None = None) -> str:
    """The folders' ontology as one document, once it has been checked."""
    graph, _ = _load(folders, edit)
    return graph.serialize(format="turtle")


def _load(folders: Sequence[Path], edit: Edit | None) -> tuple[Graph, Ontology]:
    graph = _parse_folder(folders[0])
    base_labels = {*graph.subject_objects(SKOS.altLabel), *graph.subject_objects(SKOS.prefLabel)}
    for folder in folders[1:]:
        _add_layer(graph, _parse_folder(folder))
    if edit:
        edit(graph)
    ontology, faults = _read(graph)
    if faults and _remove_outranked_terms(graph, ontology, base_labels):
        ontology, faults = _read(graph)
    if faults:
        listing = "".join(f"\n- {fault}" for fault in faults)
        raise OntologyError(f"The ontology is not sound. Fix these in its Turtle files:{listing}")
    return graph, ontology


def _read(graph: Graph) -> tuple[Ontology, list[str]]:
    reader = TripleReader(graph)
    ontology = reader.read_ontology()
    return ontology, [*reader.faults, *find_faults(ontology)]


def _remove_outranked_terms(graph: Graph, ontology: Ontology, base_labels: set[tuple[Node, Node]]) -> bool:
    """A site's term beats a shipped one, which a later release may have added. Returns whether any was removed."""
    base_terms = {(subject, spelling(str(label))) for subject, label in base_labels}
    has_removed = False
    for words, *concepts in clashing_terms(ontology):
        subjects = [iri(concept.kind, concept.id) for concept in concepts if concept.kind is not Kind.MODIFIER]
        in_base = [subject for subject in subjects if (subject, words) in base_terms]
        if len(in_base) == 1:
            _remove_term(graph, in_base[0], words)
            has_removed = True
    return has_removed


def _parse_folder(folder: Path) -> Graph:
    graph = Graph()
    for path in sorted(folder.glob("*.ttl")):
        text = read_text(path)
        try:
            graph.parse(data=text, format="turtle")
        except (SyntaxError, ValueError, AssertionError, IndexError) as error:
            place = f", near line {error.lines + 1}," if hasattr(error, "lines") else ""
            raise OntologyError(
                f"{path}{place} is not valid Turtle. Check the prefixes, the quotation marks and the final ' .'"
            ) from error
    return graph


def _add_layer(merged: Graph, layer: Graph) -> None:
    """A layer's names, parents and limits replace the earlier ones. Its hl:notLabel removes terms. The rest adds up."""
    for replaced in (SKOS.prefLabel, SKOS.broader, HL.grade, HL.lowerLimit, HL.upperLimit):
        for subject in layer.subjects(replaced):
            merged.remove((subject, replaced, None))
    for subject, term in layer.subject_objects(HL.notLabel):
        words = spelling(str(term))
        # A later release may have moved the term to another concept, and then there is nothing left to do.
        if not _remove_term(merged, subject, words) and not _has_term(merged, words):
            raise OntologyError(f"'{local_name(subject)}' has no term '{term}' for hl:notLabel to remove. Check it.")
    layer.remove((None, HL.notLabel, None))
    merged += layer


def _has_term(graph: Graph, words: tuple[str, ...]) -> bool:
    labels = [*graph.objects(None, SKOS.altLabel), *graph.objects(None, SKOS.prefLabel)]
    return any(spelling(str(label)) == words for label in labels)


def _remove_term(graph: Graph, subject: Node, words: tuple[str, ...]) -> bool:
    """Remove the term, however it is spelt. Returns whether the concept had it."""
    labels = [label for label in graph.objects(subject, SKOS.altLabel) if spelling(str(label)) == words]
    for label in labels:
        graph.remove((subject, SKOS.altLabel, label))
    is_its_name = any(spelling(str(name)) == words for name in graph.objects(subject, SKOS.prefLabel))
    if is_its_name:
        graph.add((subject, HL.nameIsNoTerm, Literal(True)))
    return bool(labels) or is_its_name
