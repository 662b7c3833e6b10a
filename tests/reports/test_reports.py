from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hilum.errors import InputError
from hilum.extraction import split_sentences
from hilum.extraction.sentences import MAX_WORDS
from hilum.files import read_table, write_table
from hilum.ontology import WORD
from hilum.reports import Columns, read_reports, split_sections, standardise_details

PIECES = [
    "FINDINGS",
    "History",
    "Addendum",
    "no",
    "Effusion",
    "3.5",
    "1.",
    ":",
    ".",
    "\n",
    "\r\n",
    " ",
    " ",
    "-",
    "é",
    "?",
]
report_like = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=200).map("".join)


@pytest.mark.parametrize(("text", "expected"), [
    ("Clear lungs.", [("findings", "Clear lungs.")]),
    ("History: CHF. Findings: Clear. Impression: Normal.", [("findings", "Clear."), ("impression", "Normal.")]),
    ("INDICATION\nPneumonia\nFINDINGS\nClear.", [("findings", "Clear.")]),
    ("**History:** CHF\n**Findings:** Clear.", [("findings", "Clear.")]),
    (" FINAL REPORT\n HISTORY: Fever,\n cough.\n \n The lungs are clear.", [("findings", "The lungs are clear.")]),
    ("COMPARISON: None. Lungs clear.\nIMPRESSION: Normal", [("findings", "Lungs clear."), ("impression", "Normal")]),
    ("HISTORY: Fever.\n\nKnown CHF.\n\nFINDINGS: Clear.", [("findings", "Clear.")]),
    ("Indication: line\nPneumothorax: No", [("findings", "Pneumothorax: No")]),
    ("No effusion IMPRESSION: Normal", [("findings", "No effusion"), ("impression", "Normal")]),
    ("Impression: Mass.\nRecommendation: CT for cancer.", [("impression", "Mass.")]),
    ("Mass.\nAddendum (1/2/2021 09:15): Findings: None.", [("findings", "Mass."), ("addendum", "None.")]),
    ("ADDENDUM: No mass.\nFINDINGS: Mass.", [("addendum", "No mass."), ("findings", "Mass.")]),
    ("There are no acute\nfindings.", [("findings", "There are no acute\nfindings.")]),
    ("HISTORY: Pneumonia.", []),
])  # fmt: skip
def test_sections(text, expected):
    assert [(name, text[start:end].strip("* \n")) for name, start, end in split_sections(text)] == expected


@pytest.mark.parametrize(("text", "expected"), [
    ("No focal\n consolidation. Heart normal", ["No focal consolidation.", "Heart normal"]),
    ("NO FOCAL\nCONSOLIDATION.", ["NO FOCAL CONSOLIDATION."]),
    ("No pneumothorax\nSmall effusion", ["No pneumothorax", "Small effusion"]),
    ("no pneumothorax\nsmall effusion", ["no pneumothorax", "small effusion"]),
    ("1. A 3.5 cm mass. 2. No effusion.", ["A 3.5 cm mass.", "No effusion."]),
    ("1) No mass\n2) Edema\n- Scoliosis", ["No mass", "Edema", "Scoliosis"]),
    ("Pneumothorax: No\nEffusion: small\nEdema:none", ["Pneumothorax: No", "Effusion: small", "Edema:none"]),
    ("Effusion:\n  none", ["Effusion: none"]),
    ("EDEMA VS. FIBROSIS. Rt. effusion.", ["EDEMA VS. FIBROSIS.", "Rt. effusion."]),
    ("No mass.. Old fracture.No edema.", ["No mass..", "Old fracture.", "No edema."]),
    ("no mass.small effusion", ["no mass.", "small effusion"]),
    ("No sign of:\n- mass\n- edema\nScoliosis.", ["No sign of: - mass - edema", "Scoliosis."]),
    (" . \n", []),
])  # fmt: skip
def test_sentences(text, expected):
    assert [" ".join(text[start:end].split()) for start, end in split_sentences(text)] == expected


@given(report_like)
def test_sections_and_sentences_are_in_order_and_fit_the_model(text):
    spans = [span for _, start, end in split_sections(text) for span in split_sentences(text, start, end)]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)
    assert all(0 < len(WORD.findall(text[start:end])) <= MAX_WORDS for start, end in spans)


CLEAN = 'report_id,text\n007,"No mass, é"\nNA,Clear\n1E5,\n'


@pytest.mark.parametrize("content", [
    CLEAN.encode(),
    CLEAN.encode("utf-8-sig"),
    CLEAN.encode("utf-16"),
    CLEAN.encode("cp1252"),
    CLEAN.replace("\n", "\r\n").encode(),
    CLEAN.replace("\n", "\r").encode(),
    'Report ID;TEXT\n007;No mass, é\nNA;Clear\n1E5;\n'.encode(),
    ("Report\n\n" + CLEAN + ",\n\n").encode(),
])  # fmt: skip
def test_a_file_as_people_save_it(tmp_path, content):
    (tmp_path / "reports.csv").write_bytes(content)
    reports = read_reports(tmp_path / "reports.csv")
    assert reports[["report_id", "text"]].to_numpy().tolist() == [["007", "No mass, é"], ["NA", "Clear"], ["1E5", ""]]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"])
def test_every_format_keeps_ids_and_text(tmp_path, suffix):
    table = pd.DataFrame({"report_id": ["007", "NA", "-1"], "text": ['a, "b"\nc', "", "é"]})
    write_table(table, tmp_path / f"t{suffix}")
    assert read_table(tmp_path / f"t{suffix}", usual_names=["text"]).to_numpy().tolist() == table.to_numpy().tolist()


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    from openpyxl import load_workbook

    table = pd.DataFrame({"=name": ["=1+1", "@SUM(A1)", "-2+3", "plain"]})
    write_table(table, tmp_path / "t.csv")
    write_table(table, tmp_path / "t.xlsx")
    assert (tmp_path / "t.csv").read_text().split() == ["'=name", "'=1+1", "'@SUM(A1)", "'-2+3", "plain"]
    assert {cell.data_type for cell in load_workbook(tmp_path / "t.xlsx").active["A"]} == {"s"}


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
    assert (report["report_id"], report["indication"]) == ("k", "Mass. Pain.")
    assert [(name, report["text"][start:end]) for name, start, end in report["sections"]] == [("impression", "Clear.")]


def test_a_folder_of_text_files(tmp_path):
    for name in ("b/2.txt", "a/1.TXT", "a/._1.txt", "notes.md"):
        Path(tmp_path, name).parent.mkdir(exist_ok=True)
        Path(tmp_path, name).write_text(name)
    assert read_reports(tmp_path)[["report_id", "text"]].to_numpy().tolist() == [["1", "a/1.TXT"], ["2", "b/2.txt"]]


def details(column, values, **options):
    return standardise_details(read_reports(pd.DataFrame({"text": "x", column: values})), **options)[column].tolist()


@pytest.mark.parametrize(("column", "values", "expected"), [
    ("age", ["067Y", "6 months", "90+", "45.0", "N/A"], ["67", "0.5", "90", "45", ""]),
    ("sex", ["female", "m", "Unknown"], ["F", "M", ""]),
    ("date", ["2024-02-01", "20240201", "1 Feb 2024", "2024-02-01T23:00:00+09:00"], ["2024-02-01"] * 4),
    ("date", ["01/02/2024", "13/02/2024", "2024-02-03"], ["2024-02-01", "2024-02-13", "2024-02-03"]),
    ("date", ["01/02/2024", "02/13/2024", ""], ["2024-01-02", "2024-02-13", ""]),
])  # fmt: skip
def test_details_get_one_spelling(column, values, expected):
    assert details(column, values) == expected


def test_a_date_is_never_guessed():
    with pytest.raises(InputError, match="--day-first"):
        details("date", ["01/02/2024"])
    with pytest.raises(InputError, match="date of report 2"):
        details("date", ["01/02/2024", "02/13/2024"], day_first=True)
    assert details("date", ["01/02/2024"], day_first=True) == ["2024-02-01"]
