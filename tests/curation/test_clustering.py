"""The phrases that are mined from the reports, the clusters that they are offered, and the queue."""

import pandas as pd
import pytest
from conftest import CURATION_REPORTS

from hilum.ontology.changes import Change


def test_phrases_are_named_by_their_organ_and_what_decides_them(curation_site):
    members = curation_site.curation.snapshot().members
    named = set(zip(members["cluster"], members["phrase"], strict=True))
    assert ("pleural_effusion", "pleural effusion") in named
    assert ("pericardial_effusion", "pericardial effusion") in named
    assert ("old_fracture", "old rib fracture") in named


def test_a_phrase_leads_to_its_sentences(curation_site):
    examples = curation_site.curation.snapshot().examples("lung_scarring", ["lung scarring"], most=5)
    assert examples["sentence"].tolist() == CURATION_REPORTS[4:6]


@pytest.mark.slow
def test_an_unknown_phrase_is_offered_its_cluster_until_that_is_rejected(curation_site):
    curation = curation_site.curation
    curation_site.add(pd.DataFrame({"id": [10], "text": ["Mild thoracic scoliation."]}))
    (suggestion,) = curation.vocabulary.suggestions("scoliosis")
    curation.propose("ana", Change(action="reject", target="scoliosis", phrases=suggestion.change.phrases))
    assert not curation.vocabulary.suggestions("scoliosis")
    assert not any("scoliosis" in question.offers for question in curation.vocabulary.questions())


def test_a_skipped_term_comes_back_in_the_next_round(curation_site):
    curation = curation_site.curation
    (question,) = curation.vocabulary.queue("ana")
    curation.consensus().skip("ana", question.topic)
    assert not curation.vocabulary.queue("ana")

    curation.consensus().close_round("ana", 1)
    curation.consensus().close_round("ana", 1)  # a second click closes no second round
    assert curation.proposals().round == 2
    assert curation.vocabulary.queue("ana") == [question]
