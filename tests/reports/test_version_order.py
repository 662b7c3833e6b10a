"""A report's versions give the same result in any order, in any number of adds, and however early some are let go."""

import pandas as pd
import pytest
from hospital_files import obx, oru, read
from hypothesis import given, settings
from hypothesis import strategies as st

from hilum.reports import read_reports
from hilum.reports.histories import HISTORY_COLUMN
from hilum.reports.readers import message_table
from hilum.workspace.changed_reports import new_or_changed
from hilum.workspace.later_versions import merge_versions

pytestmark = pytest.mark.usefixtures("empty_folder")

KINDS = [
    ("registered", ""),
    ("preliminary", "Draft {}."),
    ("preliminary", "ADDENDUM: Draft {}."),
    ("final", "Report {}."),
    ("final", "ADDENDUM: Signed {}."),
    ("U", ""),
    ("corrected", "Corrected {}."),
    ("corrected", "ADDENDUM: More {}."),
    ("addendum", "Piece {}."),
    ("cancelled", ""),
]
COMPARED = ["report_status", "issued", "text"]


def table(versions):
    return pd.DataFrame(versions, columns=COMPARED).assign(id="A1")


@st.composite
def adds(draw):
    """Versions that were issued on different days, shuffled and cut into adds."""
    kinds = draw(st.lists(st.sampled_from(KINDS), min_size=2, max_size=5))
    versions = [(status, f"2024-03-0{day}", text.format(day)) for day, (status, text) in enumerate(kinds, 1)]
    parts = [[]]
    for version in draw(st.permutations(versions)):
        if parts[-1] and draw(st.sampled_from([True, True, False])):
            parts.append([])
        parts[-1].append(version)
    return parts


def changed_by(stored, versions):
    """What a workspace would store anew."""
    incoming = merge_versions(stored, read_reports(table(versions), with_history=True), may_replace=False)
    return new_or_changed(stored, incoming.reports, may_replace=False, merged_ids=incoming.merged_ids)


@pytest.mark.slow
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(adds())
def test_the_order_of_adds_does_not_matter(parts):
    stored = pd.DataFrame(columns=["report_id", "text"], dtype=str)
    for part in parts:
        changed = changed_by(stored, part)
        stored = changed.drop(columns="sections") if len(changed) else stored
    versions = sorted((version for part in parts for version in part), key=lambda version: version[1])
    assert stored[COMPARED].to_numpy().tolist() == read_reports(table(versions))[COMPARED].to_numpy().tolist()
    assert changed_by(stored, parts[0]).empty


def test_a_history_keeps_nothing_of_a_report_that_was_misfiled():
    misfiled = oru("A1", obx("Secret."), sent="20240301") + oru("A1", obx("Secret."), status="X", sent="20240302")
    reports = read("a.hl7", misfiled + oru("A1", obx("Clear."), patient="P2", sent="20240303"), with_history=True)
    assert "Clear." in reports[HISTORY_COLUMN].item()
    assert "Secret" not in reports[HISTORY_COLUMN].item()
    assert "P1" not in reports[HISTORY_COLUMN].item()


def test_superseded_messages_are_let_go_while_the_file_is_read(monkeypatch):
    monkeypatch.setattr(message_table, "_ROWS_A_CHUNK", 10)
    messages = message_table.MessageTable("report_id")
    held = []
    for number in range(200):
        fields = {"report_id": f"A{number % 7}", "text": str(number), "report_status": "F", "issued": ""}
        messages.add(fields)
        held.append(sum(map(len, messages._chunks)))
    assert max(held) == 7
    assert messages.as_frame()["text"].tolist() == ["196", "197", "198", "199", "193", "194", "195"]


def test_letting_messages_go_changes_no_report(monkeypatch):
    kinds = [kind for kind in KINDS if kind[0] != "addendum"]
    feed = ""
    for number in range(60):
        status, text = kinds[number * 5 % len(kinds)]
        patient = "" if number == 30 else "P1"
        sent = f"202403{number * 11 % 28 + 1:02}"
        feed += oru(f"A{number % 13}", obx(text.format(number), status=""), status=status, sent=sent, patient=patient)
    monkeypatch.setattr(message_table, "_ROWS_A_CHUNK", 8)
    swept = read("a.hl7", feed)
    monkeypatch.setattr(message_table.MessageTable, "_sweep", lambda self: None)
    whole = read("a.hl7", feed)
    pd.testing.assert_frame_equal(swept, whole)
    assert swept.attrs["superseded"] == 47
