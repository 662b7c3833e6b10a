"""A device's tip, and the numbers that the ontology sets limits for."""

import pytest
from marked_reports import findings_in_words, findings_of

from hilum.errors import OntologyError
from hilum.ontology import SHIPPED, Kind, load_ontology

PREFIXES = "@prefix hl: <urn:hilum:schema:> . @prefix : <urn:hilum:disorder:> .\n"


def is_malpositioned(*marked):
    return any("malpositioned" in words for words in findings_in_words(*marked))


@pytest.mark.parametrize(("marked", "tip"), [
    ("[ETT|+] ends [4.5 cm above the carina|d].", ("carina", 45)),
    ("[ETT|+] is [above the carina|d] by [30 mm|d].", ("carina", 30)),
    ("[Right|l] [PICC|+] ends [1 cm below the carina|d].", ("carina", -10)),
    ("[NG tube|+] passes the [esophagus|a] into the [stomach|a].", ("stomach", None)),
    ("[Right|l] [subclavian|a] [catheter|+].", (None, None)),
    ("[Clips|+] in the [axilla|a].", (None, None)),
    ("[Nodule|+] [2 cm above the diaphragm|d].", (None, None)),
])  # fmt: skip
def test_tip(marked, tip):
    (finding,) = findings_of(marked)
    assert (finding.details.tip_site, finding.details.tip_distance_mm) == tip
    assert finding.details.size_mm is None


@pytest.mark.parametrize(("marked", "expected"), [
    ("[ETT|+] [1.9 cm above the carina|d].", True),
    ("[ETT|+] [2 cm above the carina|d].", False),
    ("[ETT|+] [7 cm above the carina|d].", False),
    ("[ETT|+] [7.5 cm from the carina|d].", True),
    ("[ETT|+] is at the level of the [carina|a].", True),
    ("[ETT|+] is well above the [carina|a].", False),
    ("[ETT|+] [3 cm below the carina|d].", True),
    ("[ETT|+] [1.5 cm above the carina|d], which is [satisfactory|j].", False),
    ("[ETT|+] [1 cm below the clavicles|d].", False),
    ("[Central line|+] [1 cm below the carina|d].", False),
    ("[NG tube|+] [3 cm above the GE junction|d].", True),
    ("[NG tube|+] [10 cm beyond the GE junction|d].", False),
    ("[NG tube|+] [10 cm from the GE junction|d].", False),
])  # fmt: skip
def test_a_tip_outside_its_limits_is_malpositioned(marked, expected):
    assert is_malpositioned(marked) is expected


def test_a_lines_side_is_where_it_enters():
    (line,) = findings_of("[Left|l] [PICC|+] ends in the [right|l] [brachiocephalic vein|a].")
    assert line.details.side == "left"


def test_a_tip_in_the_next_sentence_is_the_devices():
    tube, tip = findings_of("[ET tube|+] in place.", "Its [tip|+] is [1 cm above the carina|d].")
    assert tube.details.tip_distance_mm == tip.details.tip_distance_mm == 10
    assert is_malpositioned("[ET tube|+] in place.", "Its [tip|+] is [1 cm above the carina|d].")
    assert not is_malpositioned("[ET tube|+] is [satisfactory|j].", "Its [tip|+] is [1 cm above the carina|d].")


@pytest.mark.parametrize(("ratio", "expected"), [
    ("0.58", "present cardiomegaly"), ("56%", "present cardiomegaly"), ("17/29", "present cardiomegaly"),
    ("0,54", "present cardiomegaly"), ("0.5", "absent cardiomegaly"), ("13:30", "absent cardiomegaly"),
])  # fmt: skip
def test_a_cardiothoracic_ratio_over_a_half_is_cardiomegaly(ratio, expected):
    assert findings_in_words(f"The [cardiothoracic ratio|a] is [{ratio}|+].") == [expected]


def test_a_site_can_set_its_own_limits(tmp_path):
    (tmp_path / "site.ttl").write_text(PREFIXES + ":airway_tube hl:lowerLimit 10 .")
    tube = load_ontology([SHIPPED, tmp_path]).concepts[Kind.DISORDER, "airway_tube"]
    assert (tube.lower_limit, tube.upper_limit) == (10, 70)

    (tmp_path / "site.ttl").write_text(PREFIXES + ':airway_tube hl:lowerLimit "2 cm" .')
    with pytest.raises(OntologyError, match="hl:lowerLimit that is not a number"):
        load_ontology([SHIPPED, tmp_path])
