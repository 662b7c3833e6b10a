"""From tables and folders to one table of reports."""

from pathlib import Path

import pandas as pd
import pytest

import hilum
from hilum.errors import InputError
from hilum.reports import Columns, read_reports


@pytest.mark.parametrize(("content", "message"), [
    ("id,remarks\n1,x\n", "no report column; its columns are id, remarks"),
    ("Secret left effusion is seen, or not.\nMore.\n", "first row does not look like column names"),
    ("id,text,report\n1,a,b\n", "several columns"),
    ("id,text\n1,a\n2,b\n1,c\n", "'1' in rows 2 and 4.*--join-rows"),
    ("id,text\n1,a\n,b\n", "no id in row 3"),
    ("id,text\n1,a, b\n", "row 2: 3 cells"),
    ('id,text\n1,"a\n2,b\n', "row 2: a quotation mark"),
    ("", "is empty"),
])  # fmt: skip
def test_a_bad_table_is_named(tmp_path, content, message):
    (tmp_path / "bad.csv").write_text(content)
    with pytest.raises(InputError, match=f"bad.csv.*{message}") as error:
        read_reports(tmp_path / "bad.csv")
    assert "Secret" not in str(error.value)


def test_rows_are_joined_in_order():
    table = pd.DataFrame({"id": ["a", "b", "a"], "text": ["No focal", "Clear.", "mass."], "age": ["", "3", "60"]})
    reports = read_reports(table, join_rows=True)
    assert reports[["report_id", "text", "age"]].to_numpy().tolist() == [
        ["a", "No focal\nmass.", "60"],
        ["b", "Clear.", "3"],
    ]


def test_rows_of_two_patients_are_never_joined():
    with pytest.raises(InputError, match="different patients"):
        read_reports(pd.DataFrame({"id": ["a", "a"], "text": ["x", "y"], "mrn": ["1", "2"]}), join_rows=True)


def test_section_columns_and_named_columns():
    table = pd.DataFrame({"Key": ["k"], "Indication": ["Mass. Pain."], "Findings": [None], "Impression": ["Clear."]})
    report = read_reports(table, columns=Columns(id="key")).iloc[0]
    assert report["report_id"] == "k"
    assert report["indication"] == "Mass. Pain."
    columns = [(name, report["text"][start:end]) for name, start, end in report["sections"]]
    assert columns == [("indication", "Mass. Pain."), ("impression", "Clear.")]


def test_a_folder_of_text_files(tmp_path):
    for name in ("b/2.txt", "a/1.TXT", "a/._1.txt", "notes.md"):
        Path(tmp_path, name).parent.mkdir(exist_ok=True)
        Path(tmp_path, name).write_text(name)
    assert read_reports(tmp_path)[["report_id", "text"]].to_numpy().tolist() == [["1", "a/1.TXT"], ["2", "b/2.txt"]]


def test_a_report_that_is_only_a_heading_is_no_header_and_a_placeholder_no_patient(tmp_path):
    (tmp_path / "a.csv").write_text('"Mass."\n"Findings"\n"Clear."\n')
    reports = read_reports(tmp_path / "a.csv")[["text"]].assign(mrn=["NULL", "unknown", "NA"])
    workspace = hilum.Workspace.init(tmp_path / "site", extractor="lexicon")
    assert workspace.add(reports).without_patient == 2
