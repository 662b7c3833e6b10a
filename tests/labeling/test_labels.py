import csv
from pathlib import Path

import pandas as pd
import pytest
from conftest import EXAMPLES, SETS

import hilum
from hilum.kg import Catalogue, check_query
from hilum.labeling import load_label_set
from hilum.labeling.tables import report_schema
from hilum.reports import read_reports

DATA = Path(__file__).parents[1] / "data"
LABEL_CASES = list(csv.DictReader((DATA / "label_cases.csv").open(encoding="utf-8", newline="")))
HARD_CASES = pd.read_csv(DATA / "hard_cases.csv", dtype=str)


def as_words(cells):
    return ["empty" if pd.isna(cell) else str(cell) for cell in cells]


@pytest.fixture(scope="module")
def label_cells(extractor):
    texts = [case[kind] for case in LABEL_CASES for kind in ("present", "denied", "near_miss")]
    return {name: hilum.label(texts, labels=name, extractor=extractor) for name in SETS}


@pytest.mark.parametrize("row", range(len(LABEL_CASES)), ids=[f"{c['label_set']}-{c['label']}" for c in LABEL_CASES])
def test_each_label_is_present_denied_and_not_fooled(label_cells, row):
    case = LABEL_CASES[row]
    present, denied, near_miss = as_words(label_cells[case["label_set"]][case["label"]][3 * row : 3 * row + 3])
    assert present == "1"
    assert denied == ("empty" if case["label"] in ("No Finding", "no_anomalies") else "0")
    assert near_miss in ("0", "empty")


@pytest.mark.parametrize(("name", "size"), list(zip(SETS, [23, 14, 70, 14], strict=True)))
def test_every_label_has_cases_a_definition_and_portable_cypher(name, size, linker):
    labels = load_label_set(name).labels
    catalogue = Catalogue.of(linker.ontology, report_schema(read_reports("")))
    assert len(labels) == size
    assert [label.column for label in labels] == [case["label"] for case in LABEL_CASES if case["label_set"] == name]
    for label in labels:
        assert label.definition
        assert set(label.denied_by) <= set(catalogue.choices["Disorder", "id"])
        assert "finding" in check_query(label.cypher, {}, catalogue, embedded=True).columns


@pytest.mark.parametrize("name", SETS)
def test_hard_language(name):
    cases = HARD_CASES[HARD_CASES["label_set"] == name]
    labels = hilum.label(cases["text"].tolist(), labels=name)
    cells = as_words(labels.loc[row, label] for row, label in enumerate(cases["label"]))
    wrong = [
        (c.text, c.label, cell)
        for c, cell in zip(cases.itertuples(), cells, strict=True)
        if cell not in c.accepted.split()
    ]
    assert not wrong


@pytest.mark.parametrize(("text", "label", "cell"), [
    ("Unchanged left pneumothorax.", "Pneumothorax", "1"),
    ("No change in the left pneumothorax.", "Pneumothorax", "1"),
    ("Opacity, likely pneumonia.", "Pneumonia", "1"),
    ("Pneumothorax cannot be excluded.", "Pneumothorax", "-1"),
    ("Borderline heart size.", "Cardiomegaly", "-1"),
    ("The pneumothorax has resolved.", "Pneumothorax", "0"),
    ("There was a left pneumothorax. It has resolved.", "Pneumothorax", "0"),
    ("No new effusion.", "Pleural Effusion", "0"),
    ("No acute, displaced fracture.", "Fracture", "0"),
    ("Negative for edema, effusion.", "Pleural Effusion", "0"),
    ("No pneumothorax, small left effusion.", "Pleural Effusion", "1"),
    ("Heart size is at the upper limit of normal.", "Cardiomegaly", "0"),
    ("The lungs are clear.", "Consolidation", "0"),
    ("The left lung is clear.", "Consolidation", "empty"),
    ("The lung bases are clear.", "Consolidation", "empty"),
    ("Possible effusion. No effusion.", "Pleural Effusion", "-1"),
    ("Possible effusion. Small effusion.", "Pleural Effusion", "1"),
    ("If there is concern for fracture, obtain rib views.", "Fracture", "empty"),
    ("HISTORY: Pneumonia.\nFINDINGS: Normal heart.", "Pneumonia", "empty"),
    ("Right pneumothorax.\nADDENDUM: No pneumothorax.", "No Finding", "1"),
    ("Right pneumothorax.\nADDENDUM: No left pneumothorax.", "Pneumothorax", "1"),
    ("Rib fracture.\nADDENDUM: No other fracture.", "Fracture", "1"),
    ("Right nodule.\nADDENDUM: The lungs are otherwise clear.", "Lung Lesion", "1"),
    ("WET READ: Left pneumothorax.\n FINAL REPORT\n No pneumothorax.", "Pneumothorax", "0"),
    ("Name: Doe\nHISTORY: Cough.\n\nSmall left pneumothorax.", "Pneumothorax", "1"),
    ("The angle is blunted. ? effusion.", "Pleural Effusion", "-1"),
    ("The radiograph showed a left pneumothorax at a routine check.", "Pneumothorax", "1"),
    ("Chest film demonstrated pulmonary edema, but no effusion was found.", "Edema", "1"),
    ("There is a left pneumothorax. Discussed with Dr Sin.", "Pneumothorax", "1"),
    ("No acute disease.", "No Finding", "1"),
    ("Right PICC in place. Lungs clear.", "No Finding", "1"),
    ("Pericardial effusion.", "Pleural Effusion", "empty"),
    ("Soft tissue edema.", "Edema", "empty"),
])  # fmt: skip
def test_wording_sets_the_cell(extractor, text, label, cell):
    assert as_words(hilum.label(text, labels="chexpert", extractor=extractor)[label]) == [cell]


@pytest.mark.parametrize(("text", "label", "expected"), [
    ("Right effusion, none on the left.", "Effusion", [(1, "right", None, None), (0, "left", None, None)]),
    ("New 2.1 x 1.4 cm RUL nodule.", "Nodule", [(1, "right", 21, "new")]),
    ("Bibasilar atelectasis has improved.", "Atelectasis", [(1, "bilateral", None, "better")]),
    ("Left basal opacity, likely atelectasis.", "Atelectasis", [(1, "left", None, None)]),
    ("Increased left effusion and stable right pneumothorax.", "Effusion", [(1, "left", None, "worse")]),
    ("Increased left effusion and stable right pneumothorax.", "Pneumothorax", [(1, "right", None, "unchanged")]),
    ("The left pneumothorax has resolved.", "Pneumothorax", [(0, "left", None, "resolved")]),
    ("Left basal infiltrate versus atelectasis.", "Atelectasis", [(-1, "left", None, None)]),
    ("Right effusion with adjacent atelectasis.", "Atelectasis", [(1, "right", None, None)]),
    ("Right effusion and cardiomegaly.", "Cardiomegaly", [(1, None, None, None)]),
    ("Nodule measuring .8 cm.", "Nodule", [(1, None, 8, None)]),
    ("3,5 cm mass in the right upper lobe.", "Mass", [(1, "right", 35, None)]),
    ("1 1/2 cm nodule in the left lung.", "Nodule", [(1, "left", 15, None)]),
    ("Right effusion.\nADDENDUM: The effusion is on the left, not as stated.", "Effusion", [(1, "left", None, None)]),
    ("Small effusions.", "Effusion", [(1, "bilateral", None, None)]),
    ("No new effusion.", "Effusion", [(0, None, None, None)]),
    ("Nodule in the lingula measures 9 mm, previously 6 mm.", "Nodule", [(1, "left", 9, None)]),
])  # fmt: skip
def test_side_size_and_change(extractor, text, label, expected):
    _, evidence = hilum.label(text, labels="nih14", extractor=extractor, evidence=True)
    rows = evidence.loc[evidence["label"] == label, ["value", "side", "size_mm", "change"]].astype(object)
    assert list(rows.where(rows.notna(), None).itertuples(index=False, name=None)) == expected


@pytest.mark.parametrize(("text", "status"), [
    ("", "empty"),
    ("HISTORY: Pneumonia.", "empty"),
    ("The patient left before the film was taken.", "unrecognised"),
    ("Kein Pneumothorax. Herz normal.", "unrecognised"),
    ("Left knee: no fracture. No effusion.", "unrecognised"),
    ("EXAM: Right wrist\nFINDINGS: No fracture.", "unrecognised"),
])  # fmt: skip
def test_a_report_with_nothing_to_go_on_is_flagged_and_never_normal(extractor, text, status):
    labels = hilum.label(text, labels="chexpert", extractor=extractor)
    assert labels.attrs["flagged"] == {"1": status}
    assert labels.drop(columns="report_id").isna().all(axis=None)


@pytest.mark.parametrize("name", SETS)
def test_evidence_points_into_the_report_and_folds_to_the_cells(name):
    texts = pd.read_csv(EXAMPLES).set_index("report_id")["text"]
    labels, evidence = hilum.label(EXAMPLES, labels=name, evidence=True)
    for row in evidence.dropna(subset="text").itertuples():
        assert texts[row.report_id][row.start : row.end].split() == row.text.split()
    folded = evidence.groupby(["report_id", "label"])["value"].agg(lambda own: max(own, key=[0, -1, 1].index))
    assert folded.to_dict() == labels.set_index("report_id").stack().dropna().to_dict()


def test_a_cell_depends_on_its_own_report_alone(monkeypatch):
    reports = pd.read_csv(EXAMPLES)
    whole = hilum.label(reports, labels="wu2020")
    monkeypatch.setattr("hilum.labeling.labeller.REPORTS_A_BATCH", 70)
    backwards = hilum.label(reports[::-1], labels="wu2020")
    pd.testing.assert_frame_equal(backwards.sort_index(), whole)


def test_a_report_with_no_full_stop_is_read_to_its_end(extractor):
    text = "the mediastinum is unremarkable and " * 1400 + "there is a large left pneumothorax"
    assert hilum.label(text, extractor=extractor)["pneumothorax"].item() == 1


def test_no_reports_give_an_empty_matrix():
    labels, evidence = hilum.label([], evidence=True)
    assert (labels.shape, evidence.shape) == ((0, 24), (0, 11))


@pytest.mark.parametrize("labels", SETS)
def test_a_query_that_is_passed_over_would_have_found_nothing(labels, tmp_path):
    cases = pd.read_csv(DATA / "label_cases.csv").query("label_set == @labels")
    site = hilum.Workspace.init(tmp_path, extractor="lexicon")  # which runs every query
    site.add(list(cases["present"]))
    alone = pd.concat(hilum.label(text, labels=labels, extractor="lexicon") for text in cases["present"])
    assert alone.drop(columns="report_id").reset_index(drop=True).equals(site.labels(labels).drop(columns="report_id"))
