"""A finding's side, size and change."""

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
    ("[Small|j] [effusion|+].", None),
])  # fmt: skip
def test_change(marked, change):
    (finding,) = findings_of(marked)
    assert finding.details.change == change
