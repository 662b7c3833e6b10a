"""No report, and no part of one, vanishes because something else has its id."""

import pandas as pd
import pytest
from hospital_files import (
    CLEAR,
    EFFUSION,
    attachment,
    coded,
    diagnostic_report,
    ndjson,
    obx,
    oru,
    read,
    section,
    structured_report,
    written,
)

import hilum
from hilum.errors import InputError
from hilum.reports import Columns, read_reports

pytestmark = pytest.mark.usefixtures("empty_folder")

MASS = "ADDENDUM: A right hilar mass."
NODULE = "ADDENDUM: A nodule."
LATER = "20240301150000"


def table(*rows):
    """Each row is a status, a text and perhaps a time."""
    return pd.DataFrame([(*row, "")[:3] for row in rows], columns=["report_status", "text", "issued"]).assign(id="A1")


def resource(resource_id, text, system="north", **elements):
    accession = {"type": {"coding": [{"code": "ACSN"}]}, "system": system, "value": "A1"}
    return diagnostic_report(resource_id, text, identifier=[accession], **elements)


@pytest.fixture
def workspace():
    return hilum.Workspace.init("site", extractor="lexicon")


@pytest.mark.parametrize(("later", "text"), [
    ([MASS], f"{EFFUSION}\n\n{MASS}"),
    (["** Final addendum ** A mass."], f"{EFFUSION}\n\n** Final addendum ** A mass."),
    (["<p>Addendum: a mass.</p>"], f"{EFFUSION}\n\n<p>Addendum: a mass.</p>"),
    ([r"{\rtf1 Addendum: a mass.}"], f"{EFFUSION}\n\nAddendum: a mass."),
    ([f"{MASS}\n{EFFUSION}"], f"{EFFUSION}\n\n{MASS}"),
    ([f"{MASS}\nOriginal report: {EFFUSION}"], f"{MASS}\nOriginal report: {EFFUSION}"),
    ([MASS, f"ADDENDUM: {EFFUSION}"], f"{EFFUSION}\n\n{MASS}\n\nADDENDUM: {EFFUSION}"),
    (["Addendum: pleural effusion."], f"{EFFUSION}\n\nAddendum: pleural effusion."),
    ([MASS, MASS], f"{EFFUSION}\n\n{MASS}"),
    ([MASS, f"{NODULE}\n{EFFUSION}"], f"{EFFUSION}\n\n{MASS}\n\n{NODULE}"),
    ([f"{MASS}\n{EFFUSION}", f"{NODULE}\n{EFFUSION}"], f"{EFFUSION}\n\n{MASS}\n\n{NODULE}"),
])  # fmt: skip
@pytest.mark.parametrize("status", ["Final", "Amended"])
def test_a_heading_makes_an_addendum(status, later, text):
    assert read_reports(table(("Final", EFFUSION), *((status, own) for own in later)))["text"].item().strip() == text


@pytest.mark.parametrize(("first", "second"), [
    (oru("A1", obx(EFFUSION)), oru("A1", obx(MASS), status="C", sent=LATER)),
    (oru("A1", obx(EFFUSION)), oru("A1", obx(MASS))),
    (oru("A1", obx(EFFUSION), status="P"), oru("A1", obx(MASS), status="P", sent=LATER)),
    (ndjson(resource("1", EFFUSION)), ndjson(resource("1", None, status="amended", conclusion=MASS))),
    (structured_report("A1", section("Findings", EFFUSION)),
     structured_report("A1", section("Findings", "A right hilar mass."), ConceptNameCodeSequence=coded("Addendum"))),
], ids=["corrected", "final", "preliminary", "fhir", "dicom"])  # fmt: skip
def test_an_addendum_joins_its_report_in_every_format_and_between_adds(workspace, first, second):
    paths = [written("first", first), written("second", second)]
    text = read_reports(paths)["text"].item()
    assert (text.count(EFFUSION), text.count("hilar mass")) == (1, 1)
    for path in [*paths, paths[1]]:
        workspace.add(path)
    assert workspace.reports()["text"].item() == text


@pytest.mark.parametrize(("content", "message"), [
    ("id,status,line,issued,text\n1,Final,1,2024-03-01 10:00,a\n1,Final,2,2024-03-01 10:01,b\n", "--join-rows"),
    ("id,status,issued,text\n1,Final,2024-03-01 10:00,a\n1,Final,,b\n", "rows 2 and 3"),
    ("id,status,issued,text\n1,Final,1/2/2024 9:00,a\n1,Final,2/1/2024 9:00,b\n", "rows 2 and 3"),
    ("id,issued,text\n1,2024-03-01,a\n1,2024-03-02,b\n", "give each its status"),
    ("id,status,text\n1,Draft,a\n1,Draft,b\n1,Addendum,c\n", "rows 2 and 3"),
    ("id,mrn,status,text\n1,7,Final,a\n1,8,Corrected,b\n", "different patients"),
    ("id,mrn,status,text\n1,7,Final,a\n1,8,Cancelled,\n", "different patients"),
    (oru("A1^N", obx("a"), patient="") + oru("A1^S", obx("b"), patient=""), "different hospitals"),
    (oru("A1", obx("a")) + oru("A1", obx("b"), status="C", f4="1^CT HEAD"), "different examinations"),
])  # fmt: skip
def test_what_cannot_be_known_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        read("a.csv", content)


@pytest.mark.parametrize(("content", "text"), [
    ("id,status,text\n1,Draft,a\n1,Unsigned,b\n1,Final,c\n", "c"),
    ("id,status,text\n1,Final,a\n1,Final (A),b\n", "a\n\nADDENDUM: b"),
    ("id,status,issued,text\n1,Final,3/14/2024 2:00 PM,a\n1,Final,3/14/24 9:30 AM,b\n", "a"),
    ("id,date,status,issued,text\n1,31/1/2024,Final,2/2/2024,a\n1,31/1/2024,Final,1/3/2024,b\n", "b"),
    ("id,mrn,status,text\n1,7,Final,a\n1,8,Corrected,a\n", "a"),
    (oru("A1", obx("a")) + oru("A1", status="X") + oru("A1", obx("b"), patient="P2", sent=LATER), "b"),
    (oru("A1^RIS", obx("a")) + oru("A1^DICTATION", obx("b")), "b"),
    (ndjson(resource("1", "a"), resource("2", "b"), resource("2", "b", status="entered-in-error")), "a"),
])  # fmt: skip
def test_the_text_that_stands(content, text):
    assert read("a.csv", content)["text"].item() == text


@pytest.mark.parametrize("content", [
    oru("A1^north", obx("a")) + oru("A1^south", obx("b"), status="C", patient="P2"),
    ndjson(resource("1", "a"), resource("2", "b", "south", subject={"reference": "Patient/P2"})),
])  # fmt: skip
def test_two_hospitals_ids_can_be_kept_apart(content):
    with pytest.raises(InputError, match="--id-column id_with_namespace"):
        read("feed", content)
    reports = read("feed", content, columns=Columns(id="id_with_namespace"))
    assert reports["report_id"].tolist() == ["A1@north", "A1@south"]


def test_another_examination_does_not_supersede_the_radiograph(workspace, caplog):
    chest, head = oru("A1", obx(EFFUSION)), oru("A1", obx("No bleed."), f4="1^CT HEAD", sent=LATER)
    assert read("both.hl7", chest + head)["text"].item() == EFFUSION
    assert "no chest radiograph" in caplog.text
    workspace.add(written("chest.hl7", chest))
    with pytest.raises(InputError, match="--replace"):
        workspace.add(written("head.hl7", head))


def test_addenda_that_are_added_out_of_order(workspace):
    final, first, second = ("F", EFFUSION, "2024-03-01"), ("C", MASS, "2024-03-02"), ("C", NODULE, "2024-03-03")
    workspace.add(table(second))
    workspace.add(table(final))
    workspace.reread(extractor="lexicon")
    workspace.add(pd.DataFrame({"id": ["A1"], "text": workspace.reports()["text"], "ward": "7"}))
    assert workspace.add(table(first)).flagged == {}
    assert workspace.reports()["text"].item() == f"{EFFUSION}\n\n{MASS}\n\n{NODULE}"
    assert set(workspace.reports()) == {"report_id", "text", "report_status", "issued", "ward"}


def test_a_withdrawn_duplicate_leaves_the_stored_report(workspace):
    workspace.add(written("a.json", ndjson(resource("1", EFFUSION))))
    workspace.add(written("b.json", ndjson(resource("2", CLEAR, status="entered-in-error"))))
    assert workspace.reports()[["report_status", "text"]].to_numpy().tolist() == [["final", EFFUSION]]


@pytest.mark.parametrize("times", [("2024-03-01", ""), ("", "2024-03-01")])
def test_a_conflicting_final_needs_both_times(workspace, times):
    workspace.add(table(("final", EFFUSION, times[0])))
    with pytest.raises(InputError, match="--replace"):
        workspace.add(table(("final", CLEAR, times[1])))


@pytest.mark.parametrize("statuses", [
    {"report_status": "Canceled - duplicate"},
    {"report_status": "Discontinued"},
    {"RESULT_STATUS": "", "ORDER_STATUS": "Canceled"},
    {"RESULT_STATUS": "Final", "ORDER_STATUS": "Canceled"},
    {"RADIOLOGY_STATUS_C_NAME": "Final", "ORDER_STATUS_C_NAME": "Canceled"},
    {"report_status": "Final", "status": "Cancelled"},
    {"status": "Inpatient", "ORDER_STATUS": "Order cancelled"},
])  # fmt: skip
def test_a_cancelled_report_is_flagged(statuses):
    labels = hilum.label(pd.DataFrame({"text": [EFFUSION], **statuses}), extractor="lexicon")
    assert labels.attrs["flagged"] == {"1": "not_reported"}


@pytest.mark.parametrize(("html", "text"), [
    (f"<p>{MASS}</p>", f"{EFFUSION}\n\n<p>{MASS}</p>"),
    (f"<p>{EFFUSION}</p><p>{MASS}</p>", f"<p>{EFFUSION}</p><p>{MASS}</p>"),
    (f"<b>Findings:</b> {EFFUSION}", EFFUSION),
])  # fmt: skip
def test_a_second_form_is_read_if_it_says_more(html, text):
    forms = [attachment(EFFUSION), attachment(html, "text/html")]
    assert read("a.json", ndjson(diagnostic_report(presentedForm=forms)))["text"].item() == text


def test_an_unread_attachment_is_counted(caplog):
    read("a.json", ndjson(diagnostic_report(presentedForm=[{"url": "Binary/1"}], conclusion=CLEAR)))
    assert "attached to a report that has other text: 1" in caplog.text
