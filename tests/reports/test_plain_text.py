"""Markup is decoded once, and every place in the plain text leads back to the text as given."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hilum
from hilum.reports.parsing.plain_text import plain_text

LINE_BREAKS = [
    "\n", "\r", "\r\n", "\r\r\n", " \n  ", "_x000D_\n", "_x000D__x000A_", "\\n", "\\r\\n", "\\.br\\", "\\X0D\\\\X0A\\",
    "~", "<br>", "<BR />\n", "&lt;br&gt;", "</p><p>", "&#13;&#10;", "\u2028",
]  # fmt: skip
SPACES = [" ", "   ", "\t", "&nbsp;", "&nbsp; ", "\u00a0", "</b> <i>", " \u200b"]


@pytest.mark.parametrize("line_break", LINE_BREAKS)
def test_each_line_break_is_one_character_and_two_are_a_paragraph(line_break):
    assert plain_text(f"no{line_break}mass").text == "no\nmass"
    assert plain_text(f"no{line_break}{line_break}mass").text in ("no\vmass", "no\nmass")


@pytest.mark.parametrize(("given_text", "plain"), [
    ("A ~3 cm mass, 2~3 mm nodules", "A ~3 cm mass, 2~3 mm nodules"),
    ("Nodule <5 mm and >2 mm", "Nodule <5 mm and >2 mm"),
    ("Tubes &amp; lines \\T\\ wires", "Tubes & lines & wires"),
    ("e\ufb00usion, ef\u00adfusion, **effusion**", "effusion, effusion, effusion"),
    ("Effusion . . . . no\nMass ...... yes", "Effusion: no\nMass: yes"),
    ("No mass\n______________\nFINAL", "No mass\vFINAL"),
    ("___ year old", "___ year old"),
    ("<style>p {color: red}</style><p>Mass</p>", " Mass\n"),
    (r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0 No {\b mass}\par Caf\'e9}", "No mass\nCafé"),
])  # fmt: skip
def test_decoding(given_text, plain):
    assert plain_text(given_text).text == plain


@pytest.mark.parametrize(("text", "label"), [
    ("Moderate cardio-\nmegaly.", "Cardiomegaly"),
    ("SMALL PLEURAL EFFU-\r\n  SION.", "Pleural Effusion"),
    ("Small left-\nsided pneumothorax.", "Pneumothorax"),
])  # fmt: skip
def test_a_word_that_is_split_over_two_lines_is_joined(text, label):
    assert hilum.label(text, labels="chexpert")[label].item() == 1


@given(st.lists(st.tuples(st.sampled_from(["no", "Mass", "left"]), st.sampled_from(LINE_BREAKS + SPACES)), min_size=1))
def test_every_word_leads_back_to_its_place(pairs):
    given_text = "".join(word + gap for word, gap in pairs)
    plain = plain_text(given_text)
    assert plain.text.split() == [word for word, _ in pairs]
    plain_start = 0
    given_start = 0
    for word, gap in pairs:
        assert plain.place_of(plain_start, plain_start + len(word)) == (given_start, given_start + len(word), ())
        plain_start += len(word) + 1
        given_start += len(word + gap)


@pytest.mark.parametrize("text", [
    "<s>No mass.</s> There is a\n\nPage 1 of 2\n\npneumothorax.",
    "MSH|^~\\&|RIS\rOBX|1|TX|R||There is a pneumothorax.||||||F",
    '{"id": "7", "impression": "There is a pneumothorax."}',
    "<p><b>FINDINGS:</b>&nbsp;&nbsp;There is a<br>\r\n   pneumothorax.</p>",
    r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0 {\b FINDINGS:} There is a {\i pneumothorax}.\par}",
])  # fmt: skip
def test_evidence_counts_characters_into_the_text_as_given(text):
    _, evidence = hilum.label(text, evidence=True)
    assert evidence["sentence"].item() == "There is a pneumothorax."
    assert text[evidence["start"].item() : evidence["end"].item()] == "pneumothorax"
