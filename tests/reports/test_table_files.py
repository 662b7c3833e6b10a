"""Tables as people save them, and as hilum writes them."""

import pandas as pd
import pytest

from hilum.files import read_table, write_table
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
