"""Typos are corrected, but real words are left as they are."""

import pytest

from hilum.extraction.rules.cue_matching import find_cues
from hilum.ontology.vocabulary import LOOKALIKES
from hilum.words import WORD

ORDINARY_WORDS = """
    generative generation secondary nothing confused excited understated supposition evolution concrete consolation
    occluded replaced stimulant lip tent vat dishes blackboard purification surgeon earning overreaction
"""
MEDICAL_WORDS = """
    procalcitonin calcitonin troponin hyperkalemia hypovolemic hypohydration hyperextension reinsertion gastroscopy
    esophagotomy nephroscopy vasculopathy enteropathy cystectomy granulocytosis undertreated tachy infusion perfusion
    cardioverted cardioverting glidewire pneumoniae transradial
"""
DRUGS = "furosemide metoprolol amiodarone warfarin calcitriol effexor edecrin pacerone pneumovax cephalexin arthrotec"


@pytest.mark.parametrize("word", f"{ORDINARY_WORDS} {MEDICAL_WORDS} {DRUGS}".split())
def test_a_real_word_is_no_finding_even_if_it_is_tagged_as_one(linker, word):
    terms = [*linker.lexicon.concepts_in(word), *linker.lexicon.near(word)]
    assert not any(map(linker.stands_alone, terms))


@pytest.mark.parametrize(("written", "concept_id"), [
    ("pnuemothroax", "pneumothorax"),
    ("atalectesis", "atelectasis"),
    ("lobectmy", "postsurgical_changes"),
    ("hyperinflatoin", "hyperinflation"),
    ("secondaries", "metastasis"),
    ("secondary deposits", "metastasis"),
])  # fmt: skip
def test_typos_and_terms_that_resemble_a_lookalike_still_match(linker, written, concept_id):
    assert [meanings[0].id for meanings in linker.lexicon.concepts_in(written)] == [concept_id]


def test_no_lookalike_is_the_name_of_a_finding(linker):
    concepts_by_term = linker.ontology.concepts_by_term()
    names = [word for word in LOOKALIKES if any(concept.is_head for concept in concepts_by_term.get((word,), ()))]
    assert names == []


@pytest.mark.parametrize(("text", "is_hedge"), [
    ("compared with may 3rd", False),
    ("film of 3 may 2021", False),
    ("new since 3rd may", False),
    ("dated 03-may-21", False),
    ("first seen in may", False),
    ("opacity may be pneumonia", True),
    ("density at t8 may be a nodule", True),
    ("opacity of 3 cm may be a mass", True),
])  # fmt: skip
def test_the_month_of_may_is_no_hedge(text, is_hedge):
    words = WORD.findall(text)
    assert any(words[cue.first] == "may" for cue in find_cues(words)) == is_hedge
