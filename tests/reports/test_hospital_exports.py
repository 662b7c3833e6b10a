"""Every hospital format through `label` and `add`, the columns of known systems, and tables with traps in them."""

import io
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from browser import App, click_button, expect_text
from hospital_files import (
    CLEAR,
    EFFUSION,
    bundle,
    diagnostic_report,
    ndjson,
    obx,
    oru,
    read,
    section,
    structured_report,
    written,
)
from openpyxl import Workbook

import hilum
from hilum.errors import InputError
from hilum.reports import read_reports, standardise_details

pytestmark = pytest.mark.usefixtures("empty_folder")

VERSIONS = [("A1", "final", CLEAR), ("A1", "preliminary", EFFUSION), ("A2", "final", EFFUSION)]
MESSAGES = [oru(report_id, obx(text, status=""), status=status) for report_id, status, text in VERSIONS]
RESOURCES = [diagnostic_report(report_id, text, status=status) for report_id, status, text in VERSIONS]
DOCUMENTS = [
    structured_report(report_id, section("Findings", text), PreliminaryFlag=status.upper())
    for report_id, status, text in VERSIONS
]


def files(contents, suffix):
    return [written(f"in/{number}{suffix}", content) for number, content in enumerate(contents)]


FORMS = {
    "table": lambda: [written("a.csv", pd.DataFrame(VERSIONS, columns=["id", "status", "text"]).to_csv(index=False))],
    "HL7": lambda: [written("a.hl7", "".join(MESSAGES))],
    "HL7, a file a message": lambda: files(MESSAGES, ".txt"),
    "HL7, a folder": lambda: [files(MESSAGES, ".txt")[0].parent],
    "FHIR, a Bundle": lambda: [written("a.json", bundle(*RESOURCES))],
    "FHIR, in bulk": lambda: [written("a.ndjson", ndjson(*RESOURCES))],
    "DICOM SR, a zip": lambda: [shutil.make_archive("a", "zip", files(DOCUMENTS, "")[0].parent)],
    "a tar of two formats": lambda: [
        shutil.make_archive("a", "gztar", files([DOCUMENTS[1], *MESSAGES[::2]], "")[0].parent)
    ],
}


@pytest.mark.parametrize("form", FORMS)
def test_label_and_add_keep_the_final_version_and_count_the_other(form, run):
    paths = FORMS[form]()
    labeled = run("label", *paths, "--extractor", "lexicon")
    site = hilum.Workspace.init("site", extractor="lexicon")
    added = run("add", *paths, "-w", "site")
    for labels, summary in ((pd.read_csv(io.StringIO(labeled.stdout)), labeled.stderr), (site.labels(), added.stderr)):
        assert labels.set_index("report_id")["pleural_effusion"].to_dict() == {"A1": 0, "A2": 1}
        assert "Superseded by a later version: 1" in summary
    assert "Unchanged: 2" in run("add", *paths, "-w", "site").stderr


def test_the_upload_takes_each_format(new_page):
    with closing(sqlite3.connect("a.sqlite")) as connection:
        pd.DataFrame({"id": ["A3"], "text": CLEAR}).to_sql("reports", connection, index=False)
    paths = [written("a.hl7", MESSAGES[0]), written("a.dcm", DOCUMENTS[1]), written("a.ndjson", ndjson(RESOURCES[2]))]
    with App(hilum.Workspace.init("site", extractor="lexicon")) as app:
        page = new_page()
        page.goto(app.link)
        page.locator("input[type=file]").set_input_files([path.resolve() for path in (*paths, Path("a.sqlite"))])
        page.wait_for_timeout(2000)  # for the files to arrive
        click_button(page, "Add reports")
        expect_text(page, "Added 3 new reports")
        expect_text(page, "Superseded by a later version")


@pytest.mark.parametrize("piped", ["".join(MESSAGES), ndjson(*RESOURCES)], ids=["HL7", "FHIR"])
def test_standard_input(monkeypatch, piped):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    assert read_reports(Path("-"))["text"].tolist() == [CLEAR, EFFUSION]


@pytest.mark.parametrize(("make", "cause"), [
    (lambda: written("a.txt", f"Received at noon\n{MESSAGES[0]}"), "is an HL7 message"),
    (lambda: pd.DataFrame({"text": ["".join(MESSAGES)]}), "is an HL7 message"),
    (lambda: written("a.txt", f"HTTP/1.1 200 OK\n\n{bundle(*RESOURCES)}"), "is FHIR's JSON"),
    (lambda: written("a.txt", '<DiagnosticReport xmlns="http://hl7.org/fhir"/>'), "is FHIR or HL7 in XML"),
    (lambda: "postgresql://reader@localhost/ris", "hilum.Database"),
])  # fmt: skip
def test_a_format_is_never_read_as_prose(make, cause):
    with pytest.raises(InputError, match=cause):
        read_reports(make())


@pytest.mark.parametrize(("header", "row"), [
    ("Accession Number,Patient MRN,Exam Completed Date,Exam Description,Report Text", "A1,001,03/14/2024 05:10"),
    ("ORDER_PROC_ID,PAT_ID,PROC_START_TIME,PROC_NAME,NARRATIVE", "A1,001,2024-03-14 05:10"),
    ("ACC_NUM,PAT_MRN,BEGIN_EXAM_DTTM,PROC_NAME,NARRATIVE", "A1,001,2024-03-14 05:10"),
    ("ACCESSION_NUM,PAT_MRN_ID,END_EXAM_DTTM,DESCRIPTION,NOTE_TEXT", "A1,001,2024-03-14 05:10"),
    ("note_id,person_id,note_date,note_datetime,note_title,note_text", "A1,001,2024-03-14,2000-01-01 00:00:00"),
])  # fmt: skip
def test_columns_as_systems_name_them(header, row):
    path = written(
        "a.csv", f"{header}\n{row},XR CHEST 1 VIEW,{EFFUSION}\n{row.replace('A1', 'A2')},XR KNEE,Effusion.\n"
    )
    report = standardise_details(read_reports(path)).iloc[0]
    assert report[["report_id", "patient_id", "date", "text"]].tolist() == ["A1", "001", "2024-03-14", EFFUSION]
    assert hilum.label(path, extractor="lexicon").attrs["flagged"] == {"A2": "other_exam"}


def test_epics_narrative_is_read_beside_its_impression():
    assert (
        read("a.csv", "NARRATIVE,IMPRESSION\nMass.,Normal.\n")["text"].item()
        == "FINDINGS: Mass.\n\nIMPRESSION: Normal."
    )


def test_chexpert_plus_has_a_row_for_each_image():
    header = "path_to_image,frontal_lateral,ap_pa,deid_patient_id,report,section_impression\n"
    images = [("study1/view1.jpg", "Frontal,PA"), ("study1/view2.jpg", "Lateral,"), ("study2/view1.jpg", "Frontal,")]
    rows = [f"train/patient01/{name},{view},patient01,IMPRESSION: Mass.,Mass.\n" for name, view in images]
    assert read("a.csv", header + "".join(rows))[["report_id", "patient_id", "view", "text"]].to_numpy().tolist() == [
        ["patient01_study1", "patient01", "PA|Lateral", "IMPRESSION: Mass."],
        ["patient01_study2", "patient01", "Frontal", "IMPRESSION: Mass."],
    ]


def test_mimics_last_paragraph_counts_where_there_is_no_section():
    reports = read("a.csv", "Study,Impression,Findings,Last Paragraph\ns50000001,Mass.,,Called.\ns50000002,,,Edema.\n")
    assert reports[["report_id", "text"]].to_numpy().tolist() == [
        ["s50000001", "IMPRESSION: Mass."],
        ["s50000002", "FINDINGS: Edema."],
    ]


@pytest.mark.parametrize("line", ['{"text": "Secret.",}', '["Secret."]', '"Secret."'])
def test_a_broken_json_line_is_named(line):
    with pytest.raises(InputError, match=r"a.jsonl, line 3 is not") as error:
        read("a.jsonl", f'{{"text": "Clear."}}\n\n{line}\n')
    assert "Secret" not in str(error.value)


FLOATS = pd.DataFrame({"patient_id": [7, None], "weight": [7.0, 7.5], "text": CLEAR})


@pytest.mark.parametrize("make", [
    lambda: FLOATS,
    lambda: written("a.parquet", FLOATS.to_parquet()),
    lambda: written("a.jsonl", FLOATS.to_json(orient="records", lines=True)),
])  # fmt: skip
def test_ids_that_became_floats(make):
    reports = read_reports(make())
    assert reports["patient_id"].tolist() == ["7", ""]
    assert reports["weight"].iloc[1] == "7.5"


def workbook(cells, number_format="General"):
    book = Workbook()
    for place, value in ({"A1": "id", "B1": "text", "A2": 7, "B2": CLEAR} | cells).items():
        book.active[place] = value
    book.active["A2"].number_format = number_format
    book.save("a.xlsx")
    return Path("a.xlsx")


@pytest.mark.parametrize(("number_format", "shown"), [("000", "007"), ('"A"00\\-00', "A00-07"), ("#,##0.00", "7")])
def test_a_workbooks_id_is_as_it_is_shown(number_format, shown):
    assert read_reports(workbook({}, number_format))["report_id"].tolist() == [shown]


@pytest.mark.parametrize(
    ("place", "cause"), [("XFD1048576", "XFD1048576.*Delete it"), ("Z100000", "no id in row 100000")]
)
def test_a_stray_cell_is_named(place, cause):
    with pytest.raises(InputError, match=cause):
        read_reports(workbook({place: "x"}))


@pytest.mark.parametrize(("date", "day"), [
    ("03/14/70", "1970-03-14"), ("3/14/24 05:10", "2024-03-14"), ("14-Mar-70", "1970-03-14"),
    ("Mar 14, 70", "1970-03-14"), ("03/14/2170", "2170-03-14"),
])  # fmt: skip
def test_a_year_of_two_digits_is_never_in_the_future(date, day):
    assert standardise_details(read_reports(pd.DataFrame({"text": ["x"], "date": date})))["date"].item() == day


@pytest.mark.parametrize("content", [
    "007;No mass, no effusion.\nA2;Clear.\n",
    '"007","No mass, no effusion."\r\n\r\nA2,Clear.\r\n',
    "007\tNo mass, no effusion.\nA2\tClear.",
])  # fmt: skip
def test_ids_and_texts_with_no_header(content):
    reports = read("a.csv", content)
    assert reports[["report_id", "text"]].to_numpy().tolist() == [["007", "No mass, no effusion."], ["A2", "Clear."]]


def test_more_than_ids_and_texts_with_no_header_is_refused():
    with pytest.raises(InputError, match="no header, and row 2 is not an id and a text"):
        read("a.csv", "1;Clear.\n2;No mass; no effusion.\n")
    assert read("a.csv", "Cardiomegaly; no effusion.\nClear.\n")["text"].iloc[0] == "Cardiomegaly; no effusion."


@pytest.mark.parametrize("cell", ["".join(MESSAGES), bundle(*RESOURCES), '<Bundle xmlns="http://hl7.org/fhir"/> Mass.'])
def test_an_odd_cell_of_another_format_is_flagged_and_stops_nothing(cell):
    assert hilum.label([cell, CLEAR, EFFUSION]).attrs["flagged"] == {"1": "unrecognised"}


def test_epics_notes_are_the_versions_of_their_accession():
    rows = "ACCESSION_NUM,NOTE_ID,NOTE_STATUS,NOTE_TEXT,IMPRESSION\nA1,9,Draft,Mass.,Mass.\nA1,10,Final,Clear.,Normal."
    assert read("a.csv", rows)[["report_id", "text"]].to_numpy().tolist() == [
        ["A1", "FINDINGS: Clear.\n\nIMPRESSION: Normal."]
    ]


@pytest.mark.parametrize(("content", "report_ids"), [
    ("007;Right pneumothorax.\n008;No effusion.\n", ["007", "008"]),
    ("A07\tRight pneumothorax.\nA08\tNo effusion.\n", ["A07", "A08"]),
    ("1\tRight pneumothorax.\n2\tNo effusion.\n", ["a"]),
])  # fmt: skip
def test_a_text_file_whose_lines_start_with_ids_is_a_table(content, report_ids):
    assert read("a.txt", content)["report_id"].tolist() == report_ids


def test_omops_clinical_notes_are_no_radiographs():
    titles = ["Progress Note", "Discharge Summary", "ED Provider Note", "Radiology Note", ""]
    notes = pd.DataFrame({"note_title": titles, "note_text": "Lungs are clear. Edema."})
    assert hilum.label(notes).attrs["flagged"] == dict.fromkeys(["1", "2", "3"], "other_exam")


def test_a_structured_report_is_recognised_without_its_preamble_and_its_ending():
    reports = read_reports(written("a.txt", DOCUMENTS[0][132:]))
    assert reports[["report_id", "text"]].to_numpy().tolist() == [["A1", f"Findings: {CLEAR}"]]
