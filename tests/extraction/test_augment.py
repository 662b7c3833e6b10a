import random

import pytest
from sound_extraction import assert_sound

from hilum.extraction.formats.markup import parse_markup
from hilum.extraction.training.augment import Augmenter
from hilum.extraction.training.corpus import read_corpus
from hilum.extraction.training.substitutes import slot_of


@pytest.mark.slow
def test_variation_keeps_annotations_sound(linker):
    corpus = read_corpus("train")
    augmenter = Augmenter(corpus, linker, random.Random(0))
    varied = [augmenter.vary(sentence) for sentence in corpus]
    for sentence in varied:
        assert_sound(sentence)
    new_texts = {sentence.text for sentence in varied} - {sentence.text for sentence in corpus}
    assert len(new_texts) > len(corpus) / 2


def test_lung_volumes_are_never_swapped_for_a_structure_whose_increase_is_a_finding(linker):
    sentence = parse_markup("[Lung volumes|a0] have increased.")
    assert slot_of(sentence.entities[0].type, sentence.words_of(0), linker) is None
    assert slot_of(sentence.entities[0].type, "heart size", linker) is not None
