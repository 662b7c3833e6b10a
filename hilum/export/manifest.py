"""A dataset's manifest: what was asked for, and digests of all that its cells rest on."""

import json
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from hilum.datasets.dataset import NUMERIC_LABELS
from hilum.export.request import ExportRequest
from hilum.files import read_text
from hilum.files.digests import digest
from hilum.kg.guard.literals import without_literals
from hilum.labeling import Label, Labeling
from hilum.workspace import Storage
from hilum.workspace.site_ontology import edits_as_json, turtle_folders

_LABEL_FIELDS = ("column", "name", "definition", "digest", "cypher")


def manifest_of(
    request: ExportRequest,
    *,
    left_out: dict[str, int],
    untestable: list[str],
    counts: dict[str, int],
    hashes: dict[str, str],
) -> dict[str, Any]:
    labels = [label for label in request.label_set.labels if label.column not in left_out]
    # Numeric labels are listed apart, so that nothing that reads "labels" takes a grade of 1 for "present".
    numeric = [_described(label) for label in labels if label.is_numeric]
    where = read_text(request.where) if isinstance(request.where, Path) else request.where
    return {
        "hilum": version("hilum"),
        "label_set": request.label_set.name,
        "labels": [_described(label) for label in labels if not label.is_numeric],
        **({NUMERIC_LABELS: numeric} if numeric else {}),
        "left_out": left_out,
        "untestable": untestable,
        "min_subjects": request.min_subjects,
        "where": without_literals(where) if where else None,
        "seed": request.seed,
        "own_split": request.split is not None,
        "with_text": request.with_text,
        "pseudonymised": request.pseudonymise,
        "counts": counts,
        "hashes": hashes,
    }


def _described(label: Label) -> dict[str, str]:
    return {field: getattr(label, field) for field in _LABEL_FIELDS}


def hashes_of(storage: Storage, reports: pd.DataFrame, labeling: Labeling) -> dict[str, str]:
    inputs = sha256()
    for pair in zip(reports["report_id"].tolist(), reports["text"].tolist(), strict=True):
        inputs.update(json.dumps(pair).encode())
    turtle_files = [path for folder in turtle_folders(storage.folder.ontology) for path in sorted(folder.glob("*.ttl"))]
    state = storage.folder.state()
    return {
        "ontology": digest(*map(read_text, turtle_files)),
        "decisions": digest(edits_as_json(storage.site_ontology().edits)),
        "model": state.model or state.extractor,
        **({"parser": state.parser} if state.parser else {}),
        "reviews": digest(labeling.reviewed.to_csv(lineterminator="\n")),
        "inputs": inputs.hexdigest()[:16],
    }
