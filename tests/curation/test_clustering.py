"""The phrases that are mined from the reports, the clusters that they are offered, and the queue."""

import pandas as pd
import pytest
from conftest import CURATION_REPORTS

from hilum.ontology.changes import Change


@pytest.mark.slow
def test_phrases_are_named_by_what_decides_them_and_unknown_ones_come_first(curation_site):
    members = curation_site.curation.members()
    assert members.loc[0, ["cluster", "phrase", "needs_review"]].tolist() == ["unclassified", "zorblax", True]
    named = set(zip(members["cluster"], members["phrase"], strict=True))
    assert ("pleural_effusion", "effusion") in named
    assert ("pericardial_effusion", "pericardial effusion") in named
    assert ("old_fracture", "old fracture") in named


def test_a_phrase_leads_to_its_sentences(curation_site):
    examples = curation_site.curation.snapshot().examples("lung_scarring", "scarring")
    assert examples["sentence"].tolist() == CURATION_REPORTS[4:6]


@pytest.mark.slow
def test_an_unknown_phrase_is_offered_its_cluster_until_that_is_rejected(curation_site):
    curation = curation_site.curation

    def offers():
        return curation.members().set_index("phrase").loc["scoliation", "offers"]

    curation_site.add(pd.DataFrame({"id": [10], "text": ["Mild thoracic scoliation."]}))
    assert "scoliosis" in offers()
    curation.propose("ana", Change(action="reject", target="scoliosis", phrases=("scoliation",)))
    assert "scoliosis" not in offers()


@pytest.mark.slow
def test_a_skipped_term_comes_back_in_the_next_round(curation_site):
    curation = curation_site.curation
    topic = curation.queue("ana")["topic"].iloc[0]
    curation.consensus().skip("ana", topic)
    assert topic not in set(curation.queue("ana")["topic"])

    curation.consensus().close_round("ana", 1)
    curation.consensus().close_round("ana", 1)  # a second click closes no second round
    assert curation.proposals().round == 2
    assert curation.queue("ana")["topic"].iloc[0] == topic
