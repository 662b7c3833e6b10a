"""What a chest radiograph gets from an impression that it shares with another examination. No model is run."""

import pytest
from marked_reports import compose, in_words

CLEAR = "No [pneumothorax|-]."
PNEUMOTHORAX = "[Left|l] [pneumothorax|+]."
OPACITY = "[Right|l] [lung|a] [opacity|+]."
NODULE = "[Left|l] [lung|a] [nodule|+]."
EFFUSION = "[Left|l] [pleural|a] [effusion|+]."
PNEUMONIA = "[Pneumonia|+]."


@pytest.mark.parametrize(("film", "scan", "impression", "added"), [
    (CLEAR, PNEUMOTHORAX, PNEUMOTHORAX, []),
    (PNEUMOTHORAX, PNEUMOTHORAX, "[Bilateral|l] [pneumothoraces|+].", []),  # the film keeps its own side
    (CLEAR, "CT: [Left|l] [pneumothorax|~].", PNEUMOTHORAX, []),
    (CLEAR, "CT [abdomen|a]: [Left|l] [pneumothorax|+].", PNEUMOTHORAX, []),
    (CLEAR, OPACITY, PNEUMONIA, []),
    (OPACITY, EFFUSION, PNEUMONIA, ["present pneumonia"]),
    (OPACITY, OPACITY, PNEUMONIA, ["present pneumonia"]),
    (PNEUMOTHORAX, CLEAR, CLEAR, []),  # the scan's denial is not the film's
])  # fmt: skip
def test_the_findings_of_each_examination_decide(film, scan, impression, added):
    alone = [in_words(finding) for _, finding in compose(findings=[film]).findings]
    report = compose(findings=[film], other_exam=[scan], shared=[impression])
    assert report.status == "read"
    assert [in_words(finding) for _, finding in report.findings] == alone + added


@pytest.mark.parametrize(("film", "scan"), [(OPACITY, NODULE), (CLEAR, CLEAR)])
def test_a_diagnosis_that_fits_both_or_neither_is_flagged(film, scan):
    assert compose(findings=[film], other_exam=[scan], shared=[PNEUMONIA]).status == "unrecognised"


def test_a_film_with_no_findings_of_its_own_is_flagged():
    assert compose(other_exam=[PNEUMOTHORAX], shared=[PNEUMOTHORAX]).status == "unrecognised"
