"""The phrases that are mined from the reports, the clusters that they are offered, and the queue."""

import pandas as pd
import pytest
from conftest import CURATION_REPORTS

from hilum.curation.fragments import Shape, shape_of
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


@pytest.mark.parametrize(("phrase", "is_a_fragment"), [
    *((scrap, True) for scrap in ["dual-", "loss", "spine loss of", "lung appearance", "technically", "right"]),
    *((adjective, True) for adjective in ["enlarged", "surgical", "low"]),
    *((whole, False) for whole in ["heart enlarged", "air embolism", "callus formation", "zorblax", "nbl"]),
])  # fmt: skip
def test_scraps_and_bare_adjectives_are_not_asked_about(linker, phrase, is_a_fragment):
    assert (shape_of(linker.phrases.read(phrase), linker) is Shape.FRAGMENT) == is_a_fragment


def test_the_queue_is_ranked_by_the_labels_at_stake_and_says_what_is_not_worth_the_time(curation_site):
    texts = [*["Mild thoracic scoliation."] * 3, *["There is a small left zorblax."] * 4]
    curation_site.add(pd.DataFrame({"id": range(10, 17), "text": texts}))
    first, second = curation_site.curation.vocabulary.questions()
    assert (first.wording, first.offers[0], first.at_stake) == ("mild thoracic scoliation", "scoliosis", 3)
    assert (second.phrases, second.reports, second.offers) == (("zorblax",), 5, ())
    assert (first.is_worth_the_time, second.is_worth_the_time) == (True, False)
