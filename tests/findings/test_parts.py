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
