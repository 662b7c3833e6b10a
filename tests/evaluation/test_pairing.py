"""Tables in CheXpert's layouts have no ids, and are scored all the same."""

import numpy as np
import pandas as pd
import pytest

import hilum
from hilum.errors import InputError

TEXTS = ["Edema and/or pneumonia.", "Secret, clear lungs.", "Mild edema.", "Mild edema."]
WITH_IDS = pd.DataFrame({"report_id": list("abcd"), "text": TEXTS, "Edema": [1, 0, 1, 1]})
LABELERS = pd.DataFrame({"Reports": TEXTS, "Edema": [1.0, 1.0, 1.0, 1.0]})
PATHS = [
    "valid/patient1/study1/view1_frontal.jpg",
    "valid/patient1/study1/view2_lateral.jpg",
    "valid/patient1/study2/view1_frontal.jpg",
    "valid/patient2/study1/view1_frontal.jpg",
]
VALID = pd.DataFrame(
    {"Path": PATHS, "Sex": "Male", "Age": 70, "Frontal/Lateral": "Frontal", "AP/PA": "AP", "Edema": [1, 1, 0, 0]}
)


def differing(predicted, reference):
    return hilum.evaluate(predicted, reference).disagreements["report_id"].tolist()


@pytest.mark.parametrize(("one", "other", "ids"), [
    (LABELERS, WITH_IDS, ["b"]),
    (LABELERS[::-1], WITH_IDS, ["b"]),
    (LABELERS.assign(Reports=["edema or pneumonia.", *map(str.lower, TEXTS[1:])]), WITH_IDS, ["b"]),
    (LABELERS.rename(columns={"Reports": "Report Impression"}), WITH_IDS, ["b"]),
    (LABELERS, WITH_IDS.drop(columns="text"), ["b"]),
    (LABELERS, LABELERS.assign(Edema=[1, 0, 1, 1]), ["2"]),
    (VALID, VALID.assign(Edema=[0, 0, 0, 0]), ["patient1_study1"]),
    (VALID, pd.DataFrame({"id": ["patient2_study1", "patient1_study2", "patient1_study1"], "Edema": [1, 0, 1]}),
     ["patient2_study1"]),
])  # fmt: skip
def test_either_table_may_lack_ids(tmp_path, one, other, ids):
    one.to_csv(tmp_path / "one.csv", index=False)
    assert differing(tmp_path / "one.csv", other) == ids
    assert differing(other, tmp_path / "one.csv") == ids


def test_the_notes_say_how_rows_were_paired():
    assert "their order" in hilum.evaluate(LABELERS, WITH_IDS.drop(columns="text")).notes[-1]
    assert not any("one table only" in note for note in hilum.evaluate(VALID, VALID[["Path", "Edema"]]).notes)


@pytest.mark.parametrize(("predicted", "reference", "message"), [
    (LABELERS, WITH_IDS.drop(columns="text")[:3], "cannot be paired"),
    (LABELERS, VALID, "cannot be paired"),
    (WITH_IDS.drop(index=1), LABELERS, "lacks the reference's reports in row"),
    (WITH_IDS, VALID, "none of its images"),
    (WITH_IDS[["Edema"]], WITH_IDS, "no report_id column"),
    (LABELERS, WITH_IDS[["Edema"]], "no report_id column"),
    (VALID, VALID.assign(Edema=[1, 0, 0, 0]), "repeats the id patient1_study1"),
])  # fmt: skip
def test_rows_that_cannot_be_paired_are_refused_and_never_quoted(predicted, reference, message):
    with pytest.raises(InputError, match=message) as error:
        hilum.evaluate(predicted, reference)
    assert "secret" not in str(error.value).lower()


@pytest.mark.parametrize("folder", ["", "/data/CheXpert/"])
def test_predictions_for_chexperts_images_are_scored_by_study(folder):
    paths = pd.Series(PATHS)
    stems = paths.str.extract(r"(\w+)\.jpg")[0]
    predictions = pd.DataFrame({"report_id": stems, "image": folder + paths, "Edema": [0.1, 0.9, 0.3, 0.2]})
    judgement = hilum.evaluate(predictions, VALID, by="sex")
    assert judgement.cohort.probabilities.ravel().tolist() == [0.9, 0.3, 0.2]
    assert judgement.cohort.truth.ravel().tolist() == [1, 0, 0]
    assert judgement.cohort.patients.tolist() == [0, 0, 1]


@pytest.mark.slow
def test_an_exports_own_layout_scores_as_its_folder_does_and_flagged_reports_are_counted(site, tmp_path):
    site.add(pd.DataFrame({"report_id": ["blank"], "patient_id": "nobody", "text": ""}))
    dataset = site.export(tmp_path / "set", labels="chexpert", min_subjects=0, copy_images=True).path
    test = hilum.load_dataset(dataset, "test")
    predictions = test[["report_id", "image"]].assign(Cardiomegaly=np.random.default_rng(0).random(len(test)))

    by_folder = hilum.evaluate(predictions, dataset)
    by_layout = hilum.evaluate(predictions, dataset / "chexpert" / "test.csv")
    without_ids = hilum.evaluate(predictions.drop(columns="report_id"), dataset)
    assert by_layout.scores["auc"].item() == without_ids.scores["auc"].item() == by_folder.scores["auc"].item()
    assert "because they are flagged: 1 (" in by_folder.notes[-1]
    assert "because they are flagged: 1 (" in hilum.evaluate(dataset / "labels.csv", dataset).notes[-1]


STUDIES = pd.DataFrame({"Study": [f"CheXpert-v1.0/test/patient{n}/study1" for n in (1, 2)], "Edema": [1, 1]})


@pytest.mark.parametrize("other", [
    {"report_id": ["patient2_study1", "patient1_study1"]},
    {"Study": ["patient2_study1", "patient1_study1"]},
    {"Study": ["test/patient2/study1/", "test\\patient1\\study1"]},
    {"Path": [PATHS[3], PATHS[0]]},
    {"report_id": "view1_frontal", "image": [PATHS[3], PATHS[0]]},
])  # fmt: skip
def test_chexperts_test_set_is_keyed_by_the_path_of_each_study(other):
    table = pd.DataFrame(other).assign(Edema=[0, 1])
    assert differing(table, STUDIES) == differing(STUDIES, table) == ["patient2_study1"]


@pytest.mark.parametrize("column", ["report_id", "study"])
def test_mimics_studies_pair_with_or_without_their_s(column):
    with_s = pd.DataFrame({column: ["s50000001", "s50000002"], "Edema": [1, 0]})
    without = pd.DataFrame({"study_id": [50000002, 50000001], "Edema": [1, 1]})
    assert differing(with_s, without) == ["50000002"]
    assert differing(without, with_s) == ["s50000002"]


def test_ids_that_pair_as_they_are_keep_their_spelling():
    both = pd.DataFrame({"id": ["s50000001", "50000001"], "Edema": [1, 0]})
    assert differing(both.assign(Edema=1), both) == ["50000001"]
