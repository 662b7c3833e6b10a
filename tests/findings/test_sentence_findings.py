"""What the features of one sentence do to each other."""

import pytest
from marked_reports import findings_in_words, findings_of


def stated_sites(finding):
    return {site.id for site in finding.link.stated_sites}


def test_a_suggested_finding_takes_the_site_and_side_of_its_sign():
    opacity, atelectasis = findings_of("[Left|l1] [basal|a1] [opacity|+1], likely [atelectasis|+2<1].")
    assert atelectasis.suggested_by == (opacity,)
    assert atelectasis.details.side == "left"
    assert stated_sites(atelectasis) == {"base"}


def test_a_suggested_finding_keeps_a_site_and_side_of_its_own():
    _, pneumonia = findings_of("[Left|l1] [basal|a1] [opacity|+1] suggests [right|l2] [apical|a2] [pneumonia|?2<1].")
    assert pneumonia.details.side == "right"
    assert stated_sites(pneumonia) == {"apex"}


def test_an_unrelated_finding_takes_neither():
    _, atelectasis = findings_of("[Left|l1] [basal|a1] [opacity|+1], with [atelectasis|+2].")
    assert atelectasis.details.side is None
    assert stated_sites(atelectasis) == set()


@pytest.mark.parametrize(("marked", "expected"), [
    ("[Left|l1] [pleural|a1] [effusion|?1] or [thickening|?2].",
     ["uncertain left pleural_effusion", "uncertain left pleural_thickening"]),
    ("No [pleural|a1] [effusion|-1] or [thickening|-2].", ["absent pleural_effusion", "absent pleural_thickening"]),
    # A noun stands by itself, so "and" lends it nothing.
    ("[Left|l1] [effusion|+1] and [pneumothorax|+2].", ["present left pleural_effusion", "present pneumothorax"]),
])  # fmt: skip
def test_the_second_of_a_pair_takes_the_site_and_side_of_the_first(marked, expected):
    assert findings_in_words(marked) == expected


@pytest.mark.parametrize(("marked", "side"), [
    ("[Right|l1] [effusion|+1] with adjacent [atelectasis|+2].", "right"),
    ("[Right|l1] [infiltrate|?1] versus [atelectasis|?2].", "right"),
    ("[Right|l1] [effusion|+1] with adjacent [left|l2] [atelectasis|+2].", "left"),
    ("[Right|l1] [effusion|+1] with no adjacent [atelectasis|-2].", None),
    ("No [right|l1] [effusion|-1], but underlying [atelectasis|+2].", None),
])  # fmt: skip
def test_a_finding_in_the_same_place_takes_the_side_unless_either_is_denied(marked, side):
    _, atelectasis = findings_of(marked)
    assert atelectasis.details.side == side


def test_a_pronoun_stands_for_an_earlier_finding_of_its_sentence():
    marked = "[Right|l1] [effusion|+1], [none|-2] on the [left|l2]."
    assert findings_in_words(marked) == ["present right pleural_effusion", "absent left pleural_effusion"]


@pytest.mark.parametrize(("marked", "certainty"), [
    ("The [nodule|+1] is a [nipple shadow|+2<1].", "absent"),
    ("The [nodule|+1] may be a [nipple shadow|?2<1].", "uncertain"),
    ("The [nodule|+1] is not a [nipple shadow|-2<1].", "present"),
    ("There is a [nodule|+1], and also a [nipple shadow|+2].", "present"),
    ("The [nodule|+1] is a [granuloma|+2<1].", "present"),
])  # fmt: skip
def test_a_mimic_explains_away_the_finding_that_suggests_it(marked, certainty):
    nodule, _ = findings_of(marked)
    assert nodule.certainty == certainty


@pytest.mark.parametrize(("marked", "count"), [
    ("[Fracture|+] of the [wrist|a].", 0),
    ("[Fracture|+] of a [rib|a].", 1),
    ("[Fractures|+] of a [rib|a] and the [wrist|a].", 1),
])  # fmt: skip
def test_a_finding_that_lies_only_outside_the_chest_is_left_out(marked, count):
    _, *fractures = findings_of("The [lungs|a] are [clear|-].", marked)
    assert len(fractures) == count


def test_a_word_of_change_is_no_finding():
    assert findings_of("The [heart|a] is [unchanged|+].") == []


@pytest.mark.parametrize(("marked", "expected"), [
    ("The [hilum|a] is more [prominent|+].", ["present enlarged_hilum"]),
    ("Status post [coil embolization|+].", ["present surgical_material"]),
])  # fmt: skip
def test_a_word_that_is_also_part_of_a_modifier_names_its_finding(marked, expected):
    assert findings_in_words(marked) == expected
