"""`hilum.label()`: label reports without storing them. The `label` command runs the same code."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, overload

import pandas as pd

from hilum.labeling import DEFAULT_SET, Labeler, Labeling, LabelSet, load_label_set
from hilum.progress import Progress, no_progress
from hilum.reports import Columns, Source, read_reports
from hilum.workspace import Storage, site_ontology


@dataclass(frozen=True, slots=True)
class LabelingRun:
    """All that labelling gives: the `labeling` has the matrix, the evidence and the counts."""

    labeling: Labeling
    _labeler: Labeler
    _reports: pd.DataFrame

    @property
    def superseded(self) -> int:
        """How many versions of reports were left out, because a later one stands."""
        return int(self._reports.attrs["superseded"])

    def write_radgraph(self, path: Path) -> None:
        """The entities and relations of the sentences that were labelled."""
        from hilum.extraction.formats.radgraph import write_radgraph

        write_radgraph(self._labeler.extract_reports(self._reports), path, self._labeler.linker)


def choose_label_set(storage: Storage | None, labels: str | Path) -> LabelSet:
    """With a workspace, its own sets can be named too."""
    return storage.label_set(labels) if storage else load_label_set(labels)


def choose_labeler(storage: Storage | None, extractor: str | None, model: str | Path | None) -> Labeler:
    """With a workspace, it has that workspace's terms and, unless others are named, its extractor and model."""
    model_path = Path(model) if model else None
    if storage:
        return storage.labeler(extractor, model_path)
    return site_ontology().labeler(extractor or "bert", model_path)


def run_labeling(
    reports: Source,
    *,
    labels: str | Path = DEFAULT_SET,
    workspace: str | Path | None = None,
    extractor: str | None = None,
    model: str | Path | None = None,
    id_column: str | None = None,
    text_column: str | None = None,
    patient_column: str | None = None,
    date_column: str | None = None,
    day_first: bool | None = None,
    join_rows: bool = False,
    exams: str | None = None,
    sections: str | Sequence[str] | None = None,
    cluster: str | None = None,
    evidence: bool = True,
    on_progress: Progress = no_progress,
) -> LabelingRun:
    """What `label` does, with its arguments, before it picks the tables to return."""
    storage = Storage(Path(workspace)) if workspace else None
    label_set = choose_label_set(storage, labels)
    columns = Columns(id=id_column, text=text_column, patient=patient_column, date=date_column)
    table = read_reports(reports, columns=columns, join_rows=join_rows, exams=exams, sections=sections)
    labeler = choose_labeler(storage, extractor, model)
    labeling = labeler.label(table, label_set, on_progress, cluster, day_first=day_first, with_evidence=evidence)
    return LabelingRun(labeling, labeler, table)


@overload
def label(
    reports: Source,
    *,
    labels: str | Path = ...,
    workspace: str | Path | None = ...,
    extractor: str | None = ...,
    model: str | Path | None = ...,
    id_column: str | None = ...,
    text_column: str | None = ...,
    patient_column: str | None = ...,
    date_column: str | None = ...,
    day_first: bool | None = ...,
    join_rows: bool = ...,
    exams: str | None = ...,
    sections: str | Sequence[str] | None = ...,
    cluster: str | None = ...,
    evidence: Literal[False] = ...,
) -> pd.DataFrame: ...
@overload
def label(
    reports: Source,
    *,
    labels: str | Path = ...,
    workspace: str | Path | None = ...,
    extractor: str | None = ...,
    model: str | Path | None = ...,
    id_column: str | None = ...,
    text_column: str | None = ...,
    patient_column: str | None = ...,
    date_column: str | None = ...,
    day_first: bool | None = ...,
    join_rows: bool = ...,
    exams: str | None = ...,
    sections: str | Sequence[str] | None = ...,
    cluster: str | None = ...,
    evidence: Literal[True],
) -> tuple[pd.DataFrame, pd.DataFrame]: ...
def label(
    reports: Source,
    *,
    labels: str | Path = DEFAULT_SET,
    workspace: str | Path | None = None,
    extractor: str | None = None,
    model: str | Path | None = None,
    id_column: str | None = None,
    text_column: str | None = None,
    patient_column: str | None = None,
    date_column: str | None = None,
    day_first: bool | None = None,
    join_rows: bool = False,
    exams: str | None = None,
    sections: str | Sequence[str] | None = None,
    cluster: str | None = None,
    evidence: bool = False,
) -> pd.DataFrame | tuple[pd.DataFrame, pd.DataFrame]:
    """Label reports: a cell is 1 (present), 0 (denied), -1 (uncertain) or missing (not mentioned).

    Args:
        reports: A text, a list of texts, a DataFrame, the `Path` of a file or folder, or a `Database`.
            A `str` is always a report.
        labels: The name of a label set, or a folder of .cypher files.
        workspace: Use this workspace's terms, labels and model. Unlike the command, this function never looks for a
            workspace around the current folder.
        extractor: "bert" or "lexicon". By default the workspace's, or else "bert".
        model: A folder that `finetune` wrote.
        id_column: The column of report ids, if its name is unusual.
        text_column: The column of report text, if its name is unusual.
        patient_column: The column of patients, if its name is unusual.
        date_column: The column of dates, with or without the time of day, if its name is unusual.
        day_first: How a date such as 01/02/2024 is read, where the others do not settle it.
        join_rows: Read the rows that share an id as the lines of one report.
        exams: "chest-xray", the default, gives other examinations no cells. "any" labels them all the same.
        sections: Label only these: "findings", "impression" or "addendum". By default, all three.
        cluster: The address of a Dask scheduler to work on.
        evidence: Also return the words behind each cell.

    Returns:
        The label matrix, with a row a report; with `evidence`, that and the evidence. A report that was not read has
        no cells, and the matrix's `attrs["flagged"]` gives its status by its id. `attrs["numeric_labels"]` names the
        columns that hold any number.

    Example:
        >>> matrix, evidence = label("No pneumothorax. 9 mm left nodule.", labels="nih14", evidence=True)
        >>> evidence[["label", "value", "side", "size_mm"]].to_numpy().tolist()
        [['Nodule', 1, 'left', 9.0], ['Pneumothorax', 0, nan, nan]]
    """
    labeling = run_labeling(
        reports,
        labels=labels,
        workspace=workspace,
        extractor=extractor,
        model=model,
        id_column=id_column,
        text_column=text_column,
        patient_column=patient_column,
        date_column=date_column,
        day_first=day_first,
        join_rows=join_rows,
        exams=exams,
        sections=sections,
        cluster=cluster,
        evidence=evidence,
    ).labeling
    matrix = labeling.labels
    if isinstance(reports, pd.DataFrame | pd.Series) and not join_rows and len(matrix) == len(reports):
        # So that `frame.join(labels)` lines up.
        matrix = matrix.set_axis(reports.index.set_names([None] * reports.index.nlevels))
    return (matrix, labeling.evidence) if evidence else matrix
