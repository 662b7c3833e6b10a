"""Work that a batch can skip. It rests on how the shipped labels are written, and never applies to a site's own."""

from collections.abc import Collection

from hilum.kg import Edge, Tables
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.tables import INSTANCE_OF
from hilum.ontology import Kind, Ontology


def labels_known_empty(label_set: LabelSet, tables: Tables, ontology: Ontology) -> set[str]:
    """A shipped label, unless it is a normal one, finds only instances of the disorders that it names."""
    linked_ids = tables[INSTANCE_OF]["target"].unique().to_pylist()
    linked = [ontology.concepts[Kind.DISORDER, disorder_id] for disorder_id in linked_ids]
    mentioned = {disorder.id for disorder in ontology.above(*linked)}
    return {
        label.column
        for label in label_set.finding_labels
        if label.is_shipped and mentioned.isdisjoint(label.quoted_ids)
    }


def without_unused_edges(tables: Tables, label_set: LabelSet, known_empty: Collection[str]) -> Tables:
    """A shipped label names each kind of edge that it follows."""
    labels = [label for label in label_set.labels if label.column not in known_empty]
    if not all(label.is_shipped for label in labels):
        return tables
    queries = " ".join([INSTANCE_OF.type, *(label.cypher for label in labels)])
    return {part: table for part, table in tables.items() if not isinstance(part, Edge) or part.type in queries}
