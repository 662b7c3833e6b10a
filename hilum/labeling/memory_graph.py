"""A graph in memory that keeps the ontology loaded, and holds a batch of reports only while its labels are run."""

import threading

import pyarrow as pa

from hilum.kg import Catalogue, EmbeddedGraph, Tables, ontology_tables
from hilum.labeling.label_sets import LabelSet
from hilum.labeling.queries import run_label_queries
from hilum.labeling.result import Labeling
from hilum.labeling.shortcuts import labels_known_empty, without_unused_edges
from hilum.ontology import Ontology

# A load that is rolled back keeps 35 MB or more until its graph is closed.
_BATCHES_A_GRAPH = 12
_REPORTS_A_GRAPH = 2_500


class MemoryGraph:
    def __init__(self, ontology: Ontology, threads: int) -> None:
        self._ontology = ontology
        self._threads = threads
        self._lock = threading.Lock()
        self._graph: EmbeddedGraph | None = None
        self._schema = pa.schema([])
        self._batches = 0
        self._reports = 0

    def label(self, tables: Tables, label_set: LabelSet) -> Labeling:
        known_empty = labels_known_empty(label_set, tables, self._ontology)
        with self._lock:
            graph = self._graph_for(tables["Report"].schema)
            self._graph = None  # if a query fails, the next call makes a clean one
            with graph.transaction(keep=False):
                graph.load(without_unused_edges(tables, label_set, known_empty))
                labeling = run_label_queries(graph, tables, label_set, self._catalogue, known_empty=known_empty)
            self._batches += 1
            self._reports += len(tables["Report"])
            if self._batches < _BATCHES_A_GRAPH and self._reports < _REPORTS_A_GRAPH:
                self._graph = graph
            else:
                graph.close()
        return labeling

    def _graph_for(self, schema: pa.Schema) -> EmbeddedGraph:
        if self._graph and schema == self._schema:
            return self._graph
        if self._graph:
            self._graph.close()
            self._graph = None
        graph = EmbeddedGraph(threads=self._threads)
        graph.create(schema)
        graph.load(ontology_tables(self._ontology))
        self._catalogue = Catalogue.of(self._ontology, schema)
        self._schema = schema
        self._batches = 0
        self._reports = 0
        return graph
