"""What may be only part of a report, or may be withdrawn, is flagged and never called normal."""

import pandas as pd
import pytest
from hospital_files import CLEAR, EFFUSION, diagnostic_report, ndjson, obx, oru, written

import hilum

pytestmark = pytest.mark.usefixtures("empty_folder")

NONE = "No pneumothorax."
ALONE = [
    ("Final", f"ADDENDUM: {NONE}"),
    ("", f"ADDENDUM: {NONE}"),
    ("Addendum", NONE),
    ("Addendum", f"IMPRESSION: {NONE}"),
    ("Corrected", f"Addendum: The line is a skin fold.\n\n{NONE}"),
    ("Corrected", f"ADDENDUM: The line is a skin fold.\nIMPRESSION: {NONE}"),
    ("appended", f"<p>Addendum: {NONE}</p><p>Addendum: The lungs are clear.</p>"),
]
WHOLE = [
    ("Addendum", f"{EFFUSION}\nADDENDUM: {NONE}"),
    ("Addendum", f"ADDENDUM: {NONE}\n\nFINDINGS: {EFFUSION}"),
    ("Addendum", f"ADDENDUM: {NONE}\n\nOriginal report: {EFFUSION}"),
    ("Addendum", f"FINDINGS: {EFFUSION}\nIMPRESSION: {NONE}"),
    ("Addendum", f"{EFFUSION}\nADDENDUM: Discussed with Dr Lee at 14:00."),
    ("appended", f"{EFFUSION} {NONE}"),
    ("", f"ADDENDUM: {NONE}\n\n{EFFUSION}"),
]


def label(reports, **options):
    return hilum.label(reports, labels="chexpert", extractor="lexicon", **options)


def test_an_addendum_is_labelled_only_with_its_report():
    labels = label(pd.DataFrame(WHOLE + ALONE, columns=["report_status", "text"]))
    assert labels["Pleural Effusion"].head(len(WHOLE)).tolist() == [1] * len(WHOLE)
    assert labels.attrs["flagged"] == dict.fromkeys(labels["report_id"].tail(len(ALONE)), "not_reported")
    assert labels["No Finding"].isna().all()


@pytest.mark.parametrize("feed", [
    oru("A1", obx(NONE, "&ADT")),
    oru("A1", obx(NONE, "&ADT")) + oru("A1", obx(CLEAR, "&ADT")),
    oru("A1", obx("^AP^PDF^Base64^AAAA", value_type="ED")) + oru("A1", obx(NONE, "&ADT")),
    "id,status,text\nA1,Addendum,No pneumothorax.\nA1,Addendum,No effusion.\n",
])  # fmt: skip
def test_neither_another_addendum_nor_an_unread_report_is_its_report(feed):
    assert label(written("a.csv", feed)).attrs["flagged"] == {"A1": "not_reported"}


def test_an_addendum_alone_is_labelled_if_only_addenda_are_asked_for():
    assert label(f"ADDENDUM: {EFFUSION}", sections="addendum")["Pleural Effusion"].item() == 1


@pytest.mark.parametrize("content", [
    oru("A1", obx(CLEAR)) + oru("A2", obx(CLEAR, status="Q"), status="Q"),
    oru("A1", obx(CLEAR)) + oru("A2", obx(CLEAR)) + oru("A2", status="Q"),
    ndjson(diagnostic_report("A1", CLEAR), diagnostic_report("A2", CLEAR, status="unknown")),
    f"id,status,text\nA1,Final,{CLEAR}\nA2,Storniert,{CLEAR}\nA3,Completed,{CLEAR}\nA4,NULL,{CLEAR}\n",
])  # fmt: skip
def test_an_unknown_status_among_known_ones_is_flagged_and_named(content, caplog):
    assert label(written("a.csv", content)).attrs["flagged"] == {"A2": "not_reported"}
    assert any(f"does not know ('{word}')" in caplog.text for word in ("Q", "unknown", "Storniert"))


def test_a_column_of_only_unknown_statuses_is_named_and_no_report_is_quoted(caplog):
    labels = label(pd.DataFrame({"text": CLEAR, "result_status": ["99", "Secret words that run on and on and on."]}))
    assert labels.attrs["flagged"] == {}
    assert "('99', a long text). Reports with them: 2, which are read as if they had no status" in caplog.text
