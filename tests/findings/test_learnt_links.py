"""What a learnt link may add to a report, and what it may never change."""

import pytest
from made_up_vectors import use_made_up_vectors
from marked_reports import compose, findings_in_words, findings_of, report_in_words

import hilum
from hilum.findings import learnt_links
from hilum.reports.parsing import Status


@pytest.fixture(autouse=True)
def _vectors(monkeypatch):
    use_made_up_vectors(monkeypatch)


@pytest.mark.parametrize(("marked", "expected"), [
    ("[Left|l] [quorbex|+].", "present left pneumothorax unclassified"),
    ("[Small|j] [quorbex|+].", "present pneumothorax unclassified"),  # "small" can name a finding too
    ("Possible [quorbex|?].", "uncertain pneumothorax unclassified"),
    ("[Pleural|a] [wugwug|+].", "present pleural_thickening unclassified"),
    ("[Wugwug|+].", "present unclassified"),  # a feature that needs a site
    ("No [quorbex|-].", "absent unclassified"),
    ("[Zorblax|+].", "present unclassified"),  # like nothing
    ("[Quorbex|+] yesterday.", "present unclassified"),  # its sentence counts
    ("[Jhavik|+].", "present unclassified"),  # a mimic
    ("[Dysctu|+].", "present unclassified"),  # a concept that is gone
    ("[Vv quorbex|+].", "present unclassified"),  # a term that has been removed
    ("[Quorbex effusion|+].", "present pleural_effusion"),  # the dictionary comes first
])  # fmt: skip
def test_an_unknown_phrase_is_linked_or_left(marked, expected):
    assert findings_in_words(marked) == [expected]


def test_only_a_learnt_link_has_a_similarity():
    findings = findings_of("[Quorbex|+].", "[Pneumothorax|+].", "[Zorblax|+].")
    assert [finding.link.similarity for finding in findings] == [1.0, None, None]


@pytest.mark.slow
def test_explain_shows_the_similarity_and_the_cell():
    explanation = hilum.explain("There is a large right quorbex. No effusion.", labels="chexpert")
    (finding,) = explanation.sentences[0].findings
    assert finding.link.method == "learnt"
    assert "similarity 1.00" in finding.link.description
    assert {cell.label: cell.value for cell in explanation.cells}["Pneumothorax"] == 1


def test_a_learnt_device_has_its_tip():
    (tube,) = findings_of("A [flimzy|+] ends at the [apex|a].")
    assert tube.details.tip_site == "apex"


def test_a_learnt_link_does_not_make_a_report_recognised():
    assert compose(findings=["A [flimzy|+]."]).status is Status.UNRECOGNISED


def test_a_learnt_link_does_not_clear_a_doubt():
    report = compose(doubtful=["[Pneumothorax|+]."], findings=["[Quorbex|+].", "No [effusion|-]."])
    assert report.status is Status.UNRECOGNISED


def test_a_learnt_link_withdraws_nothing_and_is_not_withdrawn():
    assert "present pneumothorax" in report_in_words(findings=["[Pneumothorax|+]."], addendum=["Maybe [quorbex|?]."])
    standing = report_in_words(findings=["[Quorbex|+]."], addendum=["No [pneumothorax|-]."])
    assert "present pneumothorax unclassified" in standing


def test_the_vectors_are_not_loaded_without_a_phrase_to_guess(monkeypatch):
    monkeypatch.setattr(learnt_links, "shipped_vectors", lambda: pytest.fail("loaded"))
    findings_of("A [large|j] [effusion|+].", "No [blorp|-].", "It is [12.345|+].", "It is [bilateral|+].", "A [QRB|+].")
