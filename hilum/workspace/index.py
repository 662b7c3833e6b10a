"""The graph is an index: it is built from the batches and the ontology, whenever either has changed."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, nullcontext
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from hilum.files import replacing
from hilum.files.digests import digest
from hilum.kg import QUERY_SECONDS, Catalogue, EmbeddedGraph, Tables, ontology_tables
from hilum.labeling.film_order import follows_table
from hilum.labeling.tables import FINDING_PARTS, FOLLOWS, STATUSES, finding_tables, report_schema, report_tables
from hilum.progress import Progress, no_progress, part_of
from hilum.workspace.batches import read_stored_reports
from hilum.workspace.folder import Folder, State, delete_all_but
from hilum.workspace.graph_file import GraphFile
from hilum.workspace.linked_tables import Part, linked_path, read_linked, update_linked_tables
from hilum.workspace.settings import EMBEDDED
from hilum.workspace.site_ontology import SiteOntology

if TYPE_CHECKING:
    from hilum.kg.server import Neo4jGraph

_LARGE_FROM_REPORTS = 50_000
_BASE_MEMORY_BYTES = 2**30
_MEMORY_BYTES_A_REPORT = 700


class Index:
    """The graph's tables for one state of the workspace. Use it under the workspace's lock; its graph needs none."""

    def __init__(self, folder: Folder, state: State, site: SiteOntology, on_progress: Progress = no_progress) -> None:
        self._folder = folder
        self._state = state
        self._on_progress = on_progress
        self.site = site
        self.reports = read_stored_reports(folder, state.batches)
        self._schema = report_schema(self.reports)
        self.catalogue = Catalogue.of(site.ontology, self._schema, set(self.reports.get("sex", ())))
        self._linked = {batch_id: linked_path(folder, batch_id, site) for batch_id in state.batches}
        self._file = GraphFile(folder.index / f"{digest(site.key, version('ladybug'), *state.batches)}.lbug")
        update_linked_tables(folder, state, site, self.reports, part_of(on_progress, 0, 0.5))

    def tables(self, parts: Sequence[Part] = FINDING_PARTS, batch_ids: list[str] | None = None) -> Tables:
        """The reports of all batches, or of some, and these parts of their findings."""
        chosen = self._state.batches if batch_ids is None else batch_ids
        paths = [self._linked[batch_id] for batch_id in chosen]
        linked = read_linked(paths, [*parts, STATUSES]) if paths else finding_tables([], [])
        reports = self.reports[self.reports.index.isin(chosen)]
        return {part: linked[part] for part in parts} | report_tables(reports, linked[STATUSES], self._schema)

    def open_graph(self, address: str, seconds: float = QUERY_SECONDS) -> "EmbeddedGraph | Neo4jGraph":
        graph = self._open_file(seconds) if address == EMBEDDED else self._open_server(address, seconds)
        current = (self._file.path, self._file.checksum_path, *self._linked.values())
        delete_all_but(self._folder.index, {path.name for path in current})
        return graph

    def _open_file(self, seconds: float) -> EmbeddedGraph:
        if not self._file.is_intact():
            self._build_file()
        return EmbeddedGraph(self._file.path, read_only=True, seconds=seconds)

    def _build_file(self) -> None:
        memory_bytes = _BASE_MEMORY_BYTES + _MEMORY_BYTES_A_REPORT * len(self.reports)
        # A reader takes no lock on the file, so it is never written in place.
        with replacing(self._file.path) as draft, closing(EmbeddedGraph(draft, memory_bytes=memory_bytes)) as graph:
            graph.create(self._schema)
            # One transaction saves a small graph many checkpoints, and costs a large one much memory.
            with graph.transaction(keep=True) if len(self.reports) < _LARGE_FROM_REPORTS else nullcontext():
                graph.load(ontology_tables(self.site.ontology) | self.tables(parts=[]) | self._order())
                if self._linked:
                    for part in FINDING_PARTS:  # one at a time, to hold less in memory
                        graph.load(read_linked(list(self._linked.values()), [part]))
        self._file.record_checksum()

    def _open_server(self, address: str, seconds: float) -> "Neo4jGraph":
        with ExitStack() as on_failure:
            graph = on_failure.enter_context(closing(connect(address, self._state, seconds)))
            graph.synchronise(self._named_parts(), part_of(self._on_progress, 0.5, 1))
            on_failure.pop_all()
        return graph

    def _named_parts(self) -> dict[str, Callable[[], Tables]]:
        """The graph in parts that are named for their content, so that a server loads only what it lacks."""
        parts: dict[str, Callable[[], Tables]] = {self.site.key: partial(ontology_tables, self.site.ontology)}
        is_filled = (self.reports != "").groupby(level=0).any()
        for batch_id, path in self._linked.items():
            # A batch's numbers turn to text if a later batch has text in that column.
            fields = [
                field for field in self._schema if field.name in is_filled and is_filled.loc[batch_id, field.name]
            ]
            parts[digest(path.name, *sorted(map(str, fields)))] = partial(self.tables, batch_ids=[batch_id])
        if "date" in self.reports:  # any batch can come between the reports of any other
            parts[digest(FOLLOWS.type, *parts)] = self._order
        return parts

    def _order(self) -> Tables:
        return {FOLLOWS: follows_table(self.tables(parts=[]))} if "date" in self.reports else {}


def connect(address: str, state: State, seconds: float = QUERY_SECONDS) -> "Neo4jGraph":
    from hilum.kg.server import Neo4jGraph

    return Neo4jGraph(address, state.id, seconds=seconds)


def check_graph(address: str, state: State) -> None:
    """Fail now, and not after the work, if the server is away, refuses the password or holds something else."""
    if address != EMBEDDED:
        with closing(connect(address, state)) as graph:
            graph.check_ownership()
