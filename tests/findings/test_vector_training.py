"""Training the vectors, and choosing their threshold."""

import numpy as np
import pytest

from hilum.extraction.training.corpus import read_corpus
from hilum.findings.training.examples import Example, Material
from hilum.ontology import Linker, load_ontology
from hilum.ontology.vectors import Meanings, PhraseVectors, Wording

pytestmark = pytest.mark.slow

TARGETS = ("disorder:postsurgical_changes", "disorder:scoliosis")


@pytest.fixture(scope="module")
def material():
    return Material(Linker(load_ontology()), read_corpus("train")[::50])


@pytest.fixture(scope="module")
def trainer(material):
    from hilum.findings.training.fitting import Recipe, Trainer

    meanings = Meanings(["left"], np.array([[0], [1]], np.int8))
    return Trainer(material, meanings, Recipe(size=16, epochs=8, batch=64))


def test_normality_mimics_and_drugs_are_trained_to_have_no_link(material):
    targets = {example.phrase: example.target for example in material.examples}
    assert [targets[phrase] for phrase in ("unremarkable", "nipple shadow", "furosemide")] == [None] * 3
    assert targets["lobectomy"] == "disorder:postsurgical_changes"


def test_training_is_seeded_and_links_a_synonym_that_it_never_saw(material, trainer):
    examples = [example for example in material.examples if example.target in TARGETS]
    examples += [example for example in material.examples if example.source.startswith("names")]
    weights = trainer.fit(examples)
    assert np.array_equal(weights.prototypes, trainer.fit(examples).prototypes)
    vectors = PhraseVectors(weights)
    operation = vectors.nearest(Wording("trisegmentectomy"))
    assert operation.target == "disorder:postsurgical_changes"
    assert operation.similarity > vectors.nearest(Wording("clarithromycin")).similarity


def test_a_held_out_term_is_neither_trained_on_nor_in_the_dictionary(trainer, monkeypatch):
    from hilum.findings.training.validation import cross_validate

    trained_on = set()
    fit = trainer.fit

    def fit_on_a_few(examples):
        trained_on.update(examples)
        return fit(examples[::20])

    monkeypatch.setattr(trainer, "fit", fit_on_a_few)
    tried = {trial.example for trial in cross_validate(trainer, [0])}
    assert tried.isdisjoint(trained_on)
    assert any(trainer.material.linker.read(example.phrase, ())[0] for example in tried)


def test_the_threshold_is_set_on_one_half_and_measured_on_the_other():
    from hilum.findings.training.validation import Trial, choose_threshold, summary

    example = Example("word", TARGETS[0], "synonyms")
    setting = [(0.9, True)] * 19 + [(0.8, False), (0.7, False), (0.6, True)]
    measuring = [(0.95, False), (0.85, True), (0.5, True)]
    trials = [Trial(example, TARGETS[0], *outcome, sets_threshold=True) for outcome in setting]
    trials += [Trial(example, TARGETS[0], *outcome, sets_threshold=False) for outcome in measuring]
    assert choose_threshold(trials) == 0.8
    assert "precision 0.500 (1 of 2 links)\nrecall 0.333" in summary(trials, 0.8)
