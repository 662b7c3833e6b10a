import pytest
from hypothesis import given
from hypothesis import strategies as st
from sound_extraction import assert_sound

from hilum.extraction import SHIPPED_MODEL, make_extractor
from hilum.extraction.formats.markup import parse_markup
from hilum.extraction.scoring import score_extractions
from hilum.extraction.training.corpus import read_corpus

WORDS = ["no", "or", ",", ":", "?", "left", "effusion", "heart", "enlarged", "tip", "none", "and", "8 mm", "this", "-"]


@pytest.fixture(scope="module")
def reader(extractor, linker):
    return make_extractor(extractor, linker)


def without_margin(extraction):
    return extraction.text, extraction.entities, extraction.relations


@pytest.mark.parametrize("markup", [
    "[Small|j] [left|l] [pleural|a] [effusion|+].",
    "No [focal|j1] [consolidation|-1] or [pneumothorax|-2].",
    "The [heart|a] is [mildly|j] [enlarged|+].",
    "[Right|l1] [lower lobe|a1] [opacity|+1] may represent [pneumonia|?2<1].",
])  # fmt: skip
def test_both_extractors_give_the_same_structure(reader, markup):
    expected = parse_markup(markup)
    [found] = reader.extract([expected.text])
    assert without_margin(found) == without_margin(expected)


def test_a_sentence_is_read_the_same_whatever_surrounds_it(reader):
    texts = [sentence.text for sentence in read_corpus("test")]
    together = reader.extract(texts)
    for text, among_others in zip(texts[::3], together[::3], strict=True):
        [alone] = reader.extract([text])
        assert without_margin(among_others) == without_margin(alone)


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=15).map(" ".join))
def test_any_text_gives_a_sound_extraction(reader, text):
    [found] = reader.extract([text])
    assert_sound(found)


def test_the_shipped_model_is_small_and_accurate(linker):
    test = read_corpus("test")
    found = make_extractor("bert", linker).extract([sentence.text for sentence in test])
    scores = score_extractions(found, test)
    assert sum(file.stat().st_size for file in SHIPPED_MODEL.iterdir()) <= 25_000_000
    assert scores["entities"] >= 0.93
    assert scores["relations"] >= 0.86


def test_scores_count_exact_matches():
    truth = [parse_markup("[left|l] [effusion|+] [here|a]")]
    found = [parse_markup("[left|l] [effusion|-] here")]
    assert score_extractions(found, truth) == {"entities": 0.8, "features with certainty": 0, "relations": 2 / 3}
