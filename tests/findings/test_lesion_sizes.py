"""A size tells a nodule from a mass, but only where the words do not."""

import pytest
from marked_reports import findings_of

import hilum

BOTH = {"lung_nodule", "lung_mass"}


@pytest.mark.parametrize(("marked", "expected"), [
    ("A [round|j] [opacity|+] of [6 cm|j].", {"lung_mass"}),
    ("A [round|j] [opacity|+] of [3 cm|j].", {"lung_nodule"}),
    ("A [round|j] [opacity|+].", {"lung_nodule"}),
    ("A [2 x 3.1 cm|j] [nodular|j] [density|+].", {"lung_mass"}),
    ("A [round|j] [opacity|+] of [2 cm|j], previously [5 cm|p].", {"lung_nodule"}),
    ("A [6 cm|j] [opacity|+].", set()),
    ("A [4 cm|j] [nodule|+].", {"lung_nodule"}),
    ("A [2 cm|j] [mass|+].", {"lung_mass"}),
    ("[Nodule|+1]/[mass|+2]: Yes, [18 mm|j12]", {"lung_nodule"}),
    ("[Mass|+1] or [nodule|+2]: Yes, [30 mm|j12]", {"lung_nodule"}),
    ("[Nodule|+1]/[mass|+2]: Yes, [4 cm|j12]", {"lung_mass"}),
    ("[Nodule|+1]/[mass|+2]: Yes", BOTH),
    ("A [2 cm|j1] [mass|+1] and a [2 cm|j2] [nodule|+2].", BOTH),
    ("No [2 cm|j12] [nodule|-1] or [mass|-2].", BOTH),
])  # fmt: skip
def test_nodule_or_mass(marked, expected):
    disorders = {disorder.id for finding in findings_of(marked) for disorder in finding.link.disorders}
    assert disorders & BOTH == expected


def test_a_pair_that_is_settled_may_suggest_another_finding():
    labels = hilum.label(["An 18 mm nodule/mass in the right upper lobe, likely pneumonia."], labels="nih14")
    assert labels[["Nodule", "Mass", "Pneumonia"]].isin([1]).iloc[0].tolist() == [True, False, True]
