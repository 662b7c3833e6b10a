"""Tables as people save them, and as hilum writes them."""

import gzip
from contextlib import ExitStack

import pandas as pd
import pytest

from hilum.errors import InputError
from hilum.files import FORMATS, blank_rows, read_table, write_table
from hilum.reports import read_reports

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


@pytest.mark.parametrize(("name", "start", "blank"), [
    ("a.csv.gz", b"id,text\n1,Clear\n", b"\n"),
    ("a.csv.gz", b"id,text\n1,Clear\n", b", \r\n"),
    ("a.jsonl.gz", b'{"text": "Clear"}\n', b"\n"),
    ("a.hl7.gz", b"MSH|^~\\&|\r", b"\r"),
    ("a.json.gz", b'{\n"resourceType": "Bundle"', b"\n"),
])  # fmt: skip
def test_endless_blank_rows_are_refused(tmp_path, monkeypatch, name, start, blank):
    monkeypatch.setattr(blank_rows, "_ALWAYS_ALLOWED_ROWS", 1_000)
    (tmp_path / name).write_bytes(gzip.compress(start + blank * 1_100))
    with pytest.raises(InputError, match="more than 1,000 blank rows"):
        read_reports(tmp_path / name)


def test_a_blank_row_after_every_row_is_read_at_any_length(tmp_path, monkeypatch):
    monkeypatch.setattr(blank_rows, "_ALWAYS_ALLOWED_ROWS", 10)
    (tmp_path / "a.csv").write_bytes(b"text\r\r\n" + b"Clear\r\r\n" * 50)
    assert len(read_reports(tmp_path / "a.csv")) == 50


def test_short_rows_are_not_filled_out_to_an_endless_header(tmp_path):
    (tmp_path / "a.csv").write_text("id,text" + "," * 20_000 + "\n" + "1,Clear\n" * 2_000)
    with pytest.raises(InputError, match="20,002 columns, nearly all of them empty"):
        read_reports(tmp_path / "a.csv")


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_full_disk_is_explained_and_leaves_nothing(tmp_path, suffix):
    resource = pytest.importorskip("resource")
    table = pd.DataFrame({"text": [f"Report {number**3}" for number in range(2_000)]})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(InputError, match=r"was not written.*Free some space"), ExitStack() as at_once:
        at_once.callback(resource.setrlimit, resource.RLIMIT_FSIZE, limits)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3_000, limits[1]))
        write_table(table, tmp_path / f"out{suffix}")
    assert list(tmp_path.iterdir()) == []


def test_a_string_that_names_a_packed_table_is_no_report(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    with pytest.raises(InputError, match="names a file"):
        read_reports(str(tmp_path / "a.csv.gz"))
