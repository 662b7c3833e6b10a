"""What a report's wording does to its cells and evidence, with either extractor. None is an empty cell."""

import pandas as pd
import pytest

import hilum

# A report, a label of chexpert, and its cell.
CELLS = [
    ("Unchanged left pneumothorax.", "Pneumothorax", 1),
    ("No change in the left pneumothorax.", "Pneumothorax", 1),
    ("Opacity, likely pneumonia.", "Pneumonia", 1),
    ("Pneumothorax cannot be excluded.", "Pneumothorax", -1),
    ("Borderline heart size.", "Cardiomegaly", -1),
    ("The pneumothorax has resolved.", "Pneumothorax", 0),
    ("There was a left pneumothorax. It has resolved.", "Pneumothorax", 0),
    ("No new effusion.", "Pleural Effusion", 0),
    ("No acute, displaced fracture.", "Fracture", 0),
    ("Negative for edema, effusion.", "Pleural Effusion", 0),
    ("No pneumothorax, small left effusion.", "Pleural Effusion", 1),
    ("Heart size is at the upper limit of normal.", "Cardiomegaly", 0),
    ("The lungs are clear.", "Consolidation", 0),
    ("The left lung is clear.", "Consolidation", None),
    ("The lung bases are clear.", "Consolidation", None),
    ("Possible effusion. No effusion.", "Pleural Effusion", -1),
    ("Possible effusion. Small effusion.", "Pleural Effusion", 1),
    ("If there is concern for fracture, obtain rib views.", "Fracture", None),
    ("HISTORY: Pneumonia.\nFINDINGS: Normal heart.", "Pneumonia", None),
    ("Right pneumothorax.\nADDENDUM: No pneumothorax.", "No Finding", 1),
    ("Right pneumothorax.\nADDENDUM: No left pneumothorax.", "Pneumothorax", 1),
    ("Rib fracture.\nADDENDUM: No other fracture.", "Fracture", 1),
    ("Right nodule.\nADDENDUM: The lungs are otherwise clear.", "Lung Lesion", 1),
    ("WET READ: Left pneumothorax.\n FINAL REPORT\n No pneumothorax.", "Pneumothorax", 0),
    ("Name: Doe\nHISTORY: Cough.\n\nSmall left pneumothorax.", "Pneumothorax", 1),
    ("The angle is blunted. ? effusion.", "Pleural Effusion", -1),
    ("The radiograph showed a left pneumothorax at a routine check.", "Pneumothorax", 1),
    ("Chest film demonstrated pulmonary edema, but no effusion was found.", "Edema", 1),
    ("There is a left pneumothorax. Discussed with Dr Sin.", "Pneumothorax", 1),
    ("No acute disease.", "No Finding", 1),
    ("Right PICC in place. Lungs clear.", "No Finding", 1),
    ("Pericardial effusion.", "Pleural Effusion", None),
    ("Soft tissue edema.", "Edema", None),
    ("Pleural calcification from an old empyema.", "Pleural Effusion", None),
    ("Right empyema.", "Pleural Effusion", 1),
]
# A report, a label of nih14, and the value, side, size and change of each finding behind it.
DETAILS = [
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
    ("Nodule in the lingula measures 9 mm, previously 6 mm.", "Nodule", [(1, "left", 9, "worse")]),
]
# A report, and its status.
FLAGGED = [
    ("", "empty"),
    ("HISTORY: Pneumonia.", "empty"),
    ("The patient left before the film was taken.", "unrecognised"),
    ("Kein Pneumothorax. Herz normal.", "other_language"),
    ("Left knee: no fracture. No effusion.", "other_exam"),
    ("EXAM: Right wrist\nFINDINGS: No fracture.", "other_exam"),
]


def reports_of(cases):
    """Each different text of the cases, with that text as its id too."""
    texts = list(dict.fromkeys(case[0] for case in cases))
    return pd.DataFrame({"report_id": texts, "text": texts})


def with_none_for_missing(table):
    return table.astype(object).where(table.notna(), None)


@pytest.fixture(scope="module")
def cells(extractor):
    labels = hilum.label(reports_of(CELLS), labels="chexpert", extractor=extractor)
    return with_none_for_missing(labels).set_index("report_id")


@pytest.fixture(scope="module")
def evidence(extractor):
    _, evidence = hilum.label(reports_of(DETAILS), labels="nih14", extractor=extractor, evidence=True)
    return with_none_for_missing(evidence)


@pytest.mark.parametrize(("text", "label", "cell"), CELLS)
def test_wording_sets_the_cell(cells, text, label, cell):
    assert cells.at[text, label] == cell


@pytest.mark.parametrize(("text", "label", "expected"), DETAILS)
def test_side_size_and_change(evidence, text, label, expected):
    rows = evidence[(evidence["report_id"] == text) & (evidence["label"] == label)]
    details = rows[["value", "side", "size_mm", "change"]]
    assert list(details.itertuples(index=False, name=None)) == expected


def test_a_report_with_nothing_to_go_on_is_flagged_and_never_normal(extractor):
    texts = [text for text, _ in FLAGGED]
    labels = hilum.label(texts, labels="chexpert", extractor=extractor)
    statuses = [labels.attrs["flagged"].get(report_id) for report_id in labels["report_id"]]
    assert list(zip(texts, statuses, strict=True)) == FLAGGED
    assert labels.drop(columns="report_id").isna().all(axis=None)
