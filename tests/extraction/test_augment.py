import random

import pytest
from sound_extraction import assert_sound

from hilum.extraction.training.augment import Augmenter
from hilum.extraction.training.corpus import read_corpus


@pytest.mark.slow
def test_variation_keeps_annotations_sound(linker):
    corpus = read_corpus("train")
    augmenter = Augmenter(corpus, linker, random.Random(0))
    varied = [augmenter.vary(sentence) for sentence in corpus]
    for sentence in varied:
        assert_sound(sentence)
    new_texts = {sentence.text for sentence in varied} - {sentence.text for sentence in corpus}
    assert len(new_texts) > len(corpus) / 2
