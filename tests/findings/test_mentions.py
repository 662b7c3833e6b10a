"""Which words belong to a feature."""

import pytest
from marked_reports import findings_in_words, findings_of


@pytest.mark.parametrize(("marked", "words"), [
    ("There is a [small|j] [left|l] [effusion|+] today.", ["small left effusion"]),
    ("The [heart|a] is [enlarged|+].", ["heart is enlarged"]),
    ("[Left|l12] [effusion|+1] and [small|j2] [pneumothorax|+2].", ["Left effusion", "small pneumothorax"]),
])  # fmt: skip
def test_a_mention_covers_its_feature_and_the_words_that_adjoin_it(marked, words):
    findings = findings_of(marked)
    assert [finding.sentence[finding.mention.start : finding.mention.end] for finding in findings] == words


def test_a_hypothetical_feature_is_no_finding():
    assert findings_of("If there is concern for [fracture|~], obtain more views.") == []


def test_a_longer_term_wins_over_the_extractors_span():
    assert findings_in_words("There is surgical [emphysema|+].") == ["present subcutaneous_air"]
    assert findings_in_words("The glenoid [cavity|+] is seen.") == []


def test_the_first_feature_takes_a_side_that_belongs_to_nothing():
    assert findings_in_words("[Right|l0] XXXX, with [effusion|+1].") == ["present right pleural_effusion"]
