"""What a report advises, and for which findings."""

import tomllib
from importlib.resources import files

import pytest
from marked_reports import compose, in_words

from hilum.errors import OntologyError
from hilum.ontology import SHIPPED, load_ontology
from hilum.ontology.details import EXAMINED_BY, INCIDENTAL

NODULE = "[Left|l] [nodule|+]."
EFFUSION = "[Right|l] [effusion|+]."


def advised(*marked):
    recommendations = compose(findings=marked).recommendations
    return [(exam, months, list(map(in_words, findings))) for _, exam, months, findings in recommendations]


@pytest.mark.parametrize(("marked", "expected"), [
    ("[CT|r] in [3 months|r] is advised.", [("ct", 3)]),
    ("A [6-12 month|r] follow-up [CT|r] is advised.", [("ct", 12)]),
    ("Suggest repeat [CXR|r] in [6/52|r].", [("radiograph", 1.4)]),
    ("[Follow-up|r] in [one year|r].", [(None, 12)]),
    ("[Follow-up|r] with [PET-CT|r].", [("pet", None)]),
    ("[CT|r] at [6 months|r] and again at [18 months|r].", [("ct", 6), ("ct", 18)]),
    ("Advise [CT|r] or [biopsy|r].", [("ct", None), ("biopsy", None)]),
    ("No further imaging is needed.", []),
])  # fmt: skip
def test_examination_and_interval(marked, expected):
    assert [(exam, months) for exam, months, _ in advised(NODULE, marked)] == expected


@pytest.mark.parametrize(("sentences", "findings"), [
    (["[Nodule|+1], for which [CT|r1] is advised, and an [effusion|+2]."], ["present lung_nodule"]),
    ([NODULE, EFFUSION, "[CT|r] is advised for the [nodule|~]."], ["present left lung_nodule"]),
    ([EFFUSION, NODULE, "No [pneumothorax|-].", "[CT|r] is advised."], ["present left lung_nodule"]),
    ([NODULE, "[PICC|+].", "[CT|r] is advised to exclude [malignancy|~]."], ["present left lung_nodule"]),
    ([NODULE, "[Right|l] [nodule|+].", "[Left|l] [nodule|+], for which [CT|r] is advised."],
     ["present left lung_nodule", "present left lung_nodule"]),
    (["No [nodule|-].", "[CT|r] is advised."], []),
])  # fmt: skip
def test_what_it_is_for(sentences, findings):
    assert advised(*sentences) == [("ct", None, findings)]


@pytest.mark.parametrize(("sentences", "findings"), [
    ([NODULE, "[Degenerative changes|+] of the [spine|a].", "[CT|r] is advised."], ["present left lung_nodule"]),
    ([NODULE, "[Cardiomegaly|+].", "[CT|r] is advised."], ["present left lung_nodule"]),
    (["[Cardiomegaly|+].", NODULE, "[Echo|r] is advised."], ["present cardiomegaly"]),
    ([EFFUSION, "[Tortuous|+] [aorta|a].", "[Follow-up|r] is advised."], ["present right pleural_effusion"]),
    ([EFFUSION, "[Scoliosis|+].", "[MRI|r] is advised."], ["present right pleural_effusion"]),
    (["[Calcified|j] [granuloma|+].", "[Old|j] [rib|a] [fracture|+].", "[CT|r] is advised."], []),
])  # fmt: skip
def test_advice_that_names_no_finding_goes_to_one_that_it_suits(sentences, findings):
    ((_, _, advised_for),) = advised(*sentences)
    assert advised_for == findings


def test_the_ontology_can_name_every_examination_that_a_report_can_advise():
    advice = tomllib.loads(files("hilum.extraction").joinpath("advice.toml").read_text(encoding="utf-8"))
    assert set(EXAMINED_BY) == {*advice["examinations"], INCIDENTAL}


def test_an_unknown_examination_is_refused(tmp_path):
    (tmp_path / "site.ttl").write_text('<urn:hilum:disorder:goiter> <urn:hilum:schema:examinedBy> "scan" .')
    with pytest.raises(OntologyError, match="unknown hl:examinedBy"):
        load_ontology([SHIPPED, tmp_path])
