"""No patient is on both sides, whatever happens to the ids."""

import pandas as pd
import pytest

import hilum
from hilum.errors import InputError
from hilum.workspace.patients import patient_key

pytestmark = pytest.mark.slow
SPELLINGS = ["{}", "00{}", "{}.0"]
TEXTS = ["Cardiomegaly.", "Small left pleural effusion.", "The lungs are clear."]


def reports_of(patient_by_report):
    rows = [(report, patient, TEXTS[len(report) % 3]) for report, patient in patient_by_report.items()]
    return pd.DataFrame(rows, columns=["report_id", "patient_id", "text"])


def export(site, folder, **options):
    """The summary, and labels.csv by report."""
    summary = site.export(folder, labels="nih14", min_subjects=0, overwrite=True, **options)
    return summary, pd.read_parquet(folder / "labels.parquet").set_index("report_id")


@pytest.mark.parametrize(
    ("first", "second", "are_alike"),
    [
        ("007", "7", True),
        ("7.0", "7", True),
        ("'007", "7", True),
        ("p1", "P1", True),
        ("AB-0012", "ab 12", True),
        ("1,000", "1000", True),
        ("p10000032", "10000032", True),
        ("70", "7", False),
        ("107", "17", False),
        ("a7", "b7", False),
        ("李1", "王1", False),
    ],
)
def test_which_ids_look_alike(first, second, are_alike):
    assert (patient_key(pd.Series([first, second])).nunique() == 1) == are_alike


def test_look_alikes_keep_their_ids_and_share_a_split(tmp_path):
    site = hilum.Workspace.init(tmp_path / "site", extractor="lexicon")
    patients = {f"r{number}{spelling}": spelling.format(number) for number in range(30) for spelling in SPELLINGS}
    site.add(reports_of(patients))
    summary, labels = export(site, tmp_path / "set")
    assert labels["subject_id"].to_dict() == patients
    assert (labels.groupby(labels["subject_id"].astype(float))[["split", "fold"]].nunique() <= 1).all(axis=None)
    assert labels["split"].nunique() == 3
    assert "look alike were kept in one split: 0 = 0.0 = 000, " in "\n".join(summary.summary())

    site.add(reports_of({"x1": "#N/A", "x2": "#N/A"}))
    with pytest.raises(InputError, match=r"2 of the reports have no patient \("):
        export(site, tmp_path / "set")


def test_a_trained_report_takes_its_new_patient_out_of_test_and_of_evaluations(site, tmp_path, caplog):
    task = site.review.create("e", readers=["Ana"], sample="evaluation", size=1)
    _, before = export(site, tmp_path / "set")
    evaluated = before.loc[task.cases[0], "subject_id"]
    tested = before.query("split == 'test' and subject_id != @evaluated")["subject_id"].iloc[0]
    trained = before.index[before["split"] == "train"][:3]
    corrected = site.reports().set_index("report_id").loc[trained].assign(patient_id=[evaluated, tested, "new"])
    site.add(corrected.reset_index(), replace=True)
    assert f"{tested} now has a report that was exported for training" in caplog.text

    later_task = site.review.create("later", readers=["Ana"], sample="evaluation", size=120)
    assert not set(later_task.cases) & set(trained)
    summary, after = export(site, tmp_path / "set")
    assert set(after.loc[after["subject_id"].isin([evaluated, tested, "new"]), "split"]) == {"train"}
    assert summary.withheld == task.cases
    assert task.cases[0] not in after.index


def test_a_later_label_set_can_be_tested_and_a_label_that_cannot_is_named(tmp_path):
    rare = ["Scoliosis.", "The aorta is tortuous.", "Sternotomy wires.", "Left PICC."] * 5
    texts = [*rare, "Hiatal hernia.", *["Cardiomegaly.", "The lungs are clear."] * 30]
    site = hilum.Workspace.init(tmp_path / "site", extractor="lexicon")
    site.add(texts, own_patients=True)
    first, labels = export(site, tmp_path / "set")
    assert "Hernia" in first.untestable
    assert "Cardiomegaly" not in first.untestable
    assert "Cannot be tested" in (tmp_path / "set" / "datasheet.html").read_text()
    in_test = [text for text, split in zip(texts, labels["split"], strict=True) if split == "test"]
    assert [in_test.count(text) for text in set(rare)] == [1] * 4
