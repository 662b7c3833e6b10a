"""How a report is split into sections, and those into sentences."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hilum.extraction import split_sentences
from hilum.extraction.sentences import MAX_WORDS
from hilum.ontology import WORD
from hilum.reports import split_sections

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


@pytest.mark.slow
@given(report_like)
def test_sections_and_sentences_are_in_order_and_fit_the_model(text):
    spans = []
    for section in split_sections(text):
        spans.extend(split_sentences(text, section.start, section.end))
    edges = [0]
    for start, end in spans:
        edges += [start, end]
    edges.append(len(text))
    assert edges == sorted(edges)
    assert all(0 < len(WORD.findall(text[start:end])) <= MAX_WORDS for start, end in spans)
