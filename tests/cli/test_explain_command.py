import io
import json
import re
from pathlib import Path

import pytest

import hilum

REPORT = "HISTORY: Cough.\nFINDINGS: Possible 9 mm left nodule. Hiatal hernia. Recommend CT in 3 months."
EXPECTED = """\
Report 1: read. Read to its end.

Sentences
  1  Cough.
     role       history, so set aside

  2  No left pnemothorax.
     role       this film, in the findings
     entities   left (location) · pnemothorax (feature, absent)
     #1         “left pnemothorax” → Pneumothorax: absent
                link     a term, with a typo corrected in “pnemothorax”
                cue      “No”
                details  side left
                gives    Pneumothorax = 0

Cells of nih14
  Pneumothorax   0 denied  from #1 “left pnemothorax”
  The other 13 cells are empty.

Recognised, but led to no label
  sentence 1  “Cough.”: set aside as history
"""
UNSAFE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


def test_the_explanation_is_laid_out_for_people(run):
    text = "HISTORY: Cough.\nFINDINGS: No left pnemothorax."
    assert run("explain", text, "--labels", "nih14", "--extractor", "lexicon").stdout == EXPECTED


def test_a_recommendation_names_its_finding(run):
    text = "Left nodule. Recommend CT in 3 months."
    assert "ct in 3 months, for #1 “Left nodule”" in run("explain", text, "--extractor", "lexicon").stdout


def test_json_holds_the_records(run):
    printed = json.loads(run("explain", REPORT, "--json", "--labels", "chexpert").stdout)
    assert printed == json.loads(json.dumps(hilum.explain(REPORT, labels="chexpert").as_dict()))
    assert printed["sentences"][1]["findings"][0]["details"]["size_mm"] == 9


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_report_cannot_style_or_command_the_terminal(run, options):
    text = "Left effusion [red]x[/red] [/oops] :smile: \x1b]0;title\x07 \x1b[2J \x9b31m \u202e."
    result = run("explain", text, "--extractor", "lexicon", *options)
    assert "[red]x[/red] [/oops] :smile:" in result.stdout
    assert not UNSAFE.search(result.stdout)


def test_a_flagged_report_says_why(run):
    stdout = run("explain", "EXAM: CT abdomen with contrast.\nFINDINGS: The liver is normal.").stdout
    assert stdout.startswith("Report 1: other_exam. Not a chest radiograph.")
    assert "Every cell is empty." in stdout


def test_the_text_may_come_from_a_file_or_standard_input(run, monkeypatch):
    text = "Left effusion. " * 30 + "No pneumothorax.x"  # too long for a file's name
    Path("1.txt").write_text(text)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    cells = [json.loads(run("explain", given, "--json").stdout)["cells"] for given in (text, "1.txt", "-")]
    values = [[cell["value"] for cell in of_one] for of_one in cells]
    assert 1 in values[0]
    assert values[0] == values[1] == values[2]


def test_a_stored_report_shows_its_reviewed_cells(run, site):
    site.review.create("t", readers=["Ana"], query="MATCH (r:Report {id: 'r0'}) RETURN r.id AS report")
    session = site.review.open("t")
    shown = session.starting_cells(session.case("r0", "Ana"), "Ana")
    session.answer("Ana", "r0", shown | {"pneumothorax": 1})
    stdout = run("explain", "--report", "r0", "-w", site.path).stdout
    assert re.search("pneumothorax +1 present +reviewed; the machine gave 0 from #2", stdout)


@pytest.mark.parametrize(("arguments", "message"), [
    ([], "Give either a report's text"),
    (["Effusion.", "--report", "1"], "Give either a report's text"),
    (["Effusion \udcff."], "not UTF-8"),
    (["--report", "1"], "not a workspace"),
    (["--report", "1", "--extractor", "lexicon"], "as the workspace read it"),
    (["Effusion.", "--labels", "chexbert"], "Did you mean 'chexpert'"),
    (["Effusion.", "--sections", "impresion"], "Did you mean 'impression'"),
])  # fmt: skip
def test_bad_input_gets_one_message(run, arguments, message):
    result = run("explain", *arguments)
    assert result.returncode == 1
    assert message in result.stderr
    assert not result.stdout
