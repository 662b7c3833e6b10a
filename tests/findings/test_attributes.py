"""A finding's details."""

import pytest
from marked_reports import findings_of


@pytest.mark.parametrize(("marked", "side"), [
    ("[Left|l] [effusion|+].", "left"),
    ("[Left|l] and [right|l] [effusion|+].", "bilateral"),
    ("[Atelectasis|+] at the [bases|a].", "bilateral"),
    ("[Nodule|+] in the [lingula|a].", "left"),
    ("[Small|j] [effusion|+].", None),
    ("[Left|l] sided [cardiomegaly|+].", None),
])  # fmt: skip
def test_side(marked, side):
    (finding,) = findings_of(marked)
    assert finding.details.side == side


@pytest.mark.parametrize(("marked", "size_mm"), [
    ("[9 mm|j] [nodule|+].", 9),
    ("[2.1 x 1.4 cm|j] [nodule|+].", 21),
    ("[Nodules|+] of [4 mm|j] and of [1 cm|j].", 10),
    ("[Nodule|+] measuring .[8 cm|j].", 8),  # the extractor began inside the number
    ("[Nodule|+] that lies 3 cm from the hilum.", None),
    ("[Nodule|+] [under 6 mm|j].", None),
    ("[Nodule|+] has gone from [4 mm|p] to [7 mm|j].", 7),
    ("[Endotracheal tube|+] at [4 cm|j].", None),  # a device's number is a distance
])  # fmt: skip
def test_size(marked, size_mm):
    (finding,) = findings_of(marked)
    assert finding.details.size_mm == size_mm


@pytest.mark.parametrize(("marked", "change"), [
    ("[New|j] [effusion|+].", "new"),
    ("The [effusion|+] has [worsened|j].", "worse"),
    ("The [effusion|+] has [improved|j].", "better"),
    ("[Stable|j] [effusion|+].", "unchanged"),
    ("[Persistent|j] but [smaller|j] [effusion|+].", "better"),
    ("The [effusion|+] has all but [resolved|j].", "better"),
    ("The [effusion|-] has [resolved|j].", "resolved"),
    ("No [new|j] [effusion|-].", None),
    ("The [effusion|+] is [no larger|j].", "unchanged"),
    ("The [effusion|+] has [not resolved|j].", "unchanged"),
    ("The [effusion|+] has [failed to improve|j].", "unchanged"),
    ("The [effusion|+] has [yet to resolve|j].", "unchanged"),
    ("The [effusion|+] has [partly resolved|j].", "better"),
    ("[Effusion|+], [not present|p] before.", "new"),
    ("The [effusion|+] was [large|p] and is now [moderate|j].", "better"),
    ("[Nodule|+] of [8 mm|j], previously [5 mm|p].", "worse"),
    ("[Nodule|+] of [8 mm|j], previously [0.8 cm|p].", "unchanged"),
    ("[Nodule|+], previously [5 mm|p].", None),
    ("[Nodule|+] [smaller than 5 mm|j].", None),
    ("[Small|j] [effusion|+].", None),
])  # fmt: skip
def test_change(marked, change):
    (finding,) = findings_of(marked)
    assert finding.details.change == change


@pytest.mark.parametrize(("marked", "grade"), [
    ("[Trace|j] [effusion|+].", "mild"),
    ("The [heart|a] is [markedly|j] [enlarged|+].", "severe"),
    ("The [heart|a] is [large|+].", None),
    ("[Moderate|j] to [large|j] [effusion|+].", "severe"),
    ("The [effusion|+] is [slightly larger|j].", None),
    ("[Moderate|j] [effusion|+], [markedly improved|j].", "moderate"),
    ("The [large|p] [effusion|+] is now [small|j].", "mild"),
    ("No [large|j] [effusion|-].", None),
    ("[Large|j] bore [chest tube|+].", None),
])  # fmt: skip
def test_grade(marked, grade):
    (finding,) = findings_of(marked)
    assert finding.details.grade == grade


@pytest.mark.parametrize(("marked", "site"), [
    ("[Effusion|+].", "pleura"),
    ("[Apical|l] [pleural|a] [thickening|+].", "apex"),
    ("[Pulmonary|a] [nodule|+] over the [rib|a].", "lung"),
    ("[Nodule|+] over a [rib|a] in the [RUL|a].", "upper_lobe"),
])  # fmt: skip
def test_site(marked, site):
    (finding,) = findings_of(marked)
    assert finding.details.site == site


@pytest.mark.parametrize(("marked", "cues"), [
    ("[Effusion|+1], but no [pneumothorax|-2].", [None, "no"]),
    ("No [effusion|-1]; the [pneumothorax|-2] has resolved.", ["No", "resolved"]),
    ("[Pneumonia|?] cannot be entirely excluded.", ["cannot be entirely excluded"]),
    ("[Atelectasis|?1] or [pneumonia|?2].", ["or", "or"]),
    ("The [lungs|a] are [clear|-].", ["clear"]),
])  # fmt: skip
def test_cue(marked, cues):
    assert [finding.details.cue for finding in findings_of(marked)] == cues


def test_an_alternative_lies_in_the_same_lobe():
    _, atelectasis = findings_of("[Right|l1] [lower lobe|a1] [infiltrate|?1] versus [atelectasis|?2].")
    assert (atelectasis.details.side, atelectasis.details.site) == ("right", "lower_lobe")


def test_a_pronoun_adds_to_its_finding_in_this_report_only():
    nodule, _, last = findings_of("[Left|l] [nodule|+].", "[It|+] is [9 mm|j].", "[It|+] is [new|j].")
    assert nodule.details == last.details
    assert (nodule.details.side, nodule.details.size_mm, nodule.details.change) == ("left", 9, "new")
    assert findings_of("[Left|l] [nodule|+].")[0].details.size_mm is None


def test_another_one_is_not_the_same_finding():
    first, second = findings_of("[Left|l] [nodule|+].", "[Another|+] is [4 mm|j].")
    assert (first.details.size_mm, second.details.size_mm) == (None, 4)
    thickening, _ = findings_of("[Pleural|a] [thickening|+].", "No [recurrence|-].")
    assert thickening.certainty == "present"
