"""What `hilum remove` is asked for, and what it says."""

import io
from pathlib import Path

import pandas as pd
import pytest

import hilum
from hilum.errors import InputError
from hilum.workspace.logged_reports import reports_named, without_reports
from hilum.workspace.splits import record_splits, recorded_splits


@pytest.fixture
def clinic(empty_folder):
    site = hilum.Workspace.init("site", extractor="lexicon")
    Path("first.csv").write_text("report_id,mrn,text\na,007,Mass.\nb,7,No mass.\nc,8,Edema.\nd,8,Fracture.\n")
    site.add(Path("first.csv"))
    return site


def ids(site):
    return site.reports()["report_id"].tolist()


def test_it_shows_what_will_go_and_asks_first(clinic, run, monkeypatch):
    for answer in ("", "n\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        assert run("remove", "--patient", "8", "-w", "site").returncode == 1
        assert ids(clinic) == ["a", "b", "c", "d"]
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    said = run("remove", "--patient", "007", "--report", "c", "-w", "site").stderr
    assert "Reports: 2 (a, c)" in said
    assert "Patients: 1 (007)" in said
    assert "may be the same person: 1 (7)" in said
    assert ids(clinic) == ["b", "d"]
    assert "removals: 1" in run("status", "-w", "site").stdout

    assert run("remove", "--patient", "007", "--report", "c", "--yes", "-w", "site").returncode == 0
    assert "--removed restore" in run("add", "first.csv", "-w", "site").stderr
    assert "New: 2." in run("add", "first.csv", "--removed", "restore", "-w", "site").stderr


@pytest.mark.parametrize(("request_", "message"), [
    ({}, "Say what to remove"),
    ({"patients": ["8", "08"]}, "no patient '08'.*Did you mean 8"),
    ({"patients": [""]}, "no patient ''"),
    ({"reports": ["a", "z"]}, "no report z"),
    ({"from_file": ["Mass."]}, "None of the file's reports"),
])  # fmt: skip
def test_one_wrong_id_removes_nothing(clinic, request_, message):
    with pytest.raises(InputError, match=message):
        clinic.remove(**request_)
    assert len(ids(clinic)) == 4


def test_a_file_takes_its_own_reports_and_not_those_that_share_an_id(clinic):
    Path("wrong.csv").write_text("report_id,mrn,text\na,9,Pneumonia.\nb,7,An earlier version.\nc,,Edema.\nz,8,Mass.\n")
    removed = clinic.remove(from_file="wrong.csv")
    assert (removed.reports, removed.other_texts) == (["b", "c"], ["a"])


def test_other_reports_and_labels_that_mention_them_are_named(clinic):
    texts = {"ACC-1001": "Mass.", "ACC-10012": "As on acc 1001.", "e": "Unlike ACC-10012."}
    clinic.add(pd.DataFrame({"report_id": list(texts), "text": list(texts.values())}))
    label = clinic.path / "labels" / "curated" / "one.cypher"
    label.write_text("MATCH (r:Report {id: 'ACC-1001'}) RETURN r.id AS report, 1 AS value")
    removed = clinic.remove(reports="ACC-1001", dry_run=True)
    assert (removed.mentioned_in_reports, removed.mentioned_in_files) == (["ACC-10012"], [str(label)])


def test_a_workspace_can_be_emptied_and_filled_again(clinic):
    clinic.remove(from_file="first.csv")
    assert len(clinic.labels()) == 0
    assert clinic.add(pd.DataFrame({"report_id": ["e"], "mrn": "8", "text": "Mass."})).total == 1


def test_a_look_alike_who_stays_and_a_patient_who_returns_keep_their_split(clinic):
    folder = clinic.storage.folder
    record_splits(folder, pd.DataFrame({"split": ["test", "train"], "fold": [-1, 3]}, ["007", "8"]))
    clinic.remove(patients="007", reports=["c", "d"])
    assert folder.tables()["places"]["subject_id"].tolist() == ["7"]
    clinic.add(pd.DataFrame({"report_id": ["e", "f"], "mrn": ["7", "8.0"], "text": "Mass."}))
    assert recorded_splits(folder, pd.Series(["7", "8"]))["fold"].tolist() == [-1, 3]


@pytest.mark.parametrize(("body", "left"), [
    ({"report": "a", "cells": {}}, None),
    ({"content": {"report_id": "a"}}, None),
    ({"reports": ["a"]}, None),
    ({"cases": ["a"], "successor": "Bo"}, {"cases": [], "successor": "Bo"}),
    ({"reports": ["a", "b"], "name": "a"}, {"reports": ["b"], "name": "a"}),
    ({"cases": {"a": {"draft": "x"}, "b": {}}}, {"cases": {"b": {}}}),
    ({"cases": [{"report": "a"}, {"report": "b"}]}, {"cases": [{"report": "b"}]}),
    ({"cells": [{"report": "a"}, {"report": "b"}]}, {"cells": [{"report": "b"}]}),
    ({"cases": ["a", "b"], "compared": {"report": ["a"]}}, {"cases": ["b"], "compared": {"report": []}}),
])  # fmt: skip
def test_any_log_entry_can_name_reports(body, left):
    assert "a" in reports_named(body)
    assert without_reports(body, {"a"}) == left
    assert without_reports(body, {"z"}) == body
