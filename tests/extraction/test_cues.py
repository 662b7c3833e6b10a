"""The cues alone, with no lexicon and no model. Texts are split at spaces, and ranges count those words."""

import pytest

from hilum.extraction import Certainty
from hilum.extraction.rules.cues import Cues

PRESENT = Certainty.PRESENT
UNCERTAIN = Certainty.UNCERTAIN
ABSENT = Certainty.ABSENT
HYPOTHETICAL = Certainty.HYPOTHETICAL


def certainties(text, features, openers=()):
    cues = Cues(text.split())
    return [cues.certainty(feature, features, set(openers)) for feature in features]


@pytest.mark.parametrize(("text", "feature", "expected"), [
    ("small effusion", range(1, 2), PRESENT),
    ("no chest tube", range(1, 3), ABSENT),
    ("effusion is not seen", range(0, 1), ABSENT),
    ("possible effusion", range(1, 2), UNCERTAIN),
    ("? effusion", range(1, 2), UNCERTAIN),
    ("effusion cannot be excluded", range(0, 1), UNCERTAIN),
    ("evaluate for effusion", range(2, 3), HYPOTHETICAL),
    ("fracture may be occult", range(0, 1), HYPOTHETICAL),
    # A filler may stand inside a cue.
    ("effusion cannot be entirely excluded", range(0, 1), UNCERTAIN),
    # The longest cue wins, and may be a false one.
    ("no change in effusion", range(3, 4), PRESENT),
    ("no significant change in effusion", range(4, 5), PRESENT),
    ("effusion has partly resolved", range(0, 1), PRESENT),
    # Hypothetical wins over absent, and absent over uncertain.
    ("if no effusion", range(2, 3), HYPOTHETICAL),
    ("no possible effusion", range(2, 3), ABSENT),
    # A break ends a cue's reach in both directions.
    ("no fever but effusion", range(3, 4), PRESENT),
    ("effusion ; fever has resolved", range(0, 1), PRESENT),
    # A template's field.
    ("effusion : no", range(0, 1), ABSENT),
    ("effusion - none", range(0, 1), ABSENT),
    ("effusion seen ? no", range(0, 1), ABSENT),
    ("effusion : yes", range(0, 1), PRESENT),
    ("effusion : no change", range(0, 1), PRESENT),
])  # fmt: skip
def test_cues_give_a_feature_its_certainty(text, feature, expected):
    assert certainties(text, [feature]) == [expected]


@pytest.mark.parametrize(("text", "features", "expected"), [
    ("no effusion or edema", [range(1, 2), range(3, 4)], [ABSENT, ABSENT]),
    ("effusion , no edema", [range(0, 1), range(3, 4)], [PRESENT, ABSENT]),
    ("opacity may be pneumonia", [range(0, 1), range(3, 4)], [PRESENT, UNCERTAIN]),
    ("atelectasis versus pneumonia", [range(0, 1), range(2, 3)], [UNCERTAIN, UNCERTAIN]),
    # A cue reaches back past another feature only in a list.
    ("effusion and edema have resolved", [range(0, 1), range(2, 3)], [ABSENT, ABSENT]),
    ("effusion persists , edema has resolved", [range(0, 1), range(3, 4)], [PRESENT, ABSENT]),
    ("effusion is stable and edema has resolved", [range(0, 1), range(4, 5)], [PRESENT, ABSENT]),
    # A cue that works in both directions belongs to one side.
    ("effusion resolved , edema persists", [range(0, 1), range(3, 4)], [ABSENT, PRESENT]),
    ("effusion , resolved edema", [range(0, 1), range(3, 4)], [PRESENT, ABSENT]),
    # One field's answer says nothing about the next field.
    ("effusion : no edema : mild", [range(0, 1), range(3, 4)], [ABSENT, PRESENT]),
    ("effusion ? yes edema", [range(0, 1), range(3, 4)], [PRESENT, PRESENT]),
])  # fmt: skip
def test_a_cue_reaches_only_its_features(text, features, expected):
    assert certainties(text, features) == expected


def test_an_opener_after_a_comma_starts_a_new_statement():
    text = "no pneumothorax , small effusion"
    features = [range(1, 2), range(4, 5)]
    assert certainties(text, features) == [ABSENT, ABSENT]
    assert certainties(text, features, openers=[3]) == [ABSENT, PRESENT]


def test_an_opener_inside_a_list_starts_nothing():
    text = "no pneumothorax , small effusion or edema"
    features = [range(1, 2), range(4, 5), range(6, 7)]
    assert certainties(text, features, openers=[3]) == [ABSENT, ABSENT, ABSENT]


def test_a_cue_is_found_by_its_role_and_its_first_word():
    cues = Cues(["opacity", "consistent", "with", "pneumonia"])
    assert [(cue.first, cue.stop) for cue in cues.all] == [(1, 3)]
    assert cues.between(1, 2, "suggests")
    assert not cues.between(2, 4, "suggests")
    assert not cues.between(0, 4, "breaks")
