"""The queries of docs/cookbook.md give what the page says."""

import pandas as pd
import pytest
from cookbook import COOKBOOK, PARAMETERS

import hilum

REPORTS = {
    "drained": "Right effusion. Right chest tube in place.",
    "removed": "Right effusion. The chest tube has been removed.",
    "denied": "No effusion. No nodule. No pneumothorax. No cardiomegaly. No upper lobe opacity to suggest pneumonia.",
    "left": "Left effusion. A 5 mm nodule. Unchanged left pneumothorax.",
    "large": "A 12 mm right nodule. Left upper lobe opacity may be pneumonia. Cardiomegaly.",
    "unsized": "Right nodule. The pneumothorax has resolved. There is a small left zorblax.",
    "relapse": "New right pneumothorax. Cardiomegaly.",
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = hilum.Workspace.init(tmp_path_factory.mktemp("cookbook"))
    reports = pd.DataFrame(
        {
            "id": list(REPORTS),
            "text": list(REPORTS.values()),
            "date": pd.date_range("2024", periods=len(REPORTS)),
            "mrn": ["a", "a", "a", "b", "b", "b", "a"],
            "age": [70, 70, 70, 80, 80, 80, 64],
            "sex": "F",
        }
    )
    workspace.add(reports)
    return workspace


@pytest.mark.parametrize(("number", "cells"), [
    (1, {"drained": 1, "removed": 0}),
    (2, {"removed": 1, "denied": 0}),
    (3, {"denied": 0, "left": 0, "large": 1}),
    (4, {"denied": 0, "large": 1}),
    (5, {"denied": 0, "unsized": 0, "relapse": 1}),
])  # fmt: skip
def test_the_labels(workspace, tmp_path, number, cells):
    (tmp_path / "x.cypher").write_text(COOKBOOK[number])
    labels = workspace.labels(tmp_path).set_index("report_id")
    assert labels["x"].dropna().to_dict() == cells


@pytest.mark.parametrize(("number", "rows"), [
    (6, [
        ["cardiomegaly", 2], ["pleural_effusion", 2], ["pneumothorax", 2],
        ["chest_tube", 1], ["lung_nodule", 1], ["lung_opacity", 1], ["unclassified", 1],
    ]),
    (7, [["pneumonia", "uncertain", 1]]),
    (8, [["large", 80, "F"]]),
    (9, [["a", "removed", "relapse"]]),
    (10, [["small left zorblax", 1]]),
])  # fmt: skip
def test_the_explorations(workspace, number, rows):
    result = workspace.query(COOKBOOK[number], PARAMETERS)
    assert result.to_numpy().tolist() == rows
