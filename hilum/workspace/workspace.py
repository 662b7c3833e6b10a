"""`hilum.Workspace`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace as with_fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from hilum.curation import Action, Change
from hilum.errors import HilumError, InputError
from hilum.extraction import check_extractor
from hilum.extraction.bert.model_files import model_digest
from hilum.files import read_text, replacing
from hilum.kg import QUERY_SECONDS, Graph, describe_schema, run_query
from hilum.labeling import (
    DEFAULT_SET,
    MIN_SUBJECTS,
    Labelling,
    LabelSet,
    Progress,
    label_set_names,
    load_label_set,
    quietly,
)
from hilum.labeling.cells import fold_cells
from hilum.labeling.label_sets import Label, parse_label
from hilum.labeling.rollup import count_subjects, exempt_labels, label_file, roll_up
from hilum.labeling.tables import STATES
from hilum.ontology import Kind, Ontology
from hilum.reports import Columns, Source, read_reports, standardise_details
from hilum.review import Board, DecisionLog, Ledger, Reviewers
from hilum.workspace.adding import Added, add_reports, check_graph, reread_reports
from hilum.workspace.batches import patients_of, read_sentences, read_stored_reports
from hilum.workspace.folder import EMBEDDED, Folder, State
from hilum.workspace.images import Linked, find_images, read_images, store_images
from hilum.workspace.index import Index, connect
from hilum.workspace.knowledge import Knowledge, ontology_key
from hilum.workspace.settled import with_reviews

if TYPE_CHECKING:
    from hilum.workspace.exporting import Exported
    from hilum.workspace.learning import Learnt
    from hilum.workspace.reviewing import Reviewing
    from hilum.workspace.studying import Studies

CURATED = "curated"  # the label set that the pages add to
NAME_THE_PATIENTS = (
    "Add the files again with --patient-column NAME, "
    "or with --patient-column report_id if each report is its own patient."
)
_SUBJECTS_OF_DISORDERS = """
MATCH (s:Subject)-[:HAS_REPORT]->(:Report {status: 'read'})-[:STATES]->(:Finding {certainty: 'present'})
  -[:INSTANCE_OF]->(d:Disorder)
RETURN DISTINCT d.id AS disorder, s.id AS subject
"""


class Workspace:
    """One site's reports, terms and label sets, in a folder. docs/workspaces.md describes it.

    Every call sees the folder as it is then, so several processes can share a workspace.
    """

    def __init__(self, path: str | Path = ".") -> None:
        self.folder = Folder(Path(path))
        self.folder.graph  # noqa: B018 (refuses a folder that is no workspace, or one of a later format)
        self.log = DecisionLog(self.folder.data / "decisions.sqlite")
        self.board = Board(DecisionLog(self.folder.data / "tasks.sqlite"))
        self.reviewers = Reviewers(self.folder.data / "reviewers.sqlite")
        self._knowledge: dict[str, Knowledge] = {}

    def __repr__(self) -> str:
        return f"Workspace({str(self.folder.path)!r})"

    @classmethod
    def around(cls, path: str | Path = ".") -> "Workspace | None":
        """The workspace that this folder is, or lies in."""
        place = Path(path).resolve()
        return next((cls(own) for own in (place, *place.parents) if Folder(own).exists()), None)

    @classmethod
    def init(cls, path: str | Path, *, graph: str = EMBEDDED, extractor: str = "bert") -> "Workspace":
        """Make a workspace. `graph` is "embedded", or the address of an empty Neo4j database, which it claims."""
        folder, state = Folder(Path(path)), State(extractor=extractor)
        if folder.exists():
            raise InputError(f"{path} is already a workspace. To change its store, use `hilum move`.")
        if folder.data.exists() and any(own.name != "state.json" for own in folder.data.glob("*")):
            raise InputError(f"{path} has a folder called data, which a workspace needs for itself. Choose another.")
        check_extractor(extractor)
        check_graph(graph, state)
        folder.create(graph, state)
        workspace = cls(path)
        with workspace.opened():
            return workspace

    def changes(self) -> list[Change]:
        """The reviewers' decisions that are in force, in the order in which they were settled."""
        return [Change.from_content(proposal.content) for proposal in Ledger.of(self.log.entries()).in_force]

    def knowledge_with(self, changes: list[Change]) -> Knowledge:
        """The last few are kept, since one that is previewed is then checked, and then comes into force."""
        key = ontology_key(self.folder, changes)
        knowledge = self._knowledge.get(key) or Knowledge(self.folder, changes)
        others = [pair for pair in self._knowledge.items() if pair[0] != key]
        self._knowledge = dict([*others[-2:], (key, knowledge)])
        return knowledge

    @property
    def knowledge(self) -> Knowledge:
        return self.knowledge_with(self.changes())

    @property
    def ontology(self) -> Ontology:
        return self.knowledge.ontology

    @contextmanager
    def opened(self, seconds: float = QUERY_SECONDS, on_progress: Progress = quietly) -> Iterator[tuple[Index, Graph]]:
        with self.folder.locked() as state:
            index = Index(self.folder, state, self.knowledge, on_progress)
            graph = index.open_graph(self.folder.graph, seconds)
        with closing(graph):
            yield index, graph

    def add(
        self,
        reports: Source,
        *,
        images: str | Path | None = None,
        patient_column: str | None = None,
        id_column: str | None = None,
        text_column: str | None = None,
        join_rows: bool = False,
        day_first: bool | None = None,
        own_patients: bool = False,
        replace: bool = False,
        cluster: str | None = None,
        on_progress: Progress = quietly,
    ) -> Added:
        """Add the reports that are new. One whose id is known with other text or details needs `replace`.

        `own_patients` says that each report is its own patient, whatever its id column is called.
        """
        columns = Columns(id=id_column, text=text_column, patient=patient_column)
        table = standardise_details(read_reports(reports, columns=columns, join_rows=join_rows), day_first=day_first)
        if own_patients:
            table["patient_id"] = table["report_id"]
        ids = {*table["report_id"], *(self.reports()["report_id"] if images else ())}
        links = find_images(table, reports, Path(images) if images else None, ids)
        table = table.drop(columns=["image", "view"] if "image" in table else [], errors="ignore")
        added = add_reports(
            self.folder, self.knowledge, table, replace_changed=replace, cluster=cluster, on_progress=on_progress
        )
        return with_fields(added, images=store_images(self.folder, links) if links else None)

    def add_images(self, images: str | Path) -> Linked:
        """Link the images of a folder, or of a table of report_id and image, to reports that are already here."""
        reports = self.reports()
        links = find_images(reports, [], Path(images), set(reports["report_id"]))
        assert links
        return store_images(self.folder, links)

    def images(self) -> pd.DataFrame:
        """A row an image: report_id, image and view."""
        return read_images(self.folder)

    def reread(
        self, *, extractor: str = "bert", model: str | Path | None = None, on_progress: Progress = quietly
    ) -> None:
        """Read every report again, with the shipped model, another one, or the lexicon. Later ones follow."""
        reread_reports(self.folder, self.knowledge, extractor, Path(model) if model else None, on_progress)

    def move(self, graph: str, *, on_progress: Progress = quietly) -> str | None:
        """Build the graph in another store and empty the old one. Returns why, if the old one had to be left."""
        with self.folder.locked() as state:
            old = self.folder.graph
            check_graph(graph, state)
            if graph == old:
                return None
            index = Index(self.folder, state, self.knowledge, on_progress)
            index.open_graph(graph).close()
            self.folder.set_graph(graph)
            if old == EMBEDDED:
                return None
            try:
                with closing(connect(old, state)) as server:
                    server.release()
            except HilumError as error:
                return str(error)
            index.open_graph(graph).close()  # in case the two addresses name one database
        return None

    def reports(self) -> pd.DataFrame:
        """A row a report: its id, its text and its details, as text."""
        with self.folder.locked() as state:
            return read_stored_reports(self.folder, state.batches).reset_index(drop=True)

    def columns(self) -> list[str]:
        """What else is known of the reports, by which an export can be described or split."""
        return list(self.reports().columns.drop(["report_id", "text", "patient_id", "age", "sex"], errors="ignore"))

    def sentences(self) -> pd.Series:
        """Each different sentence of the reports."""
        with self.folder.locked() as state:
            return read_sentences(self.folder, state.batches)["text"]

    def info(self) -> dict[str, object]:
        reports, state = self.reports(), self.folder.state()
        patients = patients_of(reports)
        shipped = state.model and state.model == model_digest()
        return {
            "workspace": str(self.folder.path),
            "graph": self.folder.graph,
            "reports": len(reports),
            "subjects": patients[patients != ""].nunique(),
            "images": len(self.images()),
            "extractor": state.extractor,
            "model": state.model and state.model + (" (shipped)" if shipped else " (not the one now shipped)"),
            "label sets": ", ".join(self.label_set_names()),
        }

    def query(
        self, cypher: str | Path, parameters: Mapping[str, object] | None = None, *, timeout: float = QUERY_SECONDS
    ) -> pd.DataFrame:
        """Run read-only Cypher, or the Cypher in a file, for at most `timeout` seconds."""
        if not 0 < timeout <= 86_400:
            raise InputError("The time limit must be more than 0 seconds, and at most a day.")
        text = read_text(cypher) if isinstance(cypher, Path) else cypher
        with self.opened(timeout) as (index, graph):
            return run_query(graph, index.catalogue, text, parameters or {})

    def schema(self) -> pd.DataFrame:
        """The nodes, relationships and properties that a query can name."""
        with self.folder.locked() as state:
            return describe_schema(Index(self.folder, state, self.knowledge).catalogue)

    def label_set_names(self) -> list[str]:
        return label_set_names(self.folder.labels)

    def label_set(self, labels: str | Path | LabelSet = DEFAULT_SET) -> LabelSet:
        if isinstance(labels, LabelSet):
            return labels
        label_set = load_label_set(labels, self.folder.labels)
        if labels != CURATED:
            return label_set
        decided = dict.fromkeys(change.cluster or "" for change in self.changes() if change.action is Action.LABEL)
        columns = {label.column for label in label_set.labels}
        new = (id_ for id_ in decided if id_ not in columns and (Kind.DISORDER, id_) in self.ontology.concepts)
        return with_fields(label_set, labels=(*label_set.labels, *map(self.cluster_label, new)))

    def cluster_label(self, cluster: str) -> Label:
        disorder = self.ontology.concepts[Kind.DISORDER, cluster]
        return parse_label(label_file(disorder, f"{disorder.name} of any kind."), Path(f"{cluster}.cypher"))

    def save_label(self, name: str, cypher: str, *, labels: str = CURATED) -> Path:
        """Check a label's query by running it, and save it as a new file of one of the workspace's sets."""
        column = "_".join(re.findall(r"\w+", name.lower()))[:60]
        path = self.folder.labels / labels / f"{column}.cypher"
        if not column or path.exists() or column in {label.column for label in self.label_set(labels).labels}:
            raise InputError(f"Give the label a name that the set {labels} does not have yet.")
        self.labelling(LabelSet(name=labels, labels=(parse_label(cypher, Path("The query")),)))
        text = f"// {' '.join(name.split())}\n{cypher.strip()}\n"
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as draft:
            draft.write_text(text, encoding="utf-8")
        return path

    def remove_label(self, label: Label) -> Path:
        """Take one of the workspace's own labels out of its set, by giving its file another extension."""
        with self.folder.locked():
            return label.path.replace(label.path.with_suffix(".removed"))

    def labelling(self, labels: str | Path | LabelSet = DEFAULT_SET, *, on_progress: Progress = quietly) -> Labelling:
        label_set = self.label_set(labels)
        with self.folder.locked() as state:
            index = Index(self.folder, state, self.knowledge, on_progress)
            tables, graph = index.tables(parts=["Finding", STATES]), index.open_graph(self.folder.graph)
        with closing(graph):
            machine = Labelling([fold_cells(graph, tables, label_set, index.catalogue)])
        return with_reviews(machine, label_set, self.board)

    def labels(self, labels: str | Path = DEFAULT_SET) -> pd.DataFrame:
        """The label matrix of every report."""
        return self.labelling(labels).labels

    def evidence(self, labels: str | Path = DEFAULT_SET) -> pd.DataFrame:
        return self.labelling(labels).evidence

    def counts(self, labels: str | Path = DEFAULT_SET, *, min_subjects: int = MIN_SUBJECTS) -> pd.DataFrame:
        """For each label, its subjects and reports, and whether it stands."""
        label_set = self.label_set(labels)
        return count_subjects(self.labelling(label_set), exempt_labels(label_set, self.ontology), min_subjects)

    def derive(self, name: str, *, min_subjects: int = MIN_SUBJECTS) -> pd.DataFrame:
        """Write a label set in which every disorder that is too rare has been merged into its parents."""
        if not re.fullmatch(r"\w[\w-]{0,60}", name) or name in self.label_set_names():
            raise InputError(f"'{name}' is taken, or is no name for a set. Give a new one, of letters, digits and _.")
        with self.opened() as (index, graph):
            if unknown := int((patients_of(index.reports) == "").sum()):
                raise InputError(
                    f"Subjects cannot be counted: {unknown:,} reports have no patient. {NAME_THE_PATIENTS}"
                )
            pairs = graph.query(_SUBJECTS_OF_DISORDERS).to_pandas()
        subjects_of = {str(disorder): set(own["subject"]) for disorder, own in pairs.groupby("disorder")}
        derived = roll_up(self.ontology, subjects_of, min_subjects)
        if derived.empty:
            raise InputError(f"No disorder has {min_subjects} subjects. Add more reports, or lower --min-subjects.")
        self.folder.labels.mkdir(exist_ok=True)
        with replacing(self.folder.labels / name) as draft:
            draft.mkdir()
            for id_, merged in zip(derived["label"], derived["merged"], strict=True):
                disorder = self.ontology.concepts[Kind.DISORDER, id_]
                definition = f"{disorder.name} of any kind." + (f" Merged in, being rare: {merged}." if merged else "")
                (draft / f"{id_}.cypher").write_text(label_file(disorder, definition), encoding="utf-8")
        return derived

    @cached_property
    def review(self) -> "Reviewing":
        """The review tasks; see docs/review.md."""
        from hilum.workspace.reviewing import Reviewing

        return Reviewing(self)

    @cached_property
    def studies(self) -> "Studies":
        """The reader studies; see docs/captions.md."""
        from hilum.workspace.studying import Studies

        return Studies(self)

    def finetune(
        self,
        annotated: Sequence[str | Path] = (),
        output: str | Path | None = None,
        *,
        model: str | Path | None = None,
        **options: Any,
    ) -> "Learnt":
        """Train on the corrected sentences and any files, as `hilum.finetune` does. `reread` adopts the model."""
        from hilum.workspace.learning import learn

        return learn(self, Path(output) if output else None, annotated, Path(model) if model else None, **options)

    def export(self, path: str | Path, **options: Any) -> "Exported":
        """Write a dataset. The options are those of `hilum export`; see docs/datasets.md."""
        from hilum.workspace.exporting import export

        return export(self, path, **options)

    def turtle(self) -> str:
        """The ontology in force, as one Turtle document."""
        return self.knowledge.turtle()
