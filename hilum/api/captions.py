"""`hilum.caption()` and `hilum.score_captions()`."""

from pathlib import Path

import pandas as pd

from hilum.api.workspace import Workspace
from hilum.captioning.captioner import Captioner
from hilum.captioning.evidence import evidence_beside
from hilum.evaluation.matrices import Table
from hilum.scoring.drafts import score_drafts
from hilum.workspace import Storage


def caption(
    table: Table,
    *,
    method: str | None = None,
    dataset: str | Path | None = None,
    labels: str | Path | None = None,
    wording: str | Path | None = None,
    evidence: Table | None = None,
    workspace: str | Path | Workspace | None = None,
) -> pd.DataFrame:
    """Draft a report from each report's labels, for research.

    Args:
        table: A label matrix, or a classifier's predictions, as a DataFrame or a file.
        method: "template", "rules" or "retrieval". By default "retrieval" with a `dataset`, and else "rules".
        dataset: One that was exported with its text, from whose training reports retrieval draws.
        labels: The table's label set. By default it is told from the columns.
        wording: Your own copy of the template's and the rules' wording.
        evidence: The evidence of a label matrix, from which the drafts take each finding's side and grade. For an
            exported dataset's `labels.csv`, it is that dataset's by default.
        workspace: Use this workspace's terms, labels and wording.

    Returns:
        `report_id` and `caption`, with the research notice in `attrs["notice"]`.

    Example:
        >>> caption(pd.DataFrame({"report_id": ["a"], "Edema": [-1], "Pneumothorax": [0]}))["caption"].item()
        'There is possibly pulmonary congestion (with or without edema). There is no pneumothorax.'
    """
    return _captioner(table, dataset, labels, wording, evidence, workspace).captions(method)


def score_captions(
    table: Table,
    dataset: str | Path,
    *,
    labels: str | Path | None = None,
    wording: str | Path | None = None,
    evidence: Table | None = None,
    workspace: str | Path | Workspace | None = None,
) -> pd.DataFrame:
    """Score each method's drafts, and the best constant report, against the findings of a dataset's test split.

    Args:
        table: A label matrix, or a classifier's predictions, that holds reports of the test split.
        dataset: One that was exported with its text.
        labels: As for `caption`.
        wording: As for `caption`.
        evidence: As for `caption`.
        workspace: As for `caption`.

    Returns:
        A row a method, with its text scores, its fidelity to the labels, and the F1s that `score` gives.

    Example::

        hilum.score_captions("predictions.csv", "dataset")
    """
    return score_drafts(_captioner(table, dataset, labels, wording, evidence, workspace))


def _captioner(
    table: Table,
    dataset: str | Path | None,
    labels: str | Path | None,
    wording: str | Path | None,
    evidence: Table | None,
    workspace: str | Path | Workspace | None,
) -> Captioner:
    if evidence is None:
        evidence = evidence_beside(table)
    storage = _storage_of(workspace)
    return Captioner(table, dataset=dataset, labels=labels, wording=wording, evidence=evidence, storage=storage)


def _storage_of(workspace: str | Path | Workspace | None) -> Storage | None:
    if isinstance(workspace, Workspace):
        return workspace.storage
    return Storage(Path(workspace)) if workspace else None
