"""HL7 v2 ORU messages."""

import base64
import gzip
import tracemalloc

import pytest
from hospital_files import CLEAR, EFFUSION, obx, oru, read, segment, written

import hilum
from hilum.errors import InputError
from hilum.reports import Columns, read_reports

pytestmark = pytest.mark.usefixtures("empty_folder")

FIRST = oru("A1", obx("Effusion, é."))
SECOND = oru("A2", obx("Clear."))
BOTH = FIRST + SECOND
ACK = "MSH|^~\\&|EHR|H|RIS|H|20240301||ACK|2|P|2.3\rMSA|AA|1\r"


def framed(*messages):
    return "".join(f"\x0b{message}\x1c\r" for message in messages)


def batch(messages, count):
    return f"FHS|^~\\&|RIS\rBHS|^~\\&|RIS\r{messages}BTS|{count}\rFTS|1\r"


@pytest.mark.parametrize(("name", "content"), [
    ("a.hl7", BOTH),
    ("a.hl7", BOTH.replace("\r", "\n")),
    ("a.hl7", f"\r{FIRST}\r\r{SECOND}".replace("\r", "\r\n")),
    ("a.hl7", framed(FIRST, ACK, SECOND)),
    ("a.hl7", framed(FIRST.rstrip(), SECOND.rstrip()).replace("\x1c\r", "\x1c")),
    ("a.hl7", batch(BOTH, 2)),
    ("a.hl7", framed(batch(BOTH, 2))),
    ("a.hl7", BOTH.translate(str.maketrans("|^~\\&", "#$*!@"))),
    ("a.hl7", BOTH.encode("cp1252")),
    ("a.txt", BOTH.encode("utf-16")),
    ("a.txt", BOTH.encode("utf-8-sig")),
    ("a.csv", BOTH),
    ("feed", BOTH),
    ("a.hl7.gz", gzip.compress(BOTH.encode())),
])  # fmt: skip
def test_a_file_as_interface_engines_save_it(name, content):
    assert read(name, content)[["report_id", "text"]].to_numpy().tolist() == [["A1", "Effusion, é."], ["A2", "Clear."]]


def encapsulated(subtype, text):
    return obx(f"^TEXT^{subtype}^Base64^{base64.b64encode(text.encode()).decode()}", value_type="ED")


@pytest.mark.parametrize(("observations", "text"), [
    ([obx("There is no"), obx("effusion."), obx(""), obx("Clear.")], "There is no\neffusion.\n\nClear."),
    ([obx("No mass.~Clear.")], "No mass.\nClear."),
    ([obx(r"No mass.\.br\\H\Clear\N\.\.sp2\End.", value_type="FT")], "No mass.\nClear.\n\nEnd."),
    ([obx(r"PA \T\ lateral \F\ \S\ \R\3 \E\ \XE9\\X0D0A\.")], "PA & lateral | ^ ~3 \\ é\r\n."),
    ([obx(r"PA & lateral, 3 cm^2, mass\nodule or\and")], r"PA & lateral, 3 cm^2, mass\nodule or\and"),
    ([obx("No\nmass."), obx('""')], "No\nmass."),
    (["OBX|1|TX|&GDT||No ma", "ADD|ss.||||||F"], "No mass."),
    ([obx("Clear."), obx("Normal.", "&IMP")], "Clear.\n\nIMPRESSION: Normal."),
    ([obx("Clear."), obx("IMPRESSION: Normal.", "71045&IMP")], "Clear.\n\nIMPRESSION: Normal."),
    ([obx("A mass.", "&ADT"), obx("Clear.")], "Clear.\n\nADDENDUM: A mass."),
    ([obx("Pneumonia?", "1^Reason for exam", "ST"), obx("Clear.")], "INDICATION: Pneumonia?\n\nFINDINGS: Clear."),
    ([obx("Clear.", "18748-4^Diagnostic Imaging Report")], "Clear."),
    ([obx("1.2.3", "113014^DICOM Study^DCM", "ST"), obx("J18^Pneumonia", "1", "CE"), obx("Clear.")], "Clear."),
    (["NTE|1||Pneumonia?", obx("Clear."), "NTE|1||No mass."], "Clear.\nNo mass."),
    ([obx("A mass.", status="D"), obx("Clear.")], "Clear."),
    ([encapsulated("HTML", "<p>Clear.</p>")], "<p>Clear.</p>"),
    ([obx("Clear."), encapsulated("RTF", r"{\rtf1 Clear.}")], "Clear."),
    ([obx("Normal.", "&IMP"), encapsulated("plain", "A mass. Normal.")], "A mass. Normal."),
    ([obx("Signed by Roe.", "SIG"), encapsulated("plain", "A mass.")], "A mass.\nSigned by Roe."),
    ([encapsulated("PDF", "%PDF")], ""),
    (["OBX|10|TX|||mass.||||||F", "NTE|1||End.", "OBX|9|TX|||There is no||||||F"], "There is no\nmass.\nEnd."),
    ([obx("Mass", "18785-6^^LN"), obx("Clear.", "19005-8^^LN")], "INDICATION: Mass\n\nIMPRESSION: Clear."),
])  # fmt: skip
def test_the_text(observations, text):
    assert read("a.hl7", oru("A1", *observations))["text"].item() == text


def test_the_details():
    message = oru(
        "A1^RIS", obx(CLEAR), "ZDS|1.2.3^RIS", patient="9^^^^SS~007^^^H^MR", f22="202403011130+0100", f24="RX"
    )
    assert read("a.hl7", message).drop(columns=["text", "sections"]).iloc[0].to_dict() == {
        "report_id": "A1",
        "id_namespace": "RIS",
        "patient_id": "007",
        "date": "2024-03-01T10:00:00",
        "age": "63",
        "sex": "F",
        "modality": "XR",
        "procedure_name": "XR CHEST 1 VIEW",
        "study_uid": "1.2.3",
        "report_status": "final",
        "issued": "2024-03-01T11:30:00+01:00",
    }


def test_an_option_names_a_field():
    reports = read("a.hl7", oru("", obx(CLEAR), f20="B7"), columns=Columns(id="OBR-20", patient="PID-5.2"))
    assert reports.loc[0, ["report_id", "patient_id"]].tolist() == ["B7", "NAME"]


def test_a_message_with_several_orders():
    again, other = segment("OBR", f3="A1", f25="F"), segment("OBR", f3="A2", f25="F")
    message = oru("A1", obx("Clear."), again, obx("Normal.", "&IMP"), "PID|2||P2", other, obx("Mass."))
    assert read("a.hl7", message)[["report_id", "patient_id", "text"]].to_numpy().tolist() == [
        ["A1", "P1", "Clear.\n\nIMPRESSION: Normal."],
        ["A2", "P2", "Mass."],
    ]


@pytest.mark.parametrize(("order_status", "observation", "status"), [
    ("Final", obx(CLEAR, status="Final"), "final"),
    ("R", obx(CLEAR, status="R"), "preliminary"),
    ("", obx(CLEAR, status="P"), "preliminary"),
    ("F", obx(CLEAR, status="C"), "corrected"),
    ("C", obx(CLEAR, status="W"), "withdrawn"),
    ("X", obx(CLEAR), "withdrawn"),
    ("F", obx("", status="U"), "confirmed"),
    ("F", obx(CLEAR, "&ADT"), "addendum"),
    ("A", obx(f"{CLEAR} Addendum: a mass."), "addendum"),
    ("A", obx(CLEAR), "preliminary"),
    ("A", obx(CLEAR, status="A"), "addendum"),
    ("C", "OBX|2|TX|&IMP||A mass.||||||C", "addendum"),
    ("I", obx("", status=""), "pending"),
    ("M", obx(CLEAR, status="C"), "preliminary"),
    ("", obx(CLEAR, status="S"), "preliminary"),
    ("", obx(CLEAR, status="Q"), "Q"),
])  # fmt: skip
def test_the_status(order_status, observation, status):
    assert read("a.hl7", oru("A1", observation, status=order_status))["report_status"].item() == status


@pytest.mark.parametrize(("control", "order_status", "status"), [
    ("RE", "CM", "final"), ("RE", "CA", "withdrawn"), ("SC", "DC", "withdrawn"), ("OC", "", "withdrawn"),
])  # fmt: skip
def test_a_final_result_on_a_cancelled_order_is_withdrawn(control, order_status, status):
    order = f"ORC|{control}||||{order_status}\rOBR|"
    result = oru("A1", obx(CLEAR))
    later = oru("A1", status="", sent="20240302").replace("ORU^R01", "ORM^O01").replace("OBR|", order)
    for feed in (result.replace("OBR|", order), result + later):
        assert read("a.hl7", feed)["report_status"].item() == status


def test_only_the_report_gives_cells():
    feed = oru("A1", obx(EFFUSION)) + oru("A2", obx(EFFUSION), f4="1^CHEST", f24="CT")
    feed += oru("A3", obx("Edema."), f4="1^PANEL", f24="LAB")
    labels = hilum.label(written("a.hl7", feed), labels="chexpert", extractor="lexicon")
    assert labels.loc[0, "Pleural Effusion"] == 1
    assert labels["Pneumonia"].isna().all()
    assert labels.attrs["flagged"] == {"A2": "other_exam", "A3": "other_exam"}


@pytest.mark.parametrize(("content", "message"), [
    (FIRST + oru("", obx("Secret.")), "message 2 has no accession number"),
    (FIRST + SECOND.replace("OBR|", "ZZZ|"), "message 2 has no OBR"),
    (FIRST + SECOND.replace("ORU^R01", ""), "message 2 has no message type"),
    (FIRST + oru("A2", "Secret words."), "message 2 has a line after its OBR"),
    (FIRST + oru("A2", obx("No mass."), "Secret words."), "message 2 has a line after its OBX"),
    (FIRST + oru("A2", obx("No mass."), f">{obx('Secret words.')}"), "message 2 has a line after its OBX"),
    (FIRST + oru("A2", obx("No mass|Secret large effusion.")), "message 2 has a field separator"),
    (FIRST + oru("A2", obx("^TEXT^plain^Base64^Secret.", value_type="ED")), "message 2 has an attachment"),
    (FIRST + oru("A2", obx("Secret."), "DSC|1"), "message 2 goes on in another"),
    (FIRST + SECOND.replace("^~\\&", ""), "message 1 is followed by one whose MSH"),
    (framed(FIRST, SECOND)[:-9], "message 2 is cut short"),
    (f"\x0b{FIRST}{framed(SECOND)}", "message 1 is cut short"),
    (FIRST + oru("A2", obx("Clear."), obx("Secret words."))[:-12], "message 2 is cut short"),
    (FIRST + oru("A2", obx("Secret words."))[:-12], "message 2 is cut short"),
    (oru("A2", obx("Secret\nwords here."))[:-12], "message 1 is cut short"),
    (FIRST[:-12] + SECOND, "message 1 is cut short"),
    (batch(BOTH, 3), "batch of 2 messages whose BTS segment counts 3"),
    ("Secret words.", "message 1 does not start with an MSH"),
    (ACK, "holds no reports .only HL7 messages other than ORU: 1"),
])  # fmt: skip
def test_a_broken_message_is_named_and_not_quoted(content, message):
    with pytest.raises(InputError, match=f"a.hl7.*{message}") as error:
        read("a.hl7", content)
    assert "secret" not in str(error.value).lower()


def test_a_large_file_is_streamed():
    document = obx(f"^AP^PDF^Base64^{'A' * 100_000}", value_type="ED")
    path = written("a.hl7", "".join(oru(f"A{number}", obx(CLEAR), document) for number in range(400)))
    tracemalloc.start()
    reports = read_reports(path)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert reports["text"].tolist() == [CLEAR] * 400
    assert peak_bytes < path.stat().st_size / 2
