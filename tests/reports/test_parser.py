"""The shipped parser: sentences, their roles and sections, and each report's status."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hilum
from hilum.reports import read_reports
from hilum.reports.parsing import parse_reports
from hilum.reports.parsing.examination import by_metadata, by_title
from hilum.reports.parsing.parser import MAX_SENTENCES
from hilum.words import MAX_WORDS, WORD


def parse(report, **options):
    (parsed,) = parse_reports(read_reports(report, **options))
    return parsed


def about_film(report, **options):
    return [(sentence.section, sentence.text) for sentence in parse(report, **options).film_sentences]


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
    ("There are no acute\nfindings.", [("findings", "There are no acute findings.")]),
    ("WET READ: Left effusion.", [("findings", "Left effusion.")]),
    ("HISTORY: Pneumonia.", []),
    ("ADDENDUM: Mass.\nAddendum ends\nNo mass.", [("addendum", "Mass."), ("findings", "No mass.")]),
    ("Previous report:\nImpression: Left effusion.\n\nOn today's film the heart is enlarged.",
     [("findings", "On today's film the heart is enlarged.")]),
])  # fmt: skip
def test_sections(text, expected):
    assert about_film(text) == expected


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
    assert [sentence.text for sentence in parse(text).sentences] == expected


def test_each_sentence_has_its_role():
    text = (
        "CHEST, PA AND LATERAL\nHistory: Fall.\nComparison: 3 May.\nWet read: Rib fracture.\nFinal report\n"
        "Findings: The ribs are intact. Follow-up in six weeks is advised.\nDr Ito was told by phone at 10:20.\n"
        "Electronically signed by A. Reader, MD"
    )
    roles = [sentence.role for sentence in parse(text).sentences]
    assert roles == [
        "technique", "history", "comparison", "superseded", "film", "recommendation", "communication", "boilerplate",
    ]  # fmt: skip


# The headings that MIMIC-CXR's own parser lists, with their misspellings. It takes "ndication" for an impression.
MIMIC_FILM_HEADINGS = """impression|findings|conclusion|chest, two views|addendum|comment|findings and impression
findings/impression|findings/ impression|impresson|imprression|imoression|impressoin|imprssion|impresion|imperssion
mpression|impession|finding|findins|findindgs|findgings|findngs|findnings|finidngs|reference findings|chest|portable
pa and lateral|lateral and pa|ap and lateral|lateral and ap|frontal and lateral|two views|frontal view|pa view|ap view
one view|lateral view|bone window|frontal upright|frontal semi-upright|ribs|pa and lat"""
MIMIC_OTHER_HEADINGS = {
    "indication|history|clinical history|reason for examination|reason for exam|clinical information|patient history"
    "|clinical indication|idication|ndication": "Known pneumothorax.",
    "comparison|comparisons|reference exam|comparison exam|comparison film|comparision|comparsion|comparrison"
    "|comparisions": "CT of ___, which showed a pneumothorax.",
    "examination|technique|exam|type of examination": "Chest radiograph, pneumothorax protocol.",
    "recommendation(s)|recommendations|recommendation": "Repeat film to look for a pneumothorax.",
    "notification": "Dr. ___ was paged, as the policy for pneumothorax asks.",
    "wet read|wetread|pfi": "Possible pneumothorax.",
    "date": "___",
}
MIMIC_PLACES = [
    " FINAL REPORT\n {}\n \n IMPRESSION:  Heart size is normal.",
    " FINAL REPORT\n INDICATION:  Cough.\n \n {}\n \n IMPRESSION:  Heart size is normal.",
    " FINAL REPORT\n FINDINGS:  Heart size is normal.\n \n COMPARISON:  None.\n \n {}",
]


def mimic_cells(sections, label):
    texts = [place.format(section) for section in sections for place in MIMIC_PLACES]
    return dict(zip(texts, hilum.label(texts)[label].astype(float).fillna(9), strict=True))


def test_mimics_headings_of_the_film_are_read_wherever_they_stand():
    headings = MIMIC_FILM_HEADINGS.replace("\n", "|").upper().split("|")
    cells = mimic_cells([f"{heading}:  Small left pneumothorax." for heading in headings], "pneumothorax")
    assert [text for text, cell in cells.items() if cell != 1] == []


def test_mimics_other_headings_are_set_aside_and_the_rest_is_read():
    sections = [f"{name.upper()}:  {text}" for names, text in MIMIC_OTHER_HEADINGS.items() for name in names.split("|")]
    assert [text for text, cell in mimic_cells(sections, "pneumothorax").items() if cell != 9] == []
    assert [text for text, cell in mimic_cells(sections, "cardiomegaly").items() if cell != 0] == []


@pytest.mark.parametrize(("text", "status"), [
    ("", "empty"),
    ("HISTORY: Cough.", "empty"),
    ("Dextroscoliosis. Osteopenia. Situs inversus.", "read"),
    ("Small left effusion. Reported by Dr de la Cruz.", "read"),
    ("The knee is seen. No fracture.", "other_exam"),
    ("Kein Pneumothorax.", "other_language"),
    ("Heart normal. Keine Infiltrate.", "other_language"),
    ("Pneumothorax ☐ Yes ☐ No\nHeart size is normal.", "unrecognised"),
    ("| Finding | Before | Now |\n| Left pleural effusion | Large | None |\nHeart size is normal.", "unrecognised"),
    ("OBX|1|CE|DX||J93^Pneumothorax|||||F", "unrecognised"),
    ('{"impression": "Normal heart.", "pneumothorax": true}', "unrecognised"),
    (r"{\rtf1 Normal heart. {\strike Left effusion.}}", "unrecognised"),
    ("Pas de pneumothorax.", "other_language"),
    ("Sin derrame pleural. No hay neumotórax.", "other_language"),
    ("双肺纹理增多，未见气胸。", "other_language"),
    ("CT CHEST\nThe lungs are clear.", "other_exam"),
    ("VENOUS PHASE CHEST\nThe lungs are clear.", "other_exam"),
    ("The liver enhances normally. No hydronephrosis. Small right effusion.", "other_exam"),
    ("COMPARISON: CT chest of 2 May.\nFINDINGS: The lungs are clear.", "read"),
    ("CHEST X-RAY\nThe examination was cancelled, and no images were taken.", "not_reported"),
])  # fmt: skip
def test_statuses(text, status):
    assert parse(text).status == status


@pytest.mark.parametrize(("title", "is_chest"), [
    ("XR CHEST 2 VIEWS", True), ("CXR", True), ("Abdomen series with PA chest", True),
    ("Portable chest after CT-guided biopsy", True), ("CTA CHEST", False), ("US chest", False),
    ("XR ABDOMEN 1 VIEW", False), ("XR RIBS LEFT", None), ("Two views", None),
])  # fmt: skip
def test_titles(title, is_chest):
    assert by_title(title) is is_chest


@pytest.mark.parametrize(("modality", "description", "is_chest"), [
    ("CT", "CHEST", False), ("CR", "CHEST", True), ("DX", "KNEE LEFT", False), ("CR", "", None),
    ("Ultrasound", "", False), ("", "XR Chest", True), ("CR\\SR", "Thorax", True),
])  # fmt: skip
def test_metadata(modality, description, is_chest):
    assert by_metadata(modality, description) is is_chest


def test_metadata_decides_before_the_text():
    table = pd.DataFrame({"text": "The lungs are clear.", "Modality": ["CT", "CR"], "Study Description": "CHEST"})
    assert hilum.label(table).attrs["flagged"] == {"1": "other_exam"}


def test_a_column_of_history_is_never_read():
    table = pd.DataFrame({"indication": ["Pain. The heart is enlarged."], "impression": ["Clear lungs."]})
    assert about_film(table) == [("impression", "Clear lungs.")]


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
    "<br>",
    "é",
    "?",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=200).map("".join))
def test_sentences_are_in_order_and_fit_the_extractor(text):
    sentences = parse([text], exams="any").sentences
    starts = [sentence.start for sentence in sentences]
    assert starts == sorted(starts)
    assert all(0 <= sentence.start < sentence.end <= len(text) for sentence in sentences)
    assert all(0 < len(WORD.findall(sentence.text)) <= MAX_WORDS for sentence in sentences)


@pytest.mark.slow
@pytest.mark.parametrize("unit", [
    ".", ". ", "1", "1 ", "1.", "a", "FINDINGS: ", "ADDENDUM\n", ":", "a:", "\n", "~", "<", "<p ", "&", "\\", "(", "-",
    " ", "ab-\n",
    ".!", "a\n", "History ", "{\\rtf1 ", "mass ", "\u200b", "<b>",
    "<s>", "<tr>", "☐", "☐ a", "| a ", "a\nPage 1\n", '{"a":', '"a. ',
    "OBX|1|TX|", "CT\n",
])  # fmt: skip
@pytest.mark.longest
def test_a_million_characters_of_one_thing_end_and_are_never_normal(unit):
    labels = hilum.label(unit * (1_000_000 // len(unit)), labels="chexpert", extractor="lexicon")
    assert pd.isna(labels["No Finding"].item())


def test_a_report_with_too_many_sentences_is_flagged():
    assert parse("The lungs are clear. " * (MAX_SENTENCES + 1)).status == "unrecognised"
