"""Every shipped label, on the cases of tests/data/. A case gives a cell as "1", "0", "-1" or "empty"."""

import pandas as pd
import pytest
from conftest import DATA, SETS

import hilum
from hilum.kg import Catalogue, check_query
from hilum.labeling import load_label_set
from hilum.labeling.tables import report_schema
from hilum.reports import read_reports

LABEL_CASES = pd.read_csv(DATA / "label_cases.csv", dtype=str)
HARD_CASES = pd.read_csv(DATA / "hard_cases.csv", dtype=str)
WHOLE_REPORTS = pd.read_csv(DATA / "whole_report_cases.csv", dtype=str)
AWKWARD_REPORTS = pd.read_csv(DATA / "awkward_report_cases.csv", dtype=str)
LABEL_COUNTS = {"zhang2023": 23, "chexpert": 14, "wu2020": 70, "nih14": 14}
NORMAL_LABELS = ("No Finding", "no_anomalies")


def label_by_text(texts, label_set, extractor):
    """The label matrix in words, indexed by the reports' texts."""
    different_texts = list(dict.fromkeys(texts))
    labels = hilum.label(different_texts, labels=label_set, extractor=extractor)
    return labels.astype("string").fillna("empty").set_axis(different_texts)


@pytest.fixture(scope="module")
def matrices(extractor):
    """By label set, the cells of all of its cases."""
    matrices = {}
    for label_set, cases in LABEL_CASES.groupby("label_set"):
        texts = [*cases["present"], *cases["denied"], *cases["near_miss"]]
        matrices[label_set] = label_by_text(texts, label_set, extractor)
    return matrices


@pytest.mark.parametrize("case", list(LABEL_CASES.itertuples()), ids=lambda case: f"{case.label_set}-{case.label}")
def test_each_label_is_present_denied_and_not_fooled(matrices, case):
    cells = matrices[case.label_set][case.label]
    assert cells[case.present] == "1"
    assert cells[case.denied] == ("empty" if case.label in NORMAL_LABELS else "0")
    assert cells[case.near_miss] in ("0", "empty")


@pytest.mark.parametrize("label_set", SETS)
def test_every_label_has_cases_a_definition_and_portable_cypher(label_set, linker):
    labels = load_label_set(label_set).labels
    catalogue = Catalogue.of(linker.ontology, report_schema(read_reports("")))
    cases = LABEL_CASES[LABEL_CASES["label_set"] == label_set]
    assert len(labels) == LABEL_COUNTS[label_set]
    assert [label.column for label in labels] == cases["label"].tolist()
    for label in labels:
        assert label.definition
        assert set(label.denied_by) <= set(catalogue.choices["Disorder", "id"])
        assert "finding" in check_query(label.cypher, {}, catalogue, embedded=True).columns


def wrong_cells(cases, label_set):
    cases = cases[cases["label_set"] == label_set]
    matrix = label_by_text(cases["text"], label_set, "bert")
    wrong = []
    for case in cases.itertuples():
        cell = matrix.at[case.text, case.label]
        if cell not in case.accepted.split():
            wrong.append((case.text, case.label, cell))
    return wrong


@pytest.mark.parametrize("label_set", SETS)
def test_hard_language(label_set):
    assert wrong_cells(HARD_CASES, label_set) == []


@pytest.mark.parametrize("label_set", sorted(set(WHOLE_REPORTS["label_set"])))
def test_whole_reports(label_set):
    assert wrong_cells(WHOLE_REPORTS, label_set) == []


@pytest.mark.parametrize("label_set", sorted(set(AWKWARD_REPORTS["label_set"])))
def test_an_awkward_report_is_right_or_flagged(label_set):
    cases = AWKWARD_REPORTS[AWKWARD_REPORTS["label_set"] == label_set]
    flagged = hilum.label(cases[["report_id", "text"]].drop_duplicates()).attrs["flagged"]
    is_flagged = cases["report_id"].isin(flagged)
    assert wrong_cells(cases[~is_flagged], label_set) == []
    should_be_read = ~cases["accepted"].str.contains("empty")
    assert (is_flagged & should_be_read).sum() <= 0.03 * len(cases)


@pytest.mark.slow
@pytest.mark.parametrize("label_set", SETS)
def test_a_query_that_is_passed_over_would_have_found_nothing(label_set, tmp_path):
    texts = LABEL_CASES.loc[LABEL_CASES["label_set"] == label_set, "present"].tolist()
    site = hilum.Workspace.init(tmp_path, extractor="lexicon")  # a workspace runs every query
    site.add(texts)
    with_every_query = site.labels(label_set)
    rows = [hilum.label(text, labels=label_set, extractor="lexicon") for text in texts]
    with_shortcuts = pd.concat(rows, ignore_index=True)
    assert with_shortcuts.drop(columns="report_id").equals(with_every_query.drop(columns="report_id"))
