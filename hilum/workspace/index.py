"""The graph is an index: it is built from the batches and the ontology, whenever either has changed."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from hilum.errors import StoreError
from hilum.files import replacing
from hilum.kg import EDGES, QUERY_SECONDS, Catalogue, Edge, EmbeddedGraph, Tables, ontology_tables
from hilum.labeling import Progress, quietly
from hilum.labeling.labeller import link_reports, part_of
from hilum.labeling.tables import finding_tables, report_schema, report_tables
from hilum.workspace.batches import Batch, read_stored_reports
from hilum.workspace.folder import EMBEDDED, Folder, State, digest
from hilum.workspace.knowledge import Knowledge

if TYPE_CHECKING:
    from hilum.kg.server import Neo4jGraph

_FINDING_PARTS: list[str | Edge] = ["Finding", *(edge for edge in EDGES if "Finding" in edge)]
_STATUSES = "statuses"


class Index:
    """The graph's tables for one state of the workspace. Make it, and open its graph, under the workspace's lock."""

    def __init__(self, folder: Folder, state: State, knowledge: Knowledge, on_progress: Progress = quietly) -> None:
        self._folder, self._state, self._knowledge, self._on_progress = folder, state, knowledge, on_progress
        self.reports = read_stored_reports(folder, state.batches)
        self._schema = report_schema(self.reports)
        self.catalogue = Catalogue.of(knowledge.ontology, self._schema)
        self._linked = {batch: folder.index / digest(batch, knowledge.key) for batch in state.batches}
        self._graph_file = folder.index / f"{digest(knowledge.key, *state.batches)}.lbug"
        for number, (batch_id, path) in enumerate(self._linked.items()):
            if not path.exists():
                self._link(Batch.load(folder, batch_id), path)
                part_of(on_progress, 0, 2)((number + 1) / len(self._linked))

    def _link(self, batch: Batch, path: Path) -> None:
        current = batch.ontology_key == self._knowledge.key
        extractions = (
            batch.extractions if current else batch.extractions_with(self._knowledge.extractor_of(self._state))
        )
        statuses, tables = link_reports(batch.reports, batch.sentences(), extractions, self._knowledge.linker)
        with replacing(path) as draft:
            draft.mkdir()
            for part, table in (tables | {_STATUSES: pa.table({"status": statuses})}).items():
                pq.write_table(table, draft / _file_name(part))

    def tables(self, batch_ids: list[str] | None = None, parts: list[str | Edge] = _FINDING_PARTS) -> Tables:
        """The reports and the findings of some batches, or of all."""
        chosen = self._state.batches if batch_ids is None else batch_ids
        if not chosen:
            return finding_tables([], []) | report_tables(self.reports, [], self._schema)
        try:
            found = {
                part: pa.concat_tables(pq.ParquetFile(self._linked[own] / _file_name(part)).read() for own in chosen)
                for part in [*parts, _STATUSES]
            }
        except (OSError, pa.ArrowException):
            raise StoreError(f"{self._folder.index} is damaged. Delete it, and hilum builds it again.") from None
        statuses = found.pop(_STATUSES)["status"].to_pylist()
        return found | report_tables(self.reports[self.reports.index.isin(chosen)], statuses, self._schema)

    def open_graph(self, address: str, seconds: float = QUERY_SECONDS) -> "EmbeddedGraph | Neo4jGraph":
        if address == EMBEDDED:
            if not self._graph_file.exists():
                self._build_file()
            graph: EmbeddedGraph | Neo4jGraph = EmbeddedGraph(self._graph_file, read_only=True, seconds=seconds)
        else:
            with ExitStack() as on_failure:
                graph = on_failure.enter_context(closing(connect(address, self._state, seconds)))
                graph.synchronise(self._parts(), part_of(self._on_progress, 1, 2))
                on_failure.pop_all()
        self._folder.sweep(self._folder.index, {path.name for path in (self._graph_file, *self._linked.values())})
        return graph

    def _build_file(self) -> None:
        # A reader takes no lock on the file, so it is never written in place.
        with replacing(self._graph_file) as draft, closing(EmbeddedGraph(draft)) as graph:
            graph.create(self._schema)
            with graph.transaction(keep=True):
                graph.load(ontology_tables(self._knowledge.ontology) | self.tables())

    def _parts(self) -> dict[str, Callable[[], Tables]]:
        """The graph in parts that are named for their content. A batch's numbers turn to text if a later one's are."""
        parts = {self._knowledge.key: lambda: ontology_tables(self._knowledge.ontology)}
        filled = (self.reports != "").groupby(level=0).any()
        for batch_id, path in self._linked.items():
            types = (str(own) for own in self._schema if own.name in filled and filled.loc[batch_id, own.name])
            parts[digest(path.name, *sorted(types))] = partial(self.tables, [batch_id])
        return parts


def connect(address: str, state: State, seconds: float = QUERY_SECONDS) -> "Neo4jGraph":
    from hilum.kg.server import Neo4jGraph

    return Neo4jGraph(address, state.id, seconds=seconds)


def _file_name(part: str | Edge) -> str:
    return f"{part.type if isinstance(part, Edge) else part}.parquet"
