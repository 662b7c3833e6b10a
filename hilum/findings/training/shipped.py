"""What the shipped vectors are trained on."""

from hilum.extraction.training.corpus import read_corpus
from hilum.findings.training.examples import Material
from hilum.findings.training.fitting import Recipe, Trainer
from hilum.ontology import Linker, load_ontology
from hilum.ontology.vectors import Meanings
from hilum.reports.training.meanings import known_words, meanings_of


def shipped_trainer(seed: int) -> Trainer:
    """The words that get a meaning do not come from the ontology, so a held-out term is as new as a real one."""
    corpus = read_corpus("train")
    words = known_words(sentence.text for sentence in corpus)
    meanings = Meanings(words, meanings_of(words).numpy())
    return Trainer(Material(Linker(load_ontology()), corpus), meanings, Recipe(seed=seed))
