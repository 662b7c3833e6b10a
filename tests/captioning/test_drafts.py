"""Drafts by rules and by retrieval say what their labels say, and nothing else."""

import random
import re

import numpy as np
import pandas as pd
import pytest
from conftest import EXAMPLES, SETS

import hilum
from hilum.captioning import METHODS
from hilum.captioning.wording import SHIPPED_WORDING
from hilum.errors import InputError
from hilum.labeling import load_label_set

PRIVATE_REPORT = (
    "A 12 mm cavity is seen in the left upper lobe. Cavity discussed with Dr. Okafor. Cavity as on 3 May 2019. "
    "Cavity is larger than on the prior study. Known tuberculosis. "
    "There is a hiatal hernia. Mr Small has no effusion."
)
EMPTY = 9  # which is no cell's value


def row(labels="zhang2023", **cells):
    """A matrix of one report, in which every other label is denied."""
    all_denied = dict.fromkeys(load_label_set(labels).columns, 0)
    return pd.DataFrame([{"report_id": "a", **all_denied, **cells}])


def draft_of(matrix, dataset=None):
    return hilum.caption(matrix, dataset=dataset)["caption"].item()


def read_back(captions, labels="zhang2023"):
    """For each draft, the findings that the labeler calls present or uncertain."""
    matrix = hilum.label(captions["caption"].tolist(), labels=labels)
    findings = matrix.drop(columns=["report_id", "No Finding", "no_anomalies"], errors="ignore").fillna(0)
    return [{label: cell for label, cell in cells.items() if cell} for cells in findings.to_dict("records")]


@pytest.mark.parametrize("labels", SETS)
@pytest.mark.parametrize("value", [1, -1])
def test_the_rules_for_every_label_read_back(labels, value):
    columns = [label.column for label in load_label_set(labels).finding_labels]
    a_label_a_row_then_none = value * np.eye(len(columns) + 1, len(columns), dtype=int)
    matrix = pd.DataFrame(a_label_a_row_then_none, columns=columns).reset_index(names="report_id")
    *abnormal, normal = read_back(hilum.caption(matrix, labels=labels), labels)
    misread = [column for column, cells in zip(columns, abnormal, strict=True) if cells.get(column) != value]
    assert misread == []
    assert normal == {}
    if labels in ("zhang2023", "nih14"):  # in the other sets, some labels lie within others
        assert max(len(cells) for cells in abnormal) == 1


def test_findings_come_first_and_in_the_papers_order():
    draft = draft_of(row(pacemaker_implant=1, scoliosis=1, nodule=-1, cardiomegaly=1))
    in_order = [
        "possibly a lung nodule",
        "There is scoliosis",
        "cardiomegaly",
        "pacemaker",
        "no pulmonary",
        "no pleural",
    ]
    places = [draft.index(words) for words in in_order]
    assert places == sorted(places)
    assert "No consolidation, nodule" not in draft


@pytest.mark.parametrize(("labels", "text", "untrue"), [
    ("chexpert", "Mild pulmonary vascular congestion without overt edema.", "is mild pulmonary edema"),
    ("nih14", "Anterior mediastinal mass.", "lung mass"),
    ("wu2020", "Calcified pleural plaques.", "lung calcification"),
    ("wu2020", "Nondiagnostic study.", r"\b[Nn]o\b|normal"),
])  # fmt: skip
def test_a_draft_says_no_more_than_its_report(labels, text, untrue):
    matrix, evidence = hilum.label([text], labels=labels, evidence=True)
    draft = hilum.caption(matrix, evidence=evidence)["caption"].item()
    assert draft.startswith("There is")
    assert not re.search(untrue, draft)


def test_the_rules_deny_only_what_the_set_covers():
    assert "There is no scoliosis" in draft_of(row())
    assert "scoliosis" not in draft_of(row("nih14"))


@pytest.mark.parametrize(("text", "findings"), [
    ("Small left effusion.", "There is a small left pleural effusion."),
    ("Effusion.", "There is a ___ pleural effusion."),
    ("Small left and right effusions.", "There is a small pleural effusion on both sides."),
    ("Large right effusion. Small left effusion.",
     "There is a small left pleural effusion. There is a large right pleural effusion."),
    ("Small left effusion. IMPRESSION: Large left effusion.", "There is a left pleural effusion."),
    ("Left effusion. No right effusion.", "There is a left pleural effusion."),
    ("Left effusion. Possible right effusion.", "There is a left pleural effusion."),
    ("Possible mild edema.", "There is possibly mild pulmonary congestion (with or without edema)."),
])  # fmt: skip
def test_evidence_gives_the_side_and_the_grade(text, findings):
    matrix, evidence = hilum.label([text], labels="chexpert", evidence=True)
    matrix = matrix[["report_id", "Edema" if "edema" in text else "Pleural Effusion"]]
    assert hilum.caption(matrix, evidence=evidence)["caption"].item() == findings


@pytest.mark.parametrize(("evidence", "cause"), [
    ({"label": "mass"}, "lacks a label, value or side column"),
    ({"label": "mass", "value": 1, "side": "Dr. Okafor"}, "a side must be"),
])  # fmt: skip
def test_what_is_not_evidence_is_refused(evidence, cause):
    with pytest.raises(InputError, match=cause):
        hilum.caption(row(mass=1), evidence=pd.DataFrame([{"report_id": "a", **evidence}]))


def test_a_label_that_a_classifier_never_calls_is_not_denied():
    calls = {"Edema": [1, 0], "Pneumothorax": [0, 0]}
    table = pd.DataFrame({"report_id": ["a", "b"], "Edema": 0.5, "Pneumothorax": 0.5})
    drafts = hilum.caption(table.join(pd.DataFrame(calls).add_suffix("_call")))["caption"]
    assert drafts.tolist() == ["There is pulmonary congestion (with or without edema).", "There is no pulmonary edema."]


@pytest.fixture
def predictions():
    return pd.DataFrame({"report_id": "007", "image": ["a", "b"], "Edema": [0.1, 0.3], "Edema_call": [0, 1]})


def test_a_report_has_what_is_called_on_any_of_its_images(predictions):
    assert hilum.caption(predictions).to_numpy().tolist() == [
        ["007", "There is pulmonary congestion (with or without edema)."]
    ]


def test_a_flagged_report_gets_no_draft():
    assert draft_of(hilum.label([""])) == ""


def test_an_unknown_column_is_refused():
    with pytest.raises(InputError, match="zorblax, which is not a known label"):
        hilum.caption(row(zorblax=1))


def test_a_site_can_change_the_wording(predictions, tmp_path, run):
    (tmp_path / "site.toml").write_text(SHIPPED_WORDING.read_text().replace("There is {}.", "We see {}."))
    predictions.to_csv("p.csv", index=False)
    result = run("caption", "p.csv", "--wording", "site.toml")
    assert result.stdout == "report_id,caption\n007,We see pulmonary congestion (with or without edema).\n"
    assert "not a diagnosis" in result.stderr


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    """The example reports, among which only copies of the private one speak of a cavity."""
    folder = tmp_path_factory.mktemp("captions")
    examples = pd.read_csv(EXAMPLES)[["report_id", "text"]]
    without_cavity = examples[~examples["text"].str.contains("avit")]
    private = pd.DataFrame({"report_id": [f"x{number}" for number in range(20)], "text": PRIVATE_REPORT})
    site = hilum.Workspace.init(folder / "site")
    site.add(pd.concat([without_cavity, private]), own_patients=True)
    site.export(folder / "set", min_subjects=0, with_text=True)
    return folder / "set"


@pytest.mark.slow
def test_retrieval_keeps_the_words_that_allow_for_a_labels_other_disorders(dataset):
    matrix, evidence = hilum.label(["Small left pleural thickening."], labels="wu2020", evidence=True)
    draft = hilum.caption(matrix, evidence=evidence, dataset=dataset, labels="wu2020")["caption"].item()
    assert draft.startswith("There is a small left pleural effusion/thickening.")


@pytest.mark.slow
def test_a_retrieved_draft_holds_nothing_of_its_patient(dataset):
    draft = draft_of(row(cavity=1), dataset)
    assert draft.startswith("There is a lung cavity in the ___.")
    private_words = ["Okafor", "2019", "May", "prior", "tuberculosis", "hernia", "Small", "left"]
    assert [word for word in private_words if word in draft] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("label", "narrower"),
    [("Fracture", "old_fracture"), ("Lung Opacity", "consolidation"), ("Support Devices", "cardiac_pacer")],
)
def test_a_draft_is_no_narrower_than_its_label_and_does_not_deny_its_like(dataset, label, narrower):
    draft = draft_of(row("chexpert", **{label: 1, "Pneumonia": 1}), dataset)
    cells = hilum.label([draft], labels="wu2020").fillna(EMPTY).iloc[0]
    assert cells[narrower] == EMPTY
    assert cells["opacity"] != 0


@pytest.mark.slow
@pytest.mark.parametrize("method", ["rules", "retrieval"])
def test_a_label_that_the_table_lacks_is_not_spoken_of(dataset, method):
    matrix = row(cardiomegaly=1).drop(columns=["pneumothorax", "pleural_effusion"])
    draft = hilum.caption(matrix, dataset=dataset, method=method)["caption"].item()
    assert re.findall("pneumothorax|effusion|clear|acute|bone", draft) == []


@pytest.mark.slow
@pytest.mark.parametrize("method", ["rules", "retrieval"])
def test_a_datasets_drafts_use_its_evidence_and_say_each_thing_once(dataset, method):
    drafts = hilum.caption(dataset / "labels.csv", dataset=dataset, method=method).set_index("report_id")["caption"]
    assert drafts["x0"].startswith("There is a lung cavity in the left ___.")
    for words in ["heart|cardi", "[Nn]o [^.]*effusion", "[Nn]o [^.]*pneumothorax", "[Nn]o [^.]*(?:opacity|consolid)"]:
        counts = drafts.map(lambda draft, words=words: sum(bool(re.search(words, own)) for own in draft.split(". ")))
        assert counts.max() == 1


def random_code(rng, columns):
    chosen = rng.sample(columns, rng.randint(0, 5))
    return {column: rng.choice([1, 1, -1]) for column in chosen}


@pytest.mark.slow
def test_any_code_is_composed_and_says_exactly_its_labels(dataset):
    rng = random.Random(0)
    columns = load_label_set("zhang2023").columns
    codes = [random_code(rng, columns) for _ in range(60)]
    matrix = pd.concat([row(**code) for code in codes]).assign(report_id=range(len(codes)))
    assert read_back(hilum.caption(matrix, dataset=dataset)) == codes


@pytest.mark.slow
def test_only_the_training_split_is_retrieved_and_scores_have_the_constant(site, tmp_path):
    site.add(pd.DataFrame({"report_id": ["t"], "patient_id": "t", "text": "Marked scoliosis.", "part": "test"}))
    site.export(tmp_path / "bare", min_subjects=0, split="part")
    with pytest.raises(InputError, match="--with-text"):
        hilum.caption(row(), dataset=tmp_path / "bare")

    dataset = tmp_path / "set"
    site.export(dataset, min_subjects=0, with_text=True)
    assert "Marked" not in draft_of(row(scoliosis=1), dataset)
    scores = hilum.score_captions(dataset / "labels.csv", dataset).set_index("method")
    assert list(scores.index) == ["best constant", *METHODS]
    assert scores.loc[list(METHODS), "fidelity"].tolist() == [0, 1, 1]
    assert scores.loc["retrieval", "finding_f1"] > scores.loc["template", "finding_f1"]
    assert scores.loc["retrieval", "bleu_4"] > scores.loc["rules", "bleu_4"]
