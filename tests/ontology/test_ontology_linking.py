"""Words lead to terms, and terms to disorders."""

import pytest


@pytest.mark.parametrize(("written", "concept_ids"), [
    ("pnuemothorax", ["pneumothorax"]),
    ("oedema", ["edema"]),
    ("Opacities", ["opacity"]),
    ("fracutres", ["fracture"]),
    ("atelactasis", ["atelectasis"]),
    ("edmea", ["edema"]),
    ("infusion", []),
    ("injection", []),
    ("module", []),
    ("marked", ["severe"]),
])  # fmt: skip
def test_terms_survive_inflection_and_typos_but_other_words_are_not_terms(linker, written, concept_ids):
    terms = linker.lexicon.concepts_in(written)
    assert [meanings[0].id for meanings in terms] == concept_ids


@pytest.mark.parametrize(("feature", "context", "disorder_id"), [
    ("high", ("hemidiaphragm",), "elevated_diaphragm"),
    ("high", ("lung volumes",), "hyperinflation"),
    ("calcification", ("aortic arch",), "aortic_arch_calcification"),
    ("effusion", (), "pleural_effusion"),
    ("flattened", ("trachea",), "unclassified"),
])  # fmt: skip
def test_a_word_may_name_two_features_that_their_sites_tell_apart(linker, feature, context, disorder_id):
    heads, sites_and_modifiers = linker.read(feature, context)
    link = linker.compose(heads, sites_and_modifiers)
    assert [disorder.id for disorder in link.disorders] == [disorder_id]
