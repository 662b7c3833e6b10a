"""`hilum.label()`."""

from functools import lru_cache
from pathlib import Path
from typing import Literal, overload

import pandas as pd

from hilum.labeling.label_sets import DEFAULT_SET, load_label_set
from hilum.labeling.labeller import Labeller
from hilum.ontology import load_ontology
from hilum.reports import Columns, Source, read_reports


@overload
def label(
    reports: Source,
    *,
    labels: str | Path = ...,
    extractor: str = ...,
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
    extractor: str = ...,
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
    extractor: str = "bert",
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
    label_set = load_label_set(labels)
    table = read_reports(reports, columns=Columns(id=id_column, text=text_column), join_rows=join_rows)
    folder = Path(model).resolve() if model else None
    saved_at = max((file.stat().st_mtime_ns for file in folder.glob("*")), default=0) if folder else 0
    labelling = _warm_labeller(extractor, folder, saved_at).label(table, label_set)
    return (labelling.labels, labelling.evidence) if evidence else labelling.labels


@lru_cache(maxsize=2)
def _warm_labeller(extractor: str, model: Path | None, saved_at: int) -> Labeller:
    return Labeller(load_ontology(), extractor=extractor, model=model)
