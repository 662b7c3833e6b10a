"""Of a report's versions one stands, whether they come together or are added one by one."""

from itertools import permutations

import pandas as pd
import pytest
from hospital_files import CLEAR, EFFUSION, diagnostic_report, ndjson, obx, oru, read, written

import hilum
from hilum.api.labeling import run_labeling
from hilum.errors import InputError
from hilum.labeling.result import cell_table
from hilum.reports import read_reports
from hilum.reports.stages import Stage, stage_of

pytestmark = pytest.mark.usefixtures("empty_folder")

EARLY, LATE = "2024-03-01 10:00", "2024-03-01 11:00"


def table(*versions, **columns):
    """Each version is a status, a text and perhaps a time."""
    rows = [(*version, "")[:3] for version in versions]
    return pd.DataFrame(rows, columns=["Report Status", "text", "issued"]).assign(id="A1", **columns)


@pytest.mark.parametrize(("versions", "status", "text"), [
    ([("Preliminary", "a"), ("Final", "b")], "Final", "b"),
    ([("P", "a", LATE), ("F", "b", LATE), ("C", "c", EARLY)], "C", "c"),
    ([("final", "a", EARLY), ("final", "b", LATE)], "final", "b"),
    ([("final", "a", "2024-03-01T12:00+03:00"), ("final", "b", "2024-03-01T10:00Z")], "final", "b"),
    ([("final", "a"), ("final", "a")], "final", "a"),
    ([("final", "a", EARLY), ("final", "", LATE)], "final", "a"),
    ([("preliminary", "a"), ("final", "")], "final", ""),
    ([("preliminary", "a"), ("U", "")], "U", "a"),
    ([("registered", ""), ("partial", "a")], "partial", "a"),
    ([("In process", ""), ("final", "a", EARLY), ("Pending", "", LATE)], "final", "a"),
    ([("corrected", "a"), ("entered-in-error", "")], "entered-in-error", ""),
    ([("cancelled", "", EARLY), ("final", "b", LATE)], "final", "b"),
    ([("final", "Clear."), ("Addendum", "A mass.")], "Addendum", "Clear.\n\nADDENDUM: A mass."),
    ([("final", "Clear."), ("Addended", "Clear. Addendum: mass.")], "Addended", "Clear. Addendum: mass."),
])  # fmt: skip
def test_the_version_that_stands_in_any_order(versions, status, text):
    for ordered in permutations(versions):
        reports = read_reports(table(*ordered))
        assert reports[["report_status", "text"]].to_numpy().tolist() == [[status, text]]
        assert reports.attrs["superseded"] == len(versions) - 1


def test_a_report_keeps_its_place_and_the_details_that_its_last_version_lacks():
    feed = oru("A1", obx("a"), status="P") + oru("A2", obx("b")) + oru("A1", obx("c"), patient="") + oru("A2", obx("d"))
    assert read("a.hl7", feed)[["report_id", "patient_id", "text"]].to_numpy().tolist() == [
        ["A1", "P1", "c"],
        ["A2", "P1", "d"],
    ]


@pytest.mark.parametrize(("reports", "message"), [
    (table(("final", "a"), ("final", "b")), "rows 1 and 2.*issued column.*--join-rows"),
    (table(("final", "a"), ("Sent", "b")), "rows 1 and 2.*report_status"),
    (table(("preliminary", "a"), ("final", "b"), mrn=["1", "2"]), "different patients"),
])  # fmt: skip
def test_rows_that_are_not_known_to_be_versions_are_refused(reports, message):
    with pytest.raises(InputError, match=message):
        read_reports(reports)


@pytest.mark.parametrize(("column", "statuses", "flagged"), [
    ("Report Status", ["Final", "Cancelled"], ["2"]),
    ("result_status", ["X", "registered"], ["1", "2"]),
    ("status", ["final", "entered-in-error"], ["2"]),
    ("status", ["A", "D"], []),
    ("status", ["Arrived", "Discharged"], []),
])  # fmt: skip
def test_a_withdrawn_report_has_no_cells_whatever_its_text(column, statuses, flagged):
    labels = hilum.label(pd.DataFrame({"text": EFFUSION, column: statuses}), extractor="lexicon")
    assert labels.attrs["flagged"] == dict.fromkeys(flagged, "not_reported")
    assert labels["pleural_effusion"].isna().sum() == len(flagged)


def test_a_data_frame_of_versions_gives_a_row_a_report():
    labels = hilum.label(table(("prelim", EFFUSION), ("final", CLEAR)), extractor="lexicon")
    assert labels["pleural_effusion"].tolist() == [0]


@pytest.mark.parametrize(("content", "text"), [
    ("ORDER_PROC_ID,LINE,NARRATIVE\n1,2,b\n1,10,c\n1,1,a\n", "a\nb\nc"),
    ("id,status,line,text\n1,Final,2,d\n1,Prelim,1,a\n1,Final,1,c\n1,Prelim,2,b\n", "c\nd"),
    ("id,status,text\n1,Prelim,a\n1,,b\n1,Final,c\n1,,d\n", "c\nd"),
    (f"id,status,issued,line,text\n1,Final,{LATE},1,c\n1,Final,{EARLY},1,a\n1,Final,{EARLY},2,b\n", "c"),
    (f"id,status,issued,line,text\n1,Final,{EARLY},1,a\n1,Final,{LATE},2,b\n", "a\nb"),
])  # fmt: skip
def test_lines_are_joined_by_number_and_within_their_version(content, text):
    assert read("a.csv", content, join_rows=True)["text"].tolist() == [text]


@pytest.mark.parametrize(("content", "message"), [
    ("id,line,text\n1,1,a\n1,1,b\n", "row 3: report '1' has this line number twice"),
    ("id,line,text\n1,1,a\n1,,b\n", "no number under line in row 3"),
])  # fmt: skip
def test_lines_that_have_no_order_are_refused(content, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", content, join_rows=True)


@pytest.fixture
def workspace():
    return hilum.Workspace.init("site", extractor="lexicon")


def stored(workspace):
    return workspace.reports()[["report_status", "text"]].to_numpy().tolist()


def test_a_later_add_replaces_an_earlier_version_and_never_the_reverse(workspace):
    preliminary, final = table(("preliminary", EFFUSION)), table(("final", CLEAR))
    workspace.add(preliminary)
    added = workspace.add(final)
    assert (added.updated, added.superseded, added.total) == (1, 1, 1)
    assert workspace.labels()["pleural_effusion"].tolist() == [0]

    assert workspace.add(final).superseded == 0
    again = workspace.add(preliminary, replace=True)
    assert (again.unchanged, again.superseded) == (1, 1)
    assert stored(workspace) == [["final", CLEAR]]
    with pytest.raises(InputError, match="--replace"):
        workspace.add(table(("final", EFFUSION)))


def test_a_later_add_withdraws_a_report_until_it_is_replaced(workspace):
    final = table(("final", EFFUSION))
    workspace.add(final)
    assert workspace.add(table(("cancelled", EFFUSION))).flagged == {"A1": "not_reported"}
    assert workspace.labels()["pleural_effusion"].isna().all()
    assert workspace.add(final).updated == 0
    assert workspace.add(final, replace=True).flagged == {}


def test_another_patients_report_is_no_later_version(workspace):
    workspace.add(table(("preliminary", EFFUSION), mrn="1"))
    with pytest.raises(InputError, match="--replace"):
        workspace.add(table(("final", CLEAR), mrn="2"))


@pytest.mark.parametrize("order", [1, -1])
def test_an_addendum_that_is_added_alone_joins_its_report_once(workspace, order):
    versions = [("final", CLEAR), ("addendum", f"ADDENDUM: {EFFUSION}")][::order]
    for version in versions:
        workspace.add(table(version))
    assert [workspace.add(table(version)).updated for version in versions] == [0, 0]
    assert stored(workspace) == [["addendum", f"{CLEAR}\n\nADDENDUM: {EFFUSION}"]]
    assert workspace.labels()["pleural_effusion"].tolist() == [1]


def test_reviewed_cells_do_not_bring_a_withdrawn_report_back():
    reports = table(("final", EFFUSION), ("cancelled", EFFUSION))
    labeling = run_labeling(reports, extractor="lexicon").labeling
    reviewed = labeling.with_reviewed(cell_table([("A1", "pleural_effusion", 1)]))
    assert reviewed.labels["pleural_effusion"].isna().all()


def test_each_stage_is_known_by_the_name_that_the_readers_give_it():
    assert [stage_of(str(stage)) for stage in Stage] == list(Stage)


@pytest.mark.parametrize("header", [
    "Accession: 123\n\n",
    "XR CHEST 2 VIEWS\r\n-----\r\n",
    "Patient: Roe, J   MRN: 5\nEXAM: Chest\nClinical history: Cough.\n",
])  # fmt: skip
@pytest.mark.parametrize("status", ["final", "corrected"])
def test_an_addendum_below_a_header_adds_to_its_report(header, status):
    addendum = (status, f"{header}ADDENDUM: No pneumothorax.", LATE)
    both = hilum.label(table(("final", EFFUSION, EARLY), addendum), labels="chexpert")
    assert both[["Pleural Effusion", "Pneumothorax"]].to_numpy().tolist() == [[1, 0]]
    assert hilum.label(table(addendum)).attrs["flagged"] == {"A1": "not_reported"}


@pytest.mark.parametrize("text", ["Lungs: clear\nADDENDUM: None.", "Exam: Chest. Findings: Clear.\nADDENDUM: None."])
def test_a_correction_with_a_reading_above_its_addendum_replaces_its_report(text):
    assert read_reports(table(("final", EFFUSION), ("corrected", text)))["text"].item() == text


def cancellation(order, patient="P1"):
    return f"MSH|^~\\&|E|H|R|H|20240302||ORM^O01|9|P|2.3\rPID|1||{patient}\rORC|CA|{order}\r"


ORDERED = oru("A1", obx(EFFUSION), f2="O1")
ACCESSION = {"type": {"coding": [{"code": "ACSN"}]}, "value": "A1"}


@pytest.mark.parametrize(("report", "withdrawal", "statuses"), [
    (ORDERED, cancellation("|A1"), {"A1": "withdrawn"}),
    (ORDERED, cancellation("O1"), {"A1": "withdrawn"}),
    (ORDERED + ORDERED.replace("A1", "A2"), cancellation("O1"), {"A1": "withdrawn", "A2": "withdrawn"}),
    (ORDERED, cancellation("O1", patient="P2"), {"A1": "final", "O1": "withdrawn"}),
    (
        ndjson(diagnostic_report("r7", EFFUSION, identifier=[ACCESSION])),
        ndjson(diagnostic_report("r7", status="entered-in-error")),
        {"A1": "entered-in-error"},
    ),
])  # fmt: skip
def test_a_withdrawal_finds_its_report_by_any_of_its_ids(workspace, report, withdrawal, statuses):
    files = [written("1.txt", report), written("2.txt", withdrawal)]
    for path in files:
        workspace.add(path)
    for reports in (read("both.txt", report + withdrawal), read_reports(files), workspace.reports()):
        assert dict(zip(reports["report_id"], reports["report_status"], strict=True)) == statuses
