"""What a feature is given of a workspace. Every call sees the folder as it is then."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from hilum.errors import HilumError, InputError, QueryError, some
from hilum.extraction import check_extractor
from hilum.files import read_text
from hilum.kg import QUERY_SECONDS, run_query
from hilum.labeling import Labeler, Labeling, LabelSet, label_set_names, load_label_set
from hilum.labeling.checking import check_labels
from hilum.labeling.grouping import warn_of_unplaced_reports
from hilum.labeling.queries import run_label_queries
from hilum.labeling.tables import STATES
from hilum.ontology import Ontology
from hilum.ontology.changes import Change
from hilum.progress import Progress, no_progress
from hilum.reports.parsing import parser_digest
from hilum.workspace.accounts import Reviewers
from hilum.workspace.batches import read_sentences, read_stored_reports
from hilum.workspace.folder import Folder, State
from hilum.workspace.format_1 import upgrade
from hilum.workspace.images import read_images
from hilum.workspace.index import Index, check_graph, connect
from hilum.workspace.label_sets import CURATED, with_decided_labels
from hilum.workspace.log import Log
from hilum.workspace.settings import EMBEDDED, FORMAT, Settings
from hilum.workspace.site_ontology import SiteOntology, site_ontology
from hilum.workspace.term_decisions import decisions_in_force

_MOST_QUERY_SECONDS = 86_400


class Storage:
    def __init__(self, path: Path, finish_removal: Callable[[Folder], None] | None = None) -> None:
        self.folder = Folder(path, finish_removal)
        settings = self.folder.settings()  # refuses a folder that is not a workspace, or one of a later format
        self.folder.protect_data()
        self.folder.check_inventory()
        self.decision_log = Log(self.folder.decision_log)
        self.task_log = Log(self.folder.data / "tasks.sqlite")
        self.study_log = Log(self.folder.data / "studies.sqlite")
        self.reviewers = Reviewers(self.folder.data / "reviewers.sqlite")
        if min(settings.format, self.folder.state().format) < FORMAT:
            upgrade(self.folder, self.site_ontology().linker)
        if self.folder.unfinished_removal.exists():
            with self.folder.locked():  # which finishes it
                pass

    @classmethod
    def create(cls, path: Path, graph: str, extractor: str) -> "Storage":
        folder = Folder(path)
        state = State(extractor=extractor)
        if folder.exists():
            raise InputError(f"{path} is already a workspace. To change its store, use `hilum move`.")
        if folder.has_foreign_data():
            raise InputError(f"{path} has a folder called data, which a workspace needs for itself. Choose another.")
        check_extractor(extractor)
        check_graph(graph, state)
        folder.create(Settings(graph=graph), state)
        storage = cls(path)
        with storage.locked_index() as index:
            index.open_graph(graph).close()
        return storage

    # The reports

    def reports(self) -> pd.DataFrame:
        with self.folder.locked() as state:
            return read_stored_reports(self.folder, state.batches).reset_index(drop=True)

    def sentences(self) -> pd.Series:
        with self.folder.locked() as state:
            return read_sentences(self.folder, state.batches)

    def images(self) -> pd.DataFrame:
        return read_images(self.folder)

    def would_read_better(self) -> bool:
        """Whether some reports were parsed by an earlier hilum, which `hilum reread` would put right."""
        state = self.folder.state()
        return bool(state.batches) and state.parser != parser_digest()

    def version(self) -> Hashable:
        """Changes whenever the findings can."""
        return self.site_ontology().key, *self.folder.state().batches

    # The terms and the labels

    def changes(self) -> list[Change]:
        """The reviewers' decisions that are in force, in the order in which they were settled."""
        entries = self.decision_log.entries()
        try:
            return list(decisions_in_force(entries).values())
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"{self.decision_log.path} has a damaged entry. Restore it from a backup.") from error

    def site_ontology(self, changes: Sequence[Change] | None = None) -> SiteOntology:
        """Under the decisions that are in force, or under these."""
        return site_ontology(self.folder.ontology, self.changes() if changes is None else changes)

    @property
    def ontology(self) -> Ontology:
        return self.site_ontology().ontology

    def labeler(self, extractor: str | None = None, model: Path | None = None) -> Labeler:
        """With the workspace's terms and, unless others are named, its extractor and model."""
        if model:
            return self.site_ontology().labeler(extractor or "bert", model)
        state = self.folder.state()
        extractor = extractor or state.extractor
        return self.site_ontology().labeler(extractor, self.folder.model_of(state) if extractor == "bert" else None)

    def label_set_names(self) -> list[str]:
        return label_set_names(self.folder.labels)

    def label_set(self, chosen: str | Path) -> LabelSet:
        label_set = load_label_set(chosen, self.folder.labels)
        return with_decided_labels(label_set, self.changes(), self.ontology) if chosen == CURATED else label_set

    # The graph

    @contextmanager
    def locked_index(self, on_progress: Progress = no_progress) -> Iterator[Index]:
        with self.folder.locked() as state:
            yield Index(self.folder, state, self.site_ontology(), on_progress)

    def machine_labeling(self, label_set: LabelSet, on_progress: Progress = no_progress) -> Labeling:
        """Every report's cells. `review/overrides.py` puts the settled answers over them."""
        with self.locked_index(on_progress) as index:
            tables = index.tables(parts=["Finding", STATES])
            graph = index.open_graph(self.folder.settings().graph)
        with closing(graph):
            warn_of_unplaced_reports(index.reports, check_labels(label_set, index.site.ontology, index.reports))
            return run_label_queries(graph, tables, label_set, index.catalogue)

    def query(
        self, cypher: str | Path, parameters: Mapping[str, object] | None = None, seconds: float = QUERY_SECONDS
    ) -> pd.DataFrame:
        if not 0 < seconds <= _MOST_QUERY_SECONDS:
            raise InputError("The time limit must be more than 0 seconds, and at most a day.")
        text = read_text(cypher) if isinstance(cypher, Path) else cypher
        with self.locked_index() as index:
            graph = index.open_graph(self.folder.settings().graph, seconds)
        with closing(graph):
            return run_query(graph, index.catalogue, text, parameters or {})

    def cohort(self, query: str | Path) -> set[str]:
        """The ids of the reports that a user's query returns."""
        result = self.query(query)
        column = next((name for name in ("report", "report_id", "r.id") if name in result), result.columns[0])
        report_ids = {str(value.get("id") if isinstance(value, dict) else value) for value in result[column].dropna()}
        if not report_ids <= set(self.reports()["report_id"]):
            raise QueryError(f"The query must return reports, as in RETURN r.id AS report, not {some(result.columns)}.")
        return report_ids

    def move_graph(self, address: str, on_progress: Progress = no_progress) -> str | None:
        """Build the graph in another store and empty the old one. Returns why, if the old one had to be left."""
        with self.folder.locked() as state:
            old = self.folder.settings()
            check_graph(address, state)
            if address == old.graph:
                return None
            index = Index(self.folder, state, self.site_ontology(), on_progress)
            index.open_graph(address).close()
            replace(old, graph=address).write(self.folder.settings_file)
            if old.graph == EMBEDDED:
                return None
            try:
                with closing(connect(old.graph, state)) as server:
                    server.release()
            except HilumError as error:
                return str(error)
            index.open_graph(address).close()  # in case the two addresses name one database
        return None
