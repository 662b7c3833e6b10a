"""`hilum.label()`: label reports without storing them, by a workspace's terms, labels and model if one is named."""

from functools import lru_cache
from pathlib import Path
from typing import Literal, overload

import pandas as pd

from hilum.labeling import DEFAULT_SET, Labeller, load_label_set
from hilum.ontology import SHIPPED, load_ontology
from hilum.reports import Columns, Source, read_reports
from hilum.workspace.folder import Folder
from hilum.workspace.knowledge import ontology_key
from hilum.workspace.workspace import Workspace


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
    join_rows: bool = ...,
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
    join_rows: bool = ...,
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
    join_rows: bool = False,
    evidence: bool = False,
) -> pd.DataFrame | tuple[pd.DataFrame, pd.DataFrame]:
    """Label a text, a list of texts, a DataFrame, or the `Path` of a table or of a folder of text files.

    A cell is 1 (present), 0 (denied), -1 (uncertain) or missing (not mentioned). Reports that were empty or not
    recognised have no cells, and are named in the result's `attrs["flagged"]`.

    >>> matrix, evidence = label("No pneumothorax. 9 mm left nodule.", labels="nih14", evidence=True)
    >>> evidence[["label", "value", "side", "size_mm"]].fillna("-").to_numpy().tolist()
    [['Nodule', 1, 'left', 9.0], ['Pneumothorax', 0, '-', '-']]
    """
    folder = Workspace(workspace).folder if workspace else None
    label_set = load_label_set(labels, folder.labels if folder else None)
    table = read_reports(reports, columns=Columns(id=id_column, text=text_column), join_rows=join_rows)
    labelling = labeller_for(folder, extractor, Path(model) if model else None).label(table, label_set)
    return (labelling.labels, labelling.evidence) if evidence else labelling.labels


def labeller_for(folder: Folder | None, extractor: str | None, model: Path | None) -> Labeller:
    """A labeller that is kept warm until the ontology or the model changes."""
    if folder and not model:
        state = folder.state()
        extractor = extractor or state.extractor
        model = folder.model_of(state) if extractor == "bert" else None
    saved = [file.stat().st_mtime_ns for file in sorted(model.glob("*"))] if model else []
    version = (folder and ontology_key(folder), *saved)
    ontology_folders = tuple(folder.ontology_folders) if folder else (SHIPPED,)
    return _warm_labeller(ontology_folders, extractor or "bert", model and model.resolve(), version)


@lru_cache(maxsize=2)
def _warm_labeller(ontology_folders: tuple[Path, ...], extractor: str, model: Path | None, version: object) -> Labeller:
    return Labeller(load_ontology(ontology_folders), extractor=extractor, model=model)
