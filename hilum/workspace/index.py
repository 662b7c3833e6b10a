"""The graph is an index: it is built from the batches and the ontology, whenever either has changed."""

import json
import shutil
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.parquet as pq

from hilum.curation import Change
from hilum.errors import StoreError
from hilum.files import replacing
from hilum.kg import EDGES, QUERY_SECONDS, Catalogue, Edge, EmbeddedGraph, Tables, ontology_tables
from hilum.labeling import Progress, quietly
from hilum.labeling.labeller import link_reports, part_of
from hilum.labeling.tables import WORDING, finding_tables, report_schema, report_tables
from hilum.workspace.batches import Batch, read_stored_reports
from hilum.workspace.folder import EMBEDDED, Folder, State, digest, new_id
from hilum.workspace.knowledge import Knowledge
from hilum.workspace.relinking import differing, reports_touched, spliced

if TYPE_CHECKING:
    from hilum.kg.server import Neo4jGraph

Part = str | Edge
_FINDING_PARTS: list[Part] = ["Finding", *(edge for edge in EDGES if "Finding" in edge)]
_STATUSES, _CHANGES = "statuses", "changes.json"


class Index:
    """The graph's tables for one state of the workspace. Use it under the workspace's lock; its graph needs none."""

    def __init__(self, folder: Folder, state: State, knowledge: Knowledge, on_progress: Progress = quietly) -> None:
        self._folder, self.state, self.knowledge, self._on_progress = folder, state, knowledge, on_progress
        self.reports = read_stored_reports(folder, state.batches)
        self._schema = report_schema(self.reports)
        self.catalogue = Catalogue.of(knowledge.ontology, self._schema, set(self.reports.get("sex", ())))
        self._linked = {
            own: folder.index / f"{digest(own, knowledge.files_key)}-{knowledge.key}" for own in state.batches
        }
        self._graph_file = folder.index / f"{digest(knowledge.key, *state.batches)}.lbug"
        for number, (batch_id, path) in enumerate(self._linked.items()):
            if not path.exists():
                self._link(batch_id, path)
                part_of(on_progress, 0, 2)((number + 1) / len(self._linked))

    def _link(self, batch_id: str, path: Path) -> None:
        if before := next(path.parent.glob(f"{path.name.partition('-')[0]}-*"), None):  # under other decisions
            tables = self._relinked(batch_id, before)
        else:
            statuses, tables = link_batch(Batch.load(self._folder, batch_id), self.knowledge, self.state)
            tables[_STATUSES] = pa.table({"status": statuses})
        with replacing(path) as draft:
            draft.mkdir()
            (draft / _CHANGES).write_text(json.dumps([change.content() for change in self.knowledge.edits]))
            for part, table in tables.items():
                pq.write_table(table, draft / _file_name(part))
        if before:  # renamed first, so that no half of it is ever read
            shutil.rmtree(before.rename(before.with_name(new_id())))

    def _relinked(self, batch_id: str, before: Path) -> Tables:
        old = self._read([before], [*_FINDING_PARTS, WORDING, _STATUSES])
        then = list(map(Change.from_content, json.loads((before / _CHANGES).read_bytes())))
        reports = self.reports.loc[[batch_id]]
        touched = reports_touched(differing(then, self.knowledge.edits), reports, old, self.knowledge.linker)
        if not touched:
            return old
        batch = Batch.load(self._folder, batch_id, only=touched)
        new_statuses, tables = link_batch(batch, self.knowledge, self.state)
        statuses = dict(zip(reports["report_id"], old[_STATUSES]["status"].to_pylist(), strict=True))
        statuses.update(zip(batch.reports["report_id"], new_statuses, strict=True))
        return spliced(old, touched, tables) | {_STATUSES: pa.table({"status": list(statuses.values())})}

    def _read(self, paths: Sequence[Path], parts: Sequence[Part]) -> Tables:
        try:
            return {
                part: pa.concat_tables(pq.ParquetFile(own / _file_name(part)).read() for own in paths) for part in parts
            }
        except (OSError, pa.ArrowException):
            raise StoreError(f"{self._folder.index} is damaged. Delete it, and hilum builds it again.") from None

    def tables(self, batch_ids: list[str] | None = None, parts: Sequence[Part] = _FINDING_PARTS) -> Tables:
        """The reports of some batches, or of all, and these parts of their findings."""
        chosen = self.state.batches if batch_ids is None else batch_ids
        if not chosen:
            nothing = finding_tables([], [])
            return {part: nothing[part] for part in parts} | report_tables(self.reports, [], self._schema)
        found = self._read([self._linked[own] for own in chosen], [*parts, _STATUSES])
        statuses = found.pop(_STATUSES)["status"].to_pylist()
        return found | report_tables(self.reports[self.reports.index.isin(chosen)], statuses, self._schema)

    def open_graph(self, address: str, seconds: float = QUERY_SECONDS) -> "EmbeddedGraph | Neo4jGraph":
        if address == EMBEDDED:
            if not self._graph_file.exists():
                self._build_file()
            graph: EmbeddedGraph | Neo4jGraph = EmbeddedGraph(self._graph_file, read_only=True, seconds=seconds)
        else:
            with ExitStack() as on_failure:
                graph = on_failure.enter_context(closing(connect(address, self.state, seconds)))
                graph.synchronise(self._parts(), part_of(self._on_progress, 1, 2))
                on_failure.pop_all()
        self._folder.sweep(self._folder.index, {path.name for path in (self._graph_file, *self._linked.values())})
        return graph

    def _build_file(self) -> None:
        # A reader takes no lock on the file, so it is never written in place.
        with replacing(self._graph_file) as draft, closing(EmbeddedGraph(draft)) as graph:
            graph.create(self._schema)
            with graph.transaction(keep=True):
                graph.load(ontology_tables(self.knowledge.ontology) | self.tables())

    def _parts(self) -> dict[str, Callable[[], Tables]]:
        """The graph in parts that are named for their content. A batch's numbers turn to text if a later one's are."""
        parts = {self.knowledge.key: lambda: ontology_tables(self.knowledge.ontology)}
        filled = (self.reports != "").groupby(level=0).any()
        for batch_id, path in self._linked.items():
            types = (str(own) for own in self._schema if own.name in filled and filled.loc[batch_id, own.name])
            parts[digest(path.name, *sorted(types))] = partial(self.tables, [batch_id])
        return parts


def link_batch(batch: Batch, knowledge: Knowledge, state: State) -> tuple[list[str], Tables]:
    is_current = batch.ontology_key == knowledge.key
    extractions = batch.extractions if is_current else batch.extractions_with(knowledge.extractor_of(state))
    return link_reports(batch.reports, batch.sentences(), extractions, knowledge.linker)


def connect(address: str, state: State, seconds: float = QUERY_SECONDS) -> "Neo4jGraph":
    from hilum.kg.server import Neo4jGraph

    return Neo4jGraph(address, state.id, seconds=seconds)


def _file_name(part: Part) -> str:
    return f"{part.type if isinstance(part, Edge) else part}.parquet"
