"""What the shipped BERT makes of comparisons, lists and advice, where one word changes the meaning."""

import pytest

from hilum.extraction import make_extractor
from hilum.findings import ReportComposer
from hilum.reports.parsing import ParsedReport, Sentence, Status


@pytest.fixture(scope="module")
def read(linker):
    extractor = make_extractor("bert", linker)
    composer = ReportComposer(linker)

    def composed(text):
        report = ParsedReport(Status.READ, [Sentence(text, 0, len(text), "findings")])
        return composer.compose(report, {text: extractor.extract([text])[0]})

    return composed


@pytest.mark.parametrize(("text", "changes"), [
    ("Bilateral pleural effusions, larger on the right.", {None}),
    ("Two nodules, the larger nodule measuring 9 mm.", {None}),
    ("The right effusion is larger.", {"worse"}),
    ("The left pneumothorax is no longer seen.", {"resolved"}),
    ("The left pneumothorax is not seen.", {None}),
])  # fmt: skip
def test_only_a_comparison_in_time_is_a_change(read, text, changes):
    assert {finding.details.change for _, finding in read(text).findings} == changes


@pytest.mark.parametrize(("text", "parts"), [
    ("Right and left pleural effusions are large and small, respectively.", [("right", "severe"), ("left", "mild")]),
    ("The right and left apical pneumothoraces measure 2 cm and 1 cm respectively.", [("right", 20), ("left", 10)]),
    ("There are 8 and 3 mm nodules in the left apex and right base respectively.", [("left", 8), ("right", 3)]),
])  # fmt: skip
def test_respectively_gives_each_side_its_own(read, text, parts):
    details = [finding.details for _, finding in read(text).findings]
    assert [(part.side, part.grade or part.size_mm) for part in details] == parts


@pytest.mark.parametrize(("advice", "exams"), [("CT is not recommended", []), ("CT is recommended", ["ct"])])
def test_advice_that_is_declined_is_none(read, advice, exams):
    recommendations = read(f"There is a left nodule, and {advice}.").recommendations
    assert [recommendation.exam for recommendation in recommendations] == exams


@pytest.mark.parametrize(("text", "disorders"), [
    ("Lung volumes have increased.", []),
    ("Lung volumes are increased.", ["hyperinflation"]),
])  # fmt: skip
def test_a_change_in_a_normal_structure_is_no_finding(read, text, disorders):
    assert [disorder.id for _, finding in read(text).findings for disorder in finding.link.disorders] == disorders
