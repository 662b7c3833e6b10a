"""The sentences that readers correct."""

import pytest
from review_steps import open_task_on_first_report, read

from hilum.errors import InputError
from hilum.extraction import Certainty, EntityType
from hilum.extraction.formats.corrections import Marked, corrected, marks_of
from hilum.review.corrections import gather_corrections


def effusion_made(certainty, session):
    """The last sentence of the report r0, with another certainty for its effusion."""
    _, extraction = session.case("r0", "Ana").prefill.sentences[-1]
    marks = [mark._replace(kind=certainty) if mark.words == "effusion" else mark for mark in marks_of(extraction)]
    return corrected(extraction.text, marks)


def test_a_corrected_sentence_changes_only_its_readers_labels(site):
    session = open_task_on_first_report(site)
    session.correct("Ana", "r0", effusion_made(Certainty.UNCERTAIN, session))
    assert session.case("r0", "Ana").prefill.cells["pleural_effusion"] == -1
    assert session.case("r0", "Ben").prefill.cells["pleural_effusion"] == 1


def test_a_settled_cell_corrects_the_sentence_behind_it(site):
    session = open_task_on_first_report(site, ["Ana"])
    read(session, "Ana", "r0", pleural_effusion=-1)
    assert gather_corrections(site.review).sentences == [effusion_made(Certainty.UNCERTAIN, session)]


def test_a_sentence_that_readers_correct_differently_is_not_learnt(site):
    session = open_task_on_first_report(site)
    session.correct("Ana", "r0", effusion_made(Certainty.UNCERTAIN, session))
    session.correct("Ben", "r0", effusion_made(Certainty.ABSENT, session))
    corrections = gather_corrections(site.review)
    assert corrections.sentences == []
    assert corrections.disputed == 1


@pytest.mark.parametrize(("words", "cause"), [("effus", "not whole words"), ("left effusion", "overlap")])
def test_a_correction_needs_words_of_its_sentence(words, cause):
    marks = [Marked("LEFT", EntityType.LOCATION), Marked(words, Certainty.ABSENT)]
    with pytest.raises(InputError, match=cause):
        corrected("No left effusion.", marks)
