"""`hilum.label()`: label reports without storing them, by a workspace's terms, labels and model if one is named."""

from pathlib import Path
from typing import Literal, overload

import pandas as pd

from hilum.labeling import DEFAULT_SET, Labeller, load_label_set
from hilum.ontology import Linker, load_ontology
from hilum.reports import Columns, Source, read_reports
from hilum.workspace.knowledge import ontology_key
from hilum.workspace.workspace import Workspace

_MOST_KEPT_WARM = 2
_warm: dict[object, Labeller] = {}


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
    join_rows: bool = ...,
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
    join_rows: bool = False,
    cluster: str | None = None,
    evidence: bool = False,
) -> pd.DataFrame | tuple[pd.DataFrame, pd.DataFrame]:
    """Label a text, a list of texts, a DataFrame, or the `Path` of a table or of a folder of text files.

    A cell is 1 (present), 0 (denied), -1 (uncertain) or missing (not mentioned). Reports that were empty or not
    recognised have no cells, and are named in the result's `attrs["flagged"]`.

    >>> matrix, evidence = label("No pneumothorax. 9 mm left nodule.", labels="nih14", evidence=True)
    >>> evidence[["label", "value", "side", "size_mm"]].to_numpy().tolist()
    [['Nodule', 1, 'left', 9.0], ['Pneumothorax', 0, nan, nan]]
    """
    site = Workspace(workspace) if workspace else None
    label_set = site.label_set(labels) if site else load_label_set(labels)
    table = read_reports(reports, columns=Columns(id=id_column, text=text_column), join_rows=join_rows)
    labelling = labeller_for(site, extractor, Path(model) if model else None).label(table, label_set, cluster=cluster)
    matrix = labelling.labels
    if isinstance(reports, pd.DataFrame | pd.Series) and not join_rows:  # so that `frame.join(labels)` lines up
        matrix = matrix.set_axis(reports.index.set_names([None] * reports.index.nlevels))
    return (matrix, labelling.evidence) if evidence else matrix


def labeller_for(site: Workspace | None, extractor: str | None, model: Path | None) -> Labeller:
    """A labeller that is kept warm until the ontology or the model changes."""
    if site and not model:
        state = site.folder.state()
        extractor = extractor or state.extractor
        model = site.folder.model_of(state) if extractor == "bert" else None
    saved = [(file.resolve(), file.stat().st_mtime_ns) for file in sorted(model.glob("*"))] if model else []
    key = (site and ontology_key(site.folder, site.changes()), extractor or "bert", model, *saved)
    if not (labeller := _warm.get(key)):
        labeller = Labeller(
            site.knowledge.linker if site else Linker(load_ontology()), extractor=extractor or "bert", model=model
        )
        if len(_warm) >= _MOST_KEPT_WARM:
            _warm.clear()
        _warm[key] = labeller
    return labeller
