"""`hilum.explain` says what `hilum.label` does."""

import json

import pandas as pd
import pytest
from conftest import DATA, EXAMPLES, SETS
from hypothesis import given, settings
from hypothesis import strategies as st

import hilum

PIECES = [
    "FINDINGS:", "\nIMPRESSION:", "\nADDENDUM:", "\nHISTORY:", "Cough.", "Small left effusion.", "No effusion.",
    "It has resolved.", "It is 9 mm.", "Another on the right.", "Possible right pnemothorax.", "No pneumothorax.",
    "Effusions, large on the right and small on the left.", "The lungs are clear.", "The heart is enlarged.",
    "A nodule, which is a nipple shadow.", "Ankle fracture.", "There is a zorblax.", "If there is edema, call.",
    "Recommend CT in 3 months.", "ET tube 1 cm above the carina.", "<b>Left&nbsp;rib</b> fracture.", "Guten Morgen.",
]  # fmt: skip
REPORTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=8).map(" ".join)


def check_against_label(text, **options):
    explanation = hilum.explain(text, **options)
    matrix, evidence = hilum.label([text], evidence=True, **options)

    cells = {label: None if pd.isna(value) else value for label, value in matrix.iloc[0].drop("report_id").items()}
    assert [(cell.label, cell.value) for cell in explanation.cells] == list(cells.items())
    assert explanation.status == matrix.attrs["flagged"].get("1", "read")

    expected = evidence.dropna(subset="start")[["label", "value", "text", "start", "end"]]
    explained = [
        (label, value, finding.text, finding.start, finding.end)
        for finding in explanation.findings
        for label, value in finding.labels.items()
    ]
    assert sorted(explained) == sorted(expected.itertuples(index=False, name=None))

    # Nothing that was recognised goes unaccounted for.
    unlabeled = {(phrase.start, phrase.end) for phrase in explanation.unlabeled}
    assert all(finding.labels or (finding.start, finding.end) in unlabeled for finding in explanation.findings)
    assert not [phrase for phrase in explanation.unlabeled if phrase.description == "not a finding of the chest"]
    json.dumps(explanation.as_dict(), allow_nan=False)


@pytest.mark.slow
@settings(max_examples=40)
@given(text=REPORTS, labels=st.sampled_from(SETS))
def test_the_cells_and_evidence_are_those_of_label(extractor, text, labels):
    check_against_label(text, labels=labels, extractor=extractor)


@pytest.mark.slow
def test_whole_reports_are_explained_as_they_are_labelled():
    for text in pd.read_csv(DATA / "whole_report_cases.csv")["text"].drop_duplicates()[::5]:
        check_against_label(text, labels="chexpert")


@pytest.mark.parametrize("options", [{}, {"sections": "impression"}, {"exams": "any"}])
@pytest.mark.parametrize("title", ["", "EXAM: CT abdomen with contrast.\n"])
def test_the_options_mean_what_they_do_in_label(title, options):
    check_against_label(f"{title}FINDINGS: Left effusion.\nIMPRESSION: No pneumothorax.", **options)


def test_each_sentence_has_its_role_and_section():
    explanation = hilum.explain("HISTORY: Pneumonia.\nFINDINGS: Left effusion.\nIMPRESSION: No pneumothorax.")
    roles = [(sentence.role, sentence.section) for sentence in explanation.sentences]
    assert roles == [("history", None), ("film", "findings"), ("film", "impression")]
    assert [(phrase.text, phrase.reason) for phrase in explanation.unlabeled] == [("Pneumonia.", "set_aside")]


def test_offsets_count_into_the_report_as_it_was_given():
    text = "<p>No   <b>pneumothorax</b>.</p>"
    (sentence,) = hilum.explain(text).sentences
    for record in (*sentence.entities, *sentence.findings):
        assert text[record.start : record.end] == "pneumothorax"


@pytest.mark.parametrize(("text", "status", "cause"), [
    ("", "empty", "Empty"),
    ("Kein Nachweis eines Pleuraergusses. Das Herz ist normal groß.", "other_language", "Not in English"),
])  # fmt: skip
def test_a_flagged_report_has_its_cause(text, status, cause):
    explanation = hilum.explain(text)
    assert explanation.status == status
    assert explanation.cause.startswith(cause)


@pytest.mark.parametrize("reports", [EXAMPLES, ["Mr Doe has an effusion.", "No effusion."], []])
def test_only_one_report_is_taken(reports):
    with pytest.raises(hilum.HilumError, match="One report is explained at a time") as caught:
        hilum.explain(reports)
    assert "Doe" not in str(caught.value)
