"""The queries of docs/cookbook.md give what the page says."""

import shutil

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


# By recipe: each report with its cell.
DETAILED_CASES = {
    6: [
        ("New right pneumothorax.", 1),
        ("New right pneumothorax. Left chest tube in place.", 1),
        ("New right pneumothorax. Right chest tube in place.", None),
        ("New right pneumothorax. A chest tube is in place.", None),
        ("New pneumothorax. Left chest tube in place.", None),
        ("New bilateral pneumothoraces. Left chest tube in place.", 1),
        ("New bilateral pneumothoraces. Left chest tube in place. Right chest tube in place.", None),
        ("The left pneumothorax has increased. The left chest tube has been removed.", 1),
        ("Right pneumothorax measures 20 mm, previously 10 mm.", 1),
        ("Unchanged left pneumothorax.", None),
        ("No pneumothorax.", 0),
    ],
    7: [
        ("An 8 mm right upper lobe nodule. Follow-up CT in 6 months is recommended.", 1),
        ("A 6 mm nodule. CT is recommended.", 1),
        ("A 4 mm nodule. CT is recommended.", None),
        ("A 9 mm nodule. No follow-up is needed.", None),
        ("No nodule.", 0),
    ],
    8: [
        ("Endotracheal tube tip is 2.5 cm above the carina.", 1),
        ("Endotracheal tube tip is 3 cm above the carina.", 0),
        ("Endotracheal tube tip is 1 cm below the carina.", 1),
        ("Endotracheal tube tip in the right main bronchus.", 1),
        ("Endotracheal tube in place.", None),
        ("PICC tip is 2 cm above the carina.", None),
    ],
    9: [  # in the order of their dates
        ("Small right effusion.", None),
        ("Moderate right effusion.", 1),
        ("Effusions, moderate on the right and small on the left.", 0),
        ("Large bilateral effusions.", 1),
        ("Small left effusion.", 0),
        ("Large right effusion.", None),
    ],
    10: [
        ("Effusions, large on the right and small on the left.", 3),
        ("Small left effusion.", 1),
        ("Left effusion.", None),
        ("No effusion.", 0),
    ],
    16: [
        ("Right lower lobe consolidation.", None),
        ("Lingular consolidation. Right middle lobe consolidation.", None),
        ("Left upper lobe consolidation. No right lower lobe consolidation.", None),
    ],
}


@pytest.fixture(scope="module", params=["embedded", pytest.param("neo4j", marks=pytest.mark.slow)])
def in_store(request, tmp_path_factory):
    """Gives a workspace with its graph in each store in turn. The server holds one at a time."""
    if request.param == "embedded":
        return lambda workspace: workspace
    server = request.getfixturevalue("neo4j_server")
    served = {}

    def on_server(workspace):
        if workspace.path not in served:
            served.clear()
            server.empty()
            copy = hilum.Workspace(shutil.copytree(workspace.path, tmp_path_factory.mktemp("served") / "copy"))
            copy.move(server.url)
            served[workspace.path] = copy
        return served[workspace.path]

    return on_server


@pytest.fixture(scope="module")
def detailed_workspace(tmp_path_factory):
    """The cases of each recipe are one patient's reports."""
    workspace = hilum.Workspace.init(tmp_path_factory.mktemp("details"), extractor="lexicon")
    rows = [
        (f"{number}: {text}", text, str(number), f"2024-01-{day:02}")
        for number, cases in DETAILED_CASES.items()
        for day, (text, _) in enumerate(cases, 1)
    ]
    workspace.add(pd.DataFrame(rows, columns=["id", "text", "mrn", "date"]))
    return workspace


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
def test_the_labels(in_store, workspace, tmp_path, number, cells):
    (tmp_path / "x.cypher").write_text(COOKBOOK[number])
    labels = in_store(workspace).labels(tmp_path).set_index("report_id")
    assert labels["x"].dropna().to_dict() == cells


@pytest.mark.parametrize(("number", "rows"), [
    (11, [
        ["cardiomegaly", 2], ["pleural_effusion", 2], ["pneumothorax", 2],
        ["chest_tube", 1], ["lung_nodule", 1], ["lung_opacity", 1], ["unclassified", 1],
    ]),
    (12, [["pneumonia", "uncertain", 1]]),
    (13, [["large", 80, "F"]]),
    (14, [["a", "removed", "relapse"]]),
    (15, [["small left zorblax", 1]]),
])  # fmt: skip
def test_the_explorations(in_store, workspace, number, rows):
    result = in_store(workspace).query(COOKBOOK[number], PARAMETERS)
    assert result.to_numpy().tolist() == rows


@pytest.mark.parametrize("number", [6, 7, 8, 9, 10])
def test_the_labels_on_details_advice_and_time(in_store, detailed_workspace, tmp_path, number):
    (tmp_path / "x.cypher").write_text(COOKBOOK[number])
    cells = in_store(detailed_workspace).labels(tmp_path).set_index("report_id").to_dict()["x"]
    assert [(text, cells[f"{number}: {text}"]) for text, _ in DETAILED_CASES[number]] == DETAILED_CASES[number]


def test_consolidation_by_lobe(in_store, detailed_workspace):
    rows = in_store(detailed_workspace).query(COOKBOOK[16]).to_numpy().tolist()
    assert rows == [["lower_lobe", "right", 1], ["middle_lobe", "right", 1], ["upper_lobe", "left", 2]]
