"""One feature that stands for a finding in each of several places."""

import pytest
from marked_reports import findings_of


def parts_of(marked):
    names = ("side", "site", "grade", "size_mm", "change")
    described = [[getattr(finding.details, name) for name in names] for finding in findings_of(marked)]
    return [" ".join(str(value) for value in values if value) for values in described]


@pytest.mark.parametrize(("marked", "parts"), [
    ("[Bilateral|l] [pleural|a] [effusions|+], [moderate|j] on the [left|l] and [tiny|j] on the [right|l].",
     ["left pleura moderate", "right pleura mild"]),
    ("[Large|j] [right|l] and [trace|j] [left|l] [pleural|a] [effusions|+].",
     ["right pleura severe", "left pleura mild"]),
    ("[Small|j] [effusions|+], [new|j] on the [left|l] and [stable|j] on the [right|l].",
     ["left pleura mild new", "right pleura mild unchanged"]),
    ("[Right|l] and [small|j] [left|l] [effusions|+].", ["right pleura", "left pleura mild"]),
    ("[Pneumonia|+] in the [left|l] [lower lobe|a] and [RUL|a].", ["left lower_lobe", "right upper_lobe"]),
    ("[Left|l] [upper|l] and [lower lobe|a] [consolidation|+].", ["left upper_lobe", "left lower_lobe"]),
    ("[Right|l] [upper|l], [middle|l] and [lower lobe|a] [opacities|+].",
     ["right upper_lobe", "right middle_lobe", "right lower_lobe"]),
    ("[Opacity|+] in the [upper|l] and [lower lobes|a] on the [right|l].", ["right upper_lobe", "right lower_lobe"]),
    ("[Opacities|+] in the [right|l] [upper lobe|a] and [both|l] [lower lobes|a].",
     ["right upper_lobe", "bilateral lower_lobe"]),
    ("[Right|l] [lung|a] [consolidation|+], in the [upper lobe|a] and [lower lobe|a].",
     ["right upper_lobe", "right lower_lobe"]),
    ("[Nodules|+] of [9 mm|j] on the [right|l] and [4 mm|j] on the [left|l].", ["right lung 9.0", "left lung 4.0"]),
    ("[Pleural|a] [thickening|+] at the [right|l] [apex|a] and [left|l] [base|a].", ["right apex", "left base"]),
    ("[Fractures|+] of the [left|l] [clavicle|a] and [right|l] [ribs|a].", ["left clavicle", "right rib"]),
    ("[Opacities|+] in the [right|l] [upper lobe|a] and [lingula|a].", ["right upper_lobe", "left lingula"]),
    ("[Opacities|+] in the [right|l] [lung|a] and the [left|l] [base|a].", ["right lung", "left base"]),
])  # fmt: skip
def test_each_place_has_its_own_details(marked, parts):
    assert parts_of(marked) == parts


@pytest.mark.parametrize(("marked", "whole"), [
    ("[Small|j] [bilateral|l] [effusions|+].", "bilateral pleura mild"),
    ("[Small|j] [right|l] and [left|l] [effusions|+].", "bilateral pleura mild"),
    ("[Small|j] [bilateral|l] [effusions|+], [right|l] greater than [left|l].", "bilateral pleura mild"),
    ("[Bilateral|l] [opacities|+], most of them at the [right|l] [base|a].", "bilateral base"),
    ("[Right|l] and [left|l] [lower lobe|a] [atelectasis|+].", "bilateral lower_lobe"),
    ("[Patchy|j], [new|j] [left|l] [lower lobe|a] [opacity|+].", "left lower_lobe new"),
    ("No [consolidation|-] in the [right|l] [upper lobe|a] or [left|l] [lower lobe|a].", "bilateral upper_lobe"),
])  # fmt: skip
def test_what_is_said_of_a_whole_stays_one_finding(marked, whole):
    assert parts_of(marked) == [whole]


def test_each_part_suggests_the_diagnosis():
    *parts, pneumonia = findings_of("[Opacity|+1] in the [RUL|a1] and [LLL|a1], likely [pneumonia|+2<1].")
    assert pneumonia.suggested_by == tuple(parts)
    assert len(parts) == 2


@pytest.mark.parametrize(("marked", "parts"), [
    ("[Right|l] and [left|l] [pleural|a] [effusions|+] are [large|j] and [small|j], respectively.",
     ["right pleura severe", "left pleura mild"]),
    ("[Effusions|+] are respectively [new|j] and [stable|j] on the [left|l] and [right|l].",
     ["left pleura new", "right pleura unchanged"]),
    ("[8|j] and [3 mm|j] [nodules|+] in the [left|l] [apex|a] and the [right|l] [base|a] respectively.",
     ["left apex 8.0", "right base 3.0"]),
    ("[Right|l] [upper|l] and [lower lobe|a] [nodules|+] of [4|j] and [7 mm|j], respectively.",
     ["right upper_lobe 4.0", "right lower_lobe 7.0"]),
    ("[Nodules|+] in the [RUL|a], [RLL|a] and [lingula|a] measure [5|j], [8|j] and [12 mm|j], respectively.",
     ["right upper_lobe 5.0", "right lower_lobe 8.0", "left lingula 12.0"]),
])  # fmt: skip
def test_respectively_pairs_the_lists_off(marked, parts):
    assert parts_of(marked) == parts


@pytest.mark.parametrize(("priors", "previous_sizes", "changes"), [
    ("[6|p] and [4 mm|p]", [6, 4], ["worse", "worse"]),
    ("[9 mm|p] and [5 mm|p]", [9, 5], ["better", "unchanged"]),
    ("up to [6 mm|p]", [None, None], [None, None]),
    ("[not seen|p]", [None, None], ["new", "new"]),
])  # fmt: skip
def test_no_part_takes_the_previous_size_of_another(priors, previous_sizes, changes):
    parts = findings_of(f"[Nodules|+] of [8 mm|j] on the [right|l] and [5 mm|j] on the [left|l], before {priors}.")
    assert [part.details.previous_size_mm for part in parts] == previous_sizes
    assert [part.details.change for part in parts] == changes
