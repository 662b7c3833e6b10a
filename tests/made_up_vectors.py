"""Vectors for made-up words, so that tests of what a learnt link does need no trained weights."""

import numpy as np

from hilum.curation import clustering
from hilum.findings import learnt_links
from hilum.ontology.vectors import Meanings, PhraseVectors, Weights, ngrams_of

TARGETS = {
    "quorbex": "disorder:pneumothorax",
    "flimzy": "disorder:chest_tube",
    "wugwug": "feature:thickening",
    "jhavik": "disorder:mimic",
    "dysctu": "disorder:gone",
}


def made_up_weights():
    """Each word lies on its target's prototype. "Yesterday" in the sentence draws a phrase away from all of them."""
    axes = np.eye(len(TARGETS) + 1, dtype=np.float32)
    axis_of_ngram = {ngram: axis for axis, word in enumerate(TARGETS) for ngram in ngrams_of(word)}
    return Weights(
        meanings=Meanings(["yesterday"], np.array([[0], [127]], np.int8)),
        ngrams=list(axis_of_ngram),
        ngram_vectors=axes[[-1, *axis_of_ngram.values()]].astype(np.int8),
        ngram_scale=1.0,
        from_phrase=np.zeros((2, len(axes)), np.float32),
        from_setting=np.stack([0 * axes[-1], 10 * axes[-1]]),
        targets=list(TARGETS.values()),
        prototypes=axes[:-1],
        terms=["vv quorbex\tpneumothorax", *[""] * (len(TARGETS) - 1)],
        threshold=0.6,
    )


def use_made_up_vectors(monkeypatch):
    vectors = PhraseVectors(made_up_weights())
    monkeypatch.setattr(clustering, "shipped_vectors", lambda: vectors)
    monkeypatch.setattr(learnt_links, "shipped_vectors", lambda: vectors)
