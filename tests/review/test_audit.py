"""The readers' agreement, and the labeler's accuracy against them."""

import pandas as pd
import pytest
from review_steps import read

from hilum.errors import InputError

ESTIMATE = "this is an estimate"


def test_an_evaluation_is_blind_and_untrained(site, tmp_path):
    site.export(tmp_path / "set", min_subjects=5)
    task = site.review.create("e", readers=["Ana"], compared=["Ben", "Cy"], share=True, sample="evaluation", size=10)
    splits = pd.read_csv(tmp_path / "set" / "labels.csv").set_index("report_id")["split"]
    assert set(splits[task.cases]) == {"test"}
    assert sorted(task.compared["Ben"] + task.compared["Cy"]) == sorted(task.cases)
    assert site.review.open("e").case(task.cases[0], "Ana").prefill is None

    all_others = site.review.create("r", readers=["Ana"], size=500)
    assert len(all_others.cases) == 110
    with pytest.raises(InputError, match="No report fits"):
        site.review.create("seen", readers=["Ana"], sample="evaluation")


@pytest.mark.slow
def test_only_a_wholly_settled_evaluation_is_an_estimate(site):
    cases = site.review.create("e", readers=["Ana"], sample="evaluation", size=10).cases
    session = site.review.open("e")
    positives = cases[:6]
    for report in cases:
        assert ESTIMATE not in site.review.audit("e").scope
        session.answer("Ana", report, {"cardiomegaly": 1} if report in positives else {})

    audit = site.review.audit("e")
    assert ESTIMATE in audit.scope
    found_by_machine = [report for report in positives if int(report.removeprefix("r")) % 3 == 0]
    scores = audit.accuracy.set_index("label").loc["cardiomegaly"]
    assert scores["recall"] == len(found_by_machine) / len(positives)
    assert scores["recall_low"] <= scores["recall"] <= scores["recall_high"]

    site.review.create("r", readers=["Ana"])
    assert "says nothing about the other reports" in site.review.audit("r").scope


@pytest.mark.slow
def test_the_commands_make_and_audit_a_task(site, run):
    assert "Unknown reviewer 'Anna'" in run("tasks", "create", "t", "-w", "site", "--reader", "Anna").stderr
    run("tasks", "create", "t", "-w", "site", "--reader", "Ana", "--reader", "Ben", "--size", "9")
    session = site.review.open("t")
    for reader in ("Ana", "Ben"):
        for report in session.task.cases:
            read(session, reader, report)
    assert "Ana 9/9, Ben 9/9" in run("tasks", "list", "-w", "site").stdout
    assert run("tasks", "audit", "t", "-w", "site", "--agreement", "kappas.csv").returncode == 0
    assert set(pd.read_csv("kappas.csv")["kappa"].dropna()) == {1}


def test_no_answer_makes_another_examination_a_chest_radiograph(site):
    reports = pd.DataFrame(
        {
            "report_id": ["ct", "german"],
            "text": ["CT CHEST\nFINDINGS: Cardiomegaly.", "Das Herz ist deutlich vergrößert."],
        }
    )
    site.add(reports)
    query = "MATCH (r:Report) WHERE r.id IN ['ct', 'german'] RETURN r.id AS report"
    site.review.create("t", readers=["Ana"], query=query)
    session = site.review.open("t")
    assert session.case("ct", "Ana").prefill.status == "other_exam"
    for report in reports["report_id"]:
        session.answer("Ana", report, {"cardiomegaly": 1})

    labels = site.labels().set_index("report_id")
    assert labels.attrs["flagged"] == {"ct": "other_exam"}
    assert labels.loc["ct"].isna().all()
    assert labels.loc["german", "cardiomegaly"] == 1
    assert site.review.audit("t").accuracy.set_index("label").loc["cardiomegaly", "fn"] == 1

    site.add(reports, exams="any")
    assert len(site.evidence().query("report_id == 'ct' and section == 'reviewed'")) == 1
