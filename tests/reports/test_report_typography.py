"""Capitals, punctuation and length do not change a report's labels."""

import pytest

import hilum


def test_capitals_curly_quotes_and_masks_change_nothing():
    text = 'The patient\'s heart is enlarged. No "focal" consolidation. There is a pneumothorax.'
    curly = text.replace("'", "’").replace('"focal"', "“focal”")
    masked = text.replace("a pneumo", "a ___ pneumo")
    labels = hilum.label([text, text.upper(), curly, masked]).drop(columns="report_id")
    assert len(labels.drop_duplicates()) == 1
    assert labels["pneumothorax"][0] == 1


def test_a_long_report_with_no_full_stop_is_labeled_to_its_end(extractor):
    text = "there is no effusion and the heart size is normal " * 1000 + "there is a large left pneumothorax"
    labels = hilum.label([text], extractor=extractor)
    assert labels["pleural_effusion"].item() == 0
    assert labels["pneumothorax"].item() == 1


@pytest.mark.parametrize("abbreviation", ["evid. of", "def.", "sig.", "lg.", "bilat.", "pl."])
def test_an_abbreviation_does_not_end_a_denial(abbreviation, extractor):
    labels = hilum.label([f"No {abbreviation} effusion."], extractor=extractor)
    assert labels["pleural_effusion"].item() == 0


def test_a_colon_at_the_end_does_not_undo_a_denial(extractor):
    assert hilum.label("No effusion:", extractor=extractor)["pleural_effusion"].item() == 0
