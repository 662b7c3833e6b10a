"""The graph is an index: it is built from the batches and the ontology, whenever either has changed."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, nullcontext
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from hilum.files import replacing
from hilum.files.digests import digest
from hilum.kg import QUERY_SECONDS, Catalogue, EmbeddedGraph, Tables, ontology_tables
from hilum.labeling import Progress, quietly
from hilum.labeling.labeller import part_of
from hilum.labeling.tables import finding_tables, report_schema, report_tables
from hilum.workspace.batches import STATUSES, read_stored_reports
from hilum.workspace.folder import EMBEDDED, Folder, State
from hilum.workspace.knowledge import Knowledge
from hilum.workspace.linking import FINDING_PARTS, Part, link_batches, linked_path, read_linked

if TYPE_CHECKING:
    from hilum.kg.server import Neo4jGraph

_LARGE_FROM, _BYTES_A_REPORT = 50_000, 700


class Index:
    """The graph's tables for one state of the workspace. Use it under the workspace's lock; its graph needs none."""

    def __init__(self, folder: Folder, state: State, knowledge: Knowledge, on_progress: Progress = quietly) -> None:
        self._folder, self.state, self.knowledge, self._on_progress = folder, state, knowledge, on_progress
        self.reports = read_stored_reports(folder, state.batches)
        self._schema = report_schema(self.reports)
        self.catalogue = Catalogue.of(knowledge.ontology, self._schema, set(self.reports.get("sex", ())))
        self._linked = {own: linked_path(folder, own, knowledge) for own in state.batches}
        self._graph_file = folder.index / f"{digest(knowledge.key, version('ladybug'), *state.batches)}.lbug"
        self._seal = self._graph_file.with_suffix(".seal")
        link_batches(folder, state, knowledge, self.reports, part_of(on_progress, 0, 2))

    def tables(self, batch_ids: list[str] | None = None, parts: Sequence[Part] = FINDING_PARTS) -> Tables:
        """The reports of some batches, or of all, and these parts of their findings."""
        chosen = self.state.batches if batch_ids is None else batch_ids
        if not chosen:
            nothing = finding_tables([], [])
            return {part: nothing[part] for part in parts} | report_tables(self.reports, [], self._schema)
        found = read_linked([self._linked[own] for own in chosen], [*parts, STATUSES])
        statuses = found.pop(STATUSES)["status"].to_pylist()
        return found | report_tables(self.reports[self.reports.index.isin(chosen)], statuses, self._schema)

    def open_graph(self, address: str, seconds: float = QUERY_SECONDS) -> "EmbeddedGraph | Neo4jGraph":
        if address == EMBEDDED:
            if not self._is_sound():
                self._build_file()
            graph: EmbeddedGraph | Neo4jGraph = EmbeddedGraph(self._graph_file, read_only=True, seconds=seconds)
        else:
            with ExitStack() as on_failure:
                graph = on_failure.enter_context(closing(connect(address, self.state, seconds)))
                graph.synchronise(self._parts(), part_of(self._on_progress, 1, 2))
                on_failure.pop_all()
        self._folder.sweep(
            self._folder.index, {path.name for path in (self._graph_file, self._seal, *self._linked.values())}
        )
        return graph

    def _is_sound(self) -> bool:
        """A damaged file can crash the store, or give wrong rows. It is read whole only if it has been touched."""
        if not (self._graph_file.exists() and self._seal.exists()):
            return False
        stamp, _, checksum = self._seal.read_text(errors="replace").partition(" ")
        if stamp != self._stamp():
            if checksum != self._checksum():
                logging.getLogger("hilum").warning(
                    "The graph's file is damaged, and is being built again from the reports."
                )
                return False
            self._write_seal(checksum)
        return True

    def _stamp(self) -> str:
        status = self._graph_file.stat()
        return f"{status.st_size}-{status.st_mtime_ns}"

    def _checksum(self) -> str:
        with self._graph_file.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def _write_seal(self, checksum: str) -> None:
        self._seal.write_text(f"{self._stamp()} {checksum}")

    def _build_file(self) -> None:
        # A reader takes no lock on the file, so it is never written in place.
        memory = 2**30 + _BYTES_A_REPORT * len(self.reports)
        with replacing(self._graph_file) as draft, closing(EmbeddedGraph(draft, memory_bytes=memory)) as graph:
            graph.create(self._schema)
            # One transaction saves a small graph many checkpoints, and costs a large one much memory.
            with graph.transaction(keep=True) if len(self.reports) < _LARGE_FROM else nullcontext():
                graph.load(ontology_tables(self.knowledge.ontology) | self.tables(parts=[]))
                for part in FINDING_PARTS if self._linked else ():  # one at a time, to hold less in memory
                    graph.load(read_linked(list(self._linked.values()), [part]))
        self._write_seal(self._checksum())

    def _parts(self) -> dict[str, Callable[[], Tables]]:
        """The graph in parts that are named for their content. A batch's numbers turn to text if a later one's are."""
        parts = {self.knowledge.key: lambda: ontology_tables(self.knowledge.ontology)}
        filled = (self.reports != "").groupby(level=0).any()
        for batch_id, path in self._linked.items():
            types = (str(own) for own in self._schema if own.name in filled and filled.loc[batch_id, own.name])
            parts[digest(path.name, *sorted(types))] = partial(self.tables, [batch_id])
        return parts


def connect(address: str, state: State, seconds: float = QUERY_SECONDS) -> "Neo4jGraph":
    from hilum.kg.server import Neo4jGraph

    return Neo4jGraph(address, state.id, seconds=seconds)
