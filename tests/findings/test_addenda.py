"""What an addendum overrides."""

import pytest
from marked_reports import report_in_words

PNEUMOTHORAX = "[Right|l] [pneumothorax|+]."
NO_PNEUMOTHORAX = "No [pneumothorax|-]."


def is_overridden(original, addendum):
    (original_finding,) = report_in_words(findings=[original])
    return original_finding not in report_in_words(findings=[original], addendum=[addendum])


@pytest.mark.parametrize(("original", "addendum"), [
    (PNEUMOTHORAX, NO_PNEUMOTHORAX),
    (PNEUMOTHORAX, "No [right|l] [pneumothorax|-]."),
    (PNEUMOTHORAX, "The [pneumothorax|?] is only possible."),
    (PNEUMOTHORAX, "The [pneumothorax|+] is in fact on the [left|l]."),
    (NO_PNEUMOTHORAX, PNEUMOTHORAX),
    ("[Hemothorax|+].", "No [effusion|-]."),  # which is a broader disorder
    ("[Cardiomegaly|+].", "The [heart|a] is [normal|-]."),
])  # fmt: skip
def test_an_addendum_overrides_what_it_contradicts(original, addendum):
    assert is_overridden(original, addendum)


@pytest.mark.parametrize(("original", "addendum"), [
    (PNEUMOTHORAX, "No [effusion|-]."),
    (PNEUMOTHORAX, "No [left|l] [pneumothorax|-]."),
    (PNEUMOTHORAX, "There is also a [left|l] [pneumothorax|+]."),
    (PNEUMOTHORAX, "The [pneumothorax|+] was reported by telephone."),
    (PNEUMOTHORAX, "The [heart|a] is [normal|-]."),
    ("[Effusion|+].", "No [hemothorax|-]."),  # which is a narrower disorder
    ("[Rib|a] [fracture|+].", "No other [fracture|-]."),
    ("[Right|l] [nodule|+].", "The [lungs|a] are otherwise [clear|-]."),
])  # fmt: skip
def test_an_addendum_leaves_the_rest(original, addendum):
    assert not is_overridden(original, addendum)


def test_an_addendum_may_stand_above_the_report():
    assert report_in_words(addendum=[NO_PNEUMOTHORAX], findings=[PNEUMOTHORAX]) == ["absent pneumothorax"]


def test_a_later_addendum_overrides_an_earlier_one():
    report = report_in_words(findings=["[Cardiomegaly|+]."], addendum=[NO_PNEUMOTHORAX, PNEUMOTHORAX])
    assert report == ["present cardiomegaly", "present right pneumothorax"]


def test_another_section_overrides_nothing():
    expected = ["present right pneumothorax", "absent pneumothorax"]
    assert report_in_words(findings=[PNEUMOTHORAX], impression=[NO_PNEUMOTHORAX]) == expected
