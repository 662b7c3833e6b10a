"""Read the ontology from folders of Turtle files, each layered over those before it."""

from collections.abc import Callable, Sequence
from pathlib import Path

from rdflib import SKOS, Graph
from rdflib.term import Node

from hilum.errors import OntologyError
from hilum.files import read_text
from hilum.ontology.checks import find_faults
from hilum.ontology.concepts import Ontology
from hilum.ontology.namespaces import HL, local_name
from hilum.ontology.triples import TripleReader
from hilum.ontology.words import spelling

SHIPPED = Path(__file__).with_name("data")

Edit = Callable[[Graph], None]


def load_ontology(folders: Sequence[Path] = (SHIPPED,), edit: Edit | None = None) -> Ontology:
    """Read and check the Turtle files of each folder, each folder layered over those before it, then `edit`."""
    reader = TripleReader(_merge_folders(folders, edit))
    ontology = reader.read_ontology()
    faults = [*reader.faults, *find_faults(ontology)]
    if faults:
        listing = "".join(f"\n- {fault}" for fault in faults)
        raise OntologyError(f"The ontology is not sound. Fix these in its Turtle files:{listing}")
    return ontology


def as_turtle(folders: Sequence[Path] = (SHIPPED,), edit: Edit | None = None) -> str:
    """The folders' ontology as one document, once it has been checked."""
    load_ontology(folders, edit)
    return _merge_folders(folders, edit).serialize(format="turtle")


def _merge_folders(folders: Sequence[Path], edit: Edit | None) -> Graph:
    merged = Graph()
    for folder in folders:
        layer = _parse_folder(folder)
        if len(merged) == 0:
            merged = layer
        else:
            _add_layer(merged, layer)
    if edit:
        edit(merged)
    return merged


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
        _remove_term(merged, subject, str(term))
    layer.remove((None, HL.notLabel, None))
    merged += layer


def _remove_term(graph: Graph, subject: Node, term: str) -> None:
    """Remove the term, however it is spelt."""
    words = spelling(term)
    labels = [label for label in graph.objects(subject, SKOS.altLabel) if spelling(str(label)) == words]
    if not labels:
        raise OntologyError(f"'{local_name(subject)}' has no term '{term}' for hl:notLabel to remove. Check it.")
    for label in labels:
        graph.remove((subject, SKOS.altLabel, label))
