"""What depends on more than one sentence: pronouns, withdrawal, and a report's status."""

import pytest
from marked_reports import compose, findings_in_words, findings_of, in_words, report_in_words

from hilum.reports.parsing import Status

PNEUMOTHORAX = "There is a [left|l] [pneumothorax|+]."
RESOLVED = "[It|-] has [resolved|j]."
TUBE = "There is an [endotracheal tube|+]."


def test_it_stands_for_the_finding_before_and_takes_its_side():
    pneumothorax, pronoun = findings_of(PNEUMOTHORAX, "[It|+] has [worsened|j].")
    assert pronoun.refers_to is pneumothorax.copy_of
    assert pronoun.link.disorders == pneumothorax.link.disorders
    assert pronoun.details.side == "left"
    assert pronoun.details.change == "worse"


def test_it_is_no_surer_than_what_it_stands_for():
    _, pronoun = findings_of("Possible [nodule|?].", "[It|+] measures [9 mm|j].")
    assert pronoun.certainty == "uncertain"
    assert pronoun.details.size_mm == 9


def test_it_passes_over_a_denied_finding():
    pneumothorax, _, pronoun = findings_of("[Pneumothorax|+1], but no [effusion|-2].", "[It|+] is [small|j].")
    assert pronoun.refers_to is pneumothorax.copy_of


def test_it_with_nothing_to_stand_for_is_no_finding():
    assert findings_of("[It|+] is [small|j].") == []


def test_the_same_sentence_stands_for_another_finding_in_another_report():
    assert findings_in_words(PNEUMOTHORAX, RESOLVED) == ["absent left pneumothorax"]
    assert findings_in_words("[Right|l] [effusion|+].", RESOLVED) == ["absent right pleural_effusion"]


def test_a_denial_withdraws_only_the_finding_that_it_stands_for():
    expected = ["present cardiomegaly", "absent left pneumothorax"]
    assert findings_in_words("[Cardiomegaly|+].", PNEUMOTHORAX, RESOLVED) == expected


def test_a_denial_with_a_side_of_its_own_withdraws_nothing():
    expected = ["present left pneumothorax", "absent right pneumothorax"]
    assert findings_in_words(PNEUMOTHORAX, "[None|-] on the [right|l].") == expected


def test_it_reaches_back_one_sentence_and_never_into_another_section():
    assert findings_in_words(PNEUMOTHORAX, "The patient is upright.", RESOLVED) == ["present left pneumothorax"]
    assert report_in_words(findings=[PNEUMOTHORAX], impression=[RESOLVED]) == ["present left pneumothorax"]


def test_the_tip_is_the_devices_and_no_other_findings():
    tube, _, tip = findings_of("[Endotracheal tube|+1] and an [effusion|+2].", "The [tip|+] is [too low|j].")
    assert tip.refers_to is tube.copy_of
    assert in_words(tip) == "present airway_tube_malpositioned"


def test_a_tip_with_no_device_is_no_finding():
    assert findings_in_words(PNEUMOTHORAX, "The [tip|+] is [too low|j].") == ["present left pneumothorax"]


def test_advice_to_move_a_device_speaks_of_its_tip():
    tube, tip = findings_of(TUBE, "Recommend pulling back 3 cm.")
    assert tip.refers_to is tube.copy_of
    assert in_words(tip) == "present airway_tube_malpositioned"
    assert len(findings_of(TUBE, "Recommend a second film.")) == 1


def test_an_adjacent_finding_takes_the_side_from_the_sentence_before():
    _, atelectasis = findings_of("[Right|l] [effusion|+].", "There is adjacent [atelectasis|+].")
    assert atelectasis.details.side == "right"


@pytest.mark.parametrize(("marked_sentences", "status"), [
    (["The patient left."], Status.UNRECOGNISED),
    (["There is a [zorblax|+]."], Status.UNRECOGNISED),
    (["There is a [pneumothorax|+].", "Discussed with Dr Sin."], Status.READ),
])  # fmt: skip
def test_only_a_report_with_a_known_finding_is_read(marked_sentences, status):
    assert compose(findings=marked_sentences).status is status


@pytest.mark.parametrize(("doubtful", "finding", "status"), [
    ("[Pneumothorax|+].", "No [effusion|-].", Status.UNRECOGNISED),
    ("Possible [pneumothorax|?].", "No [effusion|-].", Status.UNRECOGNISED),
    ("[Pneumothorax|+].", "[Tension|j] [pneumothorax|+].", Status.READ),
    ("No [pneumothorax|-].", "No [effusion|-].", Status.READ),
    ("Rule out [pneumothorax|~].", "No [effusion|-].", Status.READ),
    ("[Pacemaker|+].", "No [effusion|-].", Status.READ),
])  # fmt: skip
def test_an_abnormality_that_is_only_in_doubtful_text_flags_the_report(doubtful, finding, status):
    assert compose(doubtful=[doubtful], findings=[finding]).status is status


@pytest.mark.parametrize(("denial", "asserted"), [
    ("No [effusion|-] on the [right|l].", ["present left pleural_effusion"]),
    ("No [effusion|-1] or [pneumothorax|-2] on the [right|l12].", []),
])  # fmt: skip
def test_one_on_the_other_side_may_follow_a_single_denial(denial, asserted):
    findings = findings_in_words(denial, "[Small|j] [one|+] on the [left|l].")
    assert [words for words in findings if words.startswith("present")] == asserted
