"""The vectors' file, and what the shipped ones link."""

import pytest
from made_up_vectors import made_up_weights

from hilum.findings.learnt_links import concept_of
from hilum.findings.training.examples import is_linkable
from hilum.labeling import version
from hilum.ontology import load_ontology
from hilum.ontology.vectors import WEIGHTS, PhraseVectors, Weights, Wording, shipped_vectors


def test_weights_are_read_as_they_were_saved(tmp_path):
    made_up_weights().save(tmp_path / "vectors.npz")
    vectors = PhraseVectors(Weights.load(tmp_path / "vectors.npz"))
    assert vectors.nearest(Wording("Quorbex")) == ("disorder:pneumothorax", 1.0)
    assert vectors.terms_of("disorder:pneumothorax") == ["vv quorbex", "pneumothorax"]
    assert vectors.threshold == 0.6


def test_the_weights_count_in_the_pipeline_digest(monkeypatch, tmp_path):
    shipped = version.pipeline_digest()
    made_up_weights().save(tmp_path / "vectors.npz")
    monkeypatch.setattr(version, "WEIGHTS", tmp_path / "vectors.npz")
    assert version.pipeline_digest.__wrapped__() != shipped


def test_every_shipped_target_exists_and_is_no_word_of_normality_or_mimic():
    """If this fails after an edit to the ontology, run `make vectors`."""
    ontology = load_ontology()
    for target in Weights.load(WEIGHTS).targets:
        concept = concept_of(target, ontology)
        assert concept and is_linkable(concept, ontology), target


@pytest.mark.parametrize(("phrase", "target"), [
    ("trisegmentectomy", "disorder:postsurgical_changes"),
    ("gabapentin", None),
    ("myoglobin", None),
    ("Henderson", None),
    ("newspaper", None),
    ("unexceptional", None),
    ("zorblax", None),
    ("肺", None),
])  # fmt: skip
def test_the_shipped_vectors_on_words_that_they_never_saw(phrase, target):
    vectors = shipped_vectors()
    nearest = vectors.nearest(Wording(phrase, (), f"There is {phrase}."))
    assert (nearest.target if nearest.similarity >= vectors.threshold else None) == target
