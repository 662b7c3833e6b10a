"""Of a report's versions one stands, whether they come together or are added one by one."""

from itertools import permutations

import pandas as pd
import pytest
from hospital_files import CLEAR, EFFUSION, obx, oru, read

import hilum
from hilum.api.labeling import run_labeling
from hilum.errors import InputError
from hilum.labeling.result import cell_table
from hilum.reports import read_reports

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
