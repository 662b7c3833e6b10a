"""A reader selects words, and says what they are."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hilum.errors import InputError
from hilum.extraction import Certainty, EntityType, Extraction
from hilum.review.marking import with_words_marked
from hilum.words import WORD

TEXT = "No left effusion, but a left lower nodule or effusion."
WORDS = [word.span() for word in WORD.finditer(TEXT)]
UNMARKED = Extraction(TEXT, (), ())


def marked(sentence, words, kind, about=None, after=0):
    start = TEXT.index(words, after)
    return with_words_marked(sentence, start, start + len(words), kind, about)


def links(sentence):
    return [(sentence.words_of(source), sentence.words_of(feature)) for source, feature in sentence.relations]


def test_a_description_follows_its_finding_through_corrections():
    sentence = marked(marked(UNMARKED, "effusion", Certainty.ABSENT), "nodule", Certainty.PRESENT)
    sentence = marked(sentence, "lower", EntityType.LOCATION)
    assert links(sentence) == [("lower", "nodule")]
    sentence = marked(sentence, "nodule or effusion", Certainty.UNCERTAIN)
    assert links(sentence) == [("lower", "nodule or effusion")]
    assert links(marked(sentence, "lower", EntityType.LOCATION, about=[8])) == [("lower", "effusion")]
    assert links(marked(sentence, "nodule", None)) == []


@pytest.mark.parametrize(("start", "end"), [(9, 16), (8, 8), (8, 99), (-1, 2)])
def test_only_whole_words_can_be_marked(start, end):
    with pytest.raises(InputError, match="whole words"):
        with_words_marked(UNMARKED, start, end, Certainty.PRESENT)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(WORDS), st.sampled_from(WORDS), st.sampled_from([*Certainty, EntityType.LOCATION, None])
        )
    )
)
def test_a_mark_takes_its_own_words_and_moves_no_other(selections):
    sentence = UNMARKED
    for one, other, kind in selections:
        start, end = min(one + other), max(one + other)
        untouched = [entity for entity in sentence.entities if entity.end <= start or end <= entity.start]
        sentence = with_words_marked(sentence, start, end, kind)
        new = [
            (each.start, each.end, each.certainty or each.type) for each in sentence.entities if each not in untouched
        ]
        assert new == ([(start, end, kind)] if kind else [])
        assert set(untouched) <= set(sentence.entities)
