"""`hilum.Workspace`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace as with_fields
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from hilum.kg import QUERY_SECONDS, describe_schema
from hilum.labeling import DEFAULT_SET, MIN_SUBJECTS, Labeling
from hilum.labeling.subjects import count_subjects, exempt_labels
from hilum.progress import Progress, no_progress
from hilum.reports import Columns, Source, read_reports, standardise_details
from hilum.review import ReviewTasks
from hilum.workspace import Storage
from hilum.workspace.access_log import system_user
from hilum.workspace.accounts import Reviewers
from hilum.workspace.description import describe_workspace, flagged_in, removals_in, reread_command
from hilum.workspace.folder import Folder
from hilum.workspace.images import LinkedImages, images_at, images_named_by, store_images
from hilum.workspace.ingest import AddSummary, add_reports, reread_reports
from hilum.workspace.returning_reports import IfRemoved, admitted
from hilum.workspace.settings import EMBEDDED
from hilum.workspace.site_ontology import site_turtle

if TYPE_CHECKING:  # these features are imported when they are used, since most commands need none of them
    from hilum.curation import Curation
    from hilum.erasure import RemovalSummary
    from hilum.explaining import Explanation
    from hilum.export import ExportSummary
    from hilum.review.finetuning import FinetuneSummary
    from hilum.studies import ReaderStudies


class Workspace:
    """One site's reports, terms, label sets and reviews, in a folder. `Workspace.init` makes one.

    Every call sees the folder as it is then, so several processes can share a workspace.

    Args:
        path: Its folder.

    Example::

        site = hilum.Workspace.init("site")
        site.add(["Small right effusion."], own_patients=True)
        hilum.Workspace("site").labels("chexpert")
    """

    def __init__(self, path: str | Path = ".") -> None:
        self.storage = Storage(Path(path), _finish_removal)

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    @classmethod
    def init(cls, path: str | Path, *, graph: str = EMBEDDED, extractor: str = "bert") -> "Workspace":
        """Make a workspace, and return it.

        Args:
            path: A folder, which need not exist.
            graph: "embedded", or the address of an empty Neo4j database, which the workspace claims.
            extractor: "bert" or "lexicon".
        """
        Storage.create(Path(path), graph, extractor)
        return cls(path)

    @classmethod
    def around(cls, path: str | Path = ".") -> "Workspace | None":
        """The workspace that this folder is, or lies in. It is how the commands find theirs."""
        place = Path(path).resolve()
        for folder in (place, *place.parents):
            if Folder(folder).exists():
                return cls(folder)
        return None

    @property
    def path(self) -> Path:
        return self.storage.folder.path

    @property
    def reviewers(self) -> Reviewers:
        """The accounts of the review app: `add`, `set_role`, `revoke`, `accounts`, `names` and `log`."""
        return self.storage.reviewers

    @cached_property
    def review(self) -> ReviewTasks:
        """The review tasks: `create`, `open`, `progress`, `audit`, `release` and `withdraw`."""
        return ReviewTasks(self.storage, _suspects_of)

    @cached_property
    def studies(self) -> "ReaderStudies":
        """The reader studies: `create`, `progress` and `analyse`."""
        from hilum.studies import ReaderStudies

        return ReaderStudies(self.storage)

    @cached_property
    def curation(self) -> "Curation":
        """The clusters of phrases, and the decisions on them, as the review app uses them."""
        from hilum.curation import Curation

        return Curation(self.review)

    # Reports in

    def add(
        self,
        reports: Source,
        *,
        images: str | Path | None = None,
        patient_column: str | None = None,
        date_column: str | None = None,
        id_column: str | None = None,
        text_column: str | None = None,
        join_rows: bool = False,
        exams: str | None = None,
        sections: str | Sequence[str] | None = None,
        day_first: bool | None = None,
        own_patients: bool = False,
        replace: bool = False,
        removed: str = "refuse",
        cluster: str | None = None,
        on_progress: Progress = no_progress,
    ) -> AddSummary:
        """Add the reports that are new, whole or not at all.

        Args:
            reports: Anything that `hilum.label` takes.
            images: A folder of images, or a table of report_id and image.
            patient_column: The column of patients, if its name is unusual.
            date_column: The column of dates, with or without the time of day, if its name is unusual.
            id_column: The column of report ids, if its name is unusual.
            text_column: The column of report text, if its name is unusual.
            join_rows: Read the rows that share an id as the lines of one report.
            day_first: How a date such as 01/02/2024 is read, where the others do not settle it.
            own_patients: Each report is its own patient.
            replace: Replace known reports whose text or details differ, which are otherwise refused.
            removed: What to do with reports and patients that `remove` took out: "refuse", "skip" or "restore".
            exams: "chest-xray", the default, gives other examinations no cells. "any" labels them all the same.
            sections: Label only these: "findings", "impression" or "addendum". By default, all three.
            cluster: The address of a Dask scheduler to work on.
            on_progress: Is told the share of the work that is done.

        Returns:
            How many reports were `new`, `updated` and `unchanged`, and which were `flagged`.

        Example::

            site.add(Path("reports.csv"), images="films", patient_column="mrn")
        """
        columns = Columns(id=id_column, text=text_column, patient=patient_column, date=date_column)
        table = read_reports(
            reports, columns=columns, join_rows=join_rows, exams=exams, sections=sections, with_history=True
        )
        table = standardise_details(table, day_first=day_first)
        if own_patients:
            table["patient_id"] = table["report_id"]
        if removed == IfRemoved.SKIP:  # here too, so that their images are not linked
            table = admitted(self.storage.folder, table, self.reports(), removed)
        links = images_at(Path(images), table, reports, self.reports()) if images else images_named_by(table, reports)
        if "image" in table:
            table = table.drop(columns=["image", "view"], errors="ignore")
        summary = add_reports(
            self.storage, table, may_replace=replace, if_removed=removed, cluster=cluster, on_progress=on_progress
        )
        return with_fields(summary, images=store_images(self.storage.folder, links)) if links else summary

    def add_images(self, images: str | Path) -> LinkedImages:
        """Link the images of a folder, or of a table of report_id and image, to reports that are already here."""
        reports = self.reports()
        return store_images(self.storage.folder, images_at(Path(images), reports, [], reports))

    def reread(
        self, *, extractor: str = "bert", model: str | Path | None = None, on_progress: Progress = no_progress
    ) -> None:
        """Read every report again, and later ones in the same way. Decisions and reviews stay.

        Args:
            extractor: "bert" or "lexicon".
            model: A folder that `finetune` wrote, in place of the shipped model.
            on_progress: Is told the share of the work that is done.
        """
        reread_reports(self.storage, extractor, Path(model) if model else None, on_progress)

    def would_read_better(self) -> bool:
        """Whether an earlier hilum parsed some of the reports, so that `reread` would read them better."""
        return self.storage.would_read_better()

    def reread_command(self) -> str:
        """The command that reads the reports again, and keeps the workspace's extractor and model."""
        return reread_command(self.storage)

    def move(self, graph: str, *, on_progress: Progress = no_progress) -> str | None:
        """Build the graph in another store, "embedded" or Neo4j's address, and empty the old one.

        Returns:
            None, or why the old database had to be left as it was.
        """
        return self.storage.move_graph(graph, on_progress)

    # Reports out

    def remove(
        self,
        *,
        patients: str | Sequence[str] = (),
        reports: str | Sequence[str] = (),
        from_file: Source | None = None,
        id_column: str | None = None,
        text_column: str | None = None,
        join_rows: bool = False,
        dry_run: bool = False,
        who: str | None = None,
        on_progress: Progress = no_progress,
    ) -> "RemovalSummary":
        """Erase reports from every file of the workspace and from its graph, for good, and whole or not at all.

        Args:
            patients: Their ids. All of their reports go, and no new one of theirs can be added.
            reports: Their ids.
            from_file: The path of a file that was added by mistake, or anything else that `add` was given.
            id_column: As that file was added.
            text_column: As that file was added.
            join_rows: As that file was added.
            dry_run: Only say what would go.
            who: Whom the log names; by default, this process's user.
            on_progress: Is told the share of the work that is done.

        Returns:
            The `reports` and `patients` that go, and the `exports` and `models` that still hold them.

        Example::

            print(site.remove(patients=["P0042"], dry_run=True).exports)
        """
        from hilum.erasure import RemovalRequest, remove_reports

        source = Path(from_file) if isinstance(from_file, str) else from_file
        columns = Columns(id=id_column, text=text_column)
        request = RemovalRequest(
            patients=_ids(patients),
            reports=_ids(reports),
            added=None if source is None else read_reports(source, columns=columns, join_rows=join_rows),
            who=who or system_user(),
        )
        return remove_reports(self.storage, request, dry_run=dry_run, on_progress=on_progress)

    def removals(self) -> pd.DataFrame:
        """A row a removal: when, by whom, how many reports and patients, and what still held them. It has no ids."""
        return removals_in(self.storage)

    # What it holds

    def reports(self) -> pd.DataFrame:
        """A row a report: its id, its text and its details, as text."""
        return self.storage.reports()

    def flagged(self) -> dict[str, str]:
        """By id, the status of each report that hilum did not read."""
        return flagged_in(self.storage)

    def images(self) -> pd.DataFrame:
        """A row an image: report_id, image and view."""
        return self.storage.images()

    def info(self) -> dict[str, object]:
        """What `hilum status` prints: the counts, the store, the model and the label sets."""
        return describe_workspace(self.storage)

    def turtle(self) -> str:
        """The ontology in force, as one Turtle document."""
        return site_turtle(self.storage.folder.ontology, self.storage.changes())

    def query(
        self, cypher: str | Path, parameters: Mapping[str, object] | None = None, *, timeout: float = QUERY_SECONDS
    ) -> pd.DataFrame:
        """Run read-only Cypher on the graph, and return its rows.

        Args:
            cypher: The query, or the `Path` of a file that holds it.
            parameters: A value for each `$name`.
            timeout: The most seconds.

        Example::

            site.query("MATCH (f:Finding) WHERE f.size_mm >= $size RETURN f.text", {"size": 6})
        """
        return self.storage.query(cypher, parameters, timeout)

    def schema(self) -> pd.DataFrame:
        """The nodes, relationships and properties that a query can name."""
        with self.storage.locked_index() as index:
            return describe_schema(index.catalogue)

    # Labels out

    def labeling(self, labels: str | Path = DEFAULT_SET, *, on_progress: Progress = no_progress) -> Labeling:
        """The matrix and its evidence together, for a caller that needs both."""
        return self.review.labeling(self.storage.label_set(labels), on_progress)

    def labels(self, labels: str | Path = DEFAULT_SET) -> pd.DataFrame:
        """The label matrix of every report in a set, with the reviewed cells in place of the machine's."""
        return self.labeling(labels).labels

    def evidence(self, labels: str | Path = DEFAULT_SET) -> pd.DataFrame:
        """A row for each finding behind each cell of that matrix."""
        return self.labeling(labels).evidence

    def explain(
        self, report_id: str, *, labels: str | Path = DEFAULT_SET, on_progress: Progress = no_progress
    ) -> "Explanation":
        """Explain how a stored report got its cells, from the parse and the entities that were stored with it.

        Args:
            report_id: Its id in this workspace.
            labels: A label set. Its queries run on the whole graph, as for `labels`.
            on_progress: Is told the share of the work that is done.

        Returns:
            What `hilum.explain` returns, under the workspace's terms and with its reviewed cells.

        Example::

            for cell in site.explain("r17", labels="chexpert").cells:
                print(cell.label, cell.value, cell.is_reviewed)
        """
        from hilum.explaining import explain_stored

        return explain_stored(self.review, str(report_id), self.storage.label_set(labels), on_progress)

    def counts(
        self, labels: str | Path = DEFAULT_SET, *, min_subjects: int = MIN_SUBJECTS, labeling: Labeling | None = None
    ) -> pd.DataFrame:
        """For each label, its subjects and reports, and whether it stands.

        Args:
            labels: A label set.
            min_subjects: The fewest patients with which a label stands.
            labeling: That set's, if the caller has it already.
        """
        exempt = exempt_labels(self.storage.label_set(labels), self.storage.ontology)
        return count_subjects(labeling or self.labeling(labels), exempt, min_subjects)

    def derive(self, name: str, *, min_subjects: int = MIN_SUBJECTS) -> pd.DataFrame:
        """Write a new label set, in which every disorder with too few patients is merged into its parents.

        Returns:
            A row a label, with its subjects and what was merged into it.
        """
        from hilum.curation.label_files import derive_label_set

        return derive_label_set(self.storage, name, min_subjects)

    def export(
        self,
        path: str | Path,
        *,
        labels: str | Path = DEFAULT_SET,
        min_subjects: int = MIN_SUBJECTS,
        where: str | Path | None = None,
        columns: Sequence[str] | None = None,
        split: str | Path | None = None,
        with_text: bool = False,
        copy_images: bool = False,
        pseudonymise: bool = False,
        overwrite: bool = False,
        seed: int = 0,
        by: str | None = None,
        on_progress: Progress = no_progress,
    ) -> "ExportSummary":
        """Write a dataset that is split by patient.

        Args:
            path: A new folder.
            labels: A label set.
            min_subjects: Leave out labels with fewer positive patients.
            where: Cypher, or the `Path` of a file of it, that returns the reports to export.
            columns: Further columns of the reports to include, besides age and sex.
            split: Your own split: the name of a column, or a table such as MIMIC's.
            with_text: Include the sentences, which captioning needs.
            copy_images: Copy the images into the dataset, without the headers that identify a patient. It otherwise
                holds their paths.
            pseudonymise: Replace the ids with pseudonyms, which are the same in every export of this workspace. The
                images are then copied, since their paths hold ids.
            overwrite: Replace a dataset of this name.
            seed: The same seed gives the same split.
            by: The reviewer who asked for it in the app, for `reviewers.log`. Otherwise that names this process's user.
            on_progress: Is told the share of the work that is done.

        Returns:
            The size of each split, the labels, and those that were `left_out`.

        Example::

            site.export("dataset", labels="chexpert", min_subjects=10)
        """
        from hilum.export import ExportRequest, export_dataset

        request = ExportRequest(
            path=Path(path).resolve(),
            label_set=self.storage.label_set(labels),
            min_subjects=min_subjects,
            where=where,
            columns=list(columns or ()),
            split=split,
            with_text=with_text,
            copy_images=copy_images,
            pseudonymise=pseudonymise,
            overwrite=overwrite,
            seed=seed,
        )
        exported = export_dataset(self.review, request, on_progress)
        self.reviewers.log.record("export", request.describe(exported.counts), by=by)
        return exported

    def finetune(
        self,
        annotated: Sequence[str | Path] = (),
        output: str | Path | None = None,
        *,
        model: str | Path | None = None,
        base: str | None = None,
        epochs: int = 10,
        learning_rate: float = 2e-4,
        held_out: float = 0.2,
        with_corpus: bool = True,
        seed: int = 0,
        on_progress: Progress = no_progress,
    ) -> "FinetuneSummary":
        """Train the BERT on the readers' corrections, and on any files. `reread` then adopts the model.

        The arguments are those of `hilum.finetune`. By default, training continues from the workspace's model, and
        the `output` is a numbered folder in the workspace.

        Returns:
            The new `model`'s folder, its `scores` beside the current one's, and whether it `is_better`.

        Example::

            tuned = site.finetune()
            if tuned.is_better:
                site.reread(model=tuned.model)
        """
        from hilum.review.finetuning import TrainingOptions, finetune_on_corrections

        options = TrainingOptions(
            base=base, epochs=epochs, learning_rate=learning_rate, held_out=held_out, with_corpus=with_corpus, seed=seed
        )
        return finetune_on_corrections(
            self.review, annotated, output=output, model=model, options=options, on_progress=on_progress
        )


def _ids(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else [str(each) for each in given]


def _finish_removal(folder: Folder) -> None:
    from hilum.erasure import finish_removal

    finish_removal(folder)


def _suspects_of(classifier: Path) -> list[str]:
    from hilum.vision.model_files import read_suspects

    return read_suspects(classifier)["report_id"].tolist()
