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
    the_rest = site.review.create("rest", readers=["Ana"], sample="evaluation")
    assert set(the_rest.cases) == set(splits.index[splits == "test"]) - set(task.cases)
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


def test_an_evaluation_keeps_the_denials_and_has_no_dispute_about_them(site, tmp_path):
    cases = site.review.create("e", readers=["Ana", "Ben"], sample="evaluation", size=30).cases
    session = site.review.open("e")
    machine = site.labels().set_index("report_id")
    for report in cases:
        present = {label: 1 for label, cell in machine.loc[report].dropna().items() if cell == 1}
        session.answer("Ana", report, present)
        session.answer("Ben", report, present | {"mass": 0})
    assert session.task.disputed(session.digests) == []
    site.export(tmp_path / "set", min_subjects=0)
    exported = pd.read_csv(tmp_path / "set" / "labels.csv", index_col="report_id")
    assert (machine.loc[cases] == 0).any(axis=None)
    assert exported.loc[cases, machine.columns].astype("Int8").equals(machine.loc[cases].astype("Int8"))


@pytest.mark.parametrize("is_correction", [False, True])
def test_an_evaluations_silence_keeps_a_denial_that_nobody_has_taken_away(site, is_correction):
    rows = [  # a report, a label, what was settled before the evaluation, and the cell after it
        ("r0", "mass", 0, 0),
        ("r0", "nodule", 1, None),
        ("r3", "pneumothorax", 1, 0),  # which the machine denies, as in the next two
        ("r6", "pneumothorax", 0, 0),
        ("r9", "pneumothorax", None, None),
    ]
    site.review.create("all", readers=["Ana"], size=120)
    site.review.create("e", readers=["Ben"], sample="evaluation", size=120)
    for report, label, earlier, _ in rows:
        for who in ("Ana", "Cy") if is_correction else ():
            site.curation.propose(who, site.curation.correction([report], label, earlier))
        if not is_correction:
            read(site.review.open("all"), "Ana", report, **{label: earlier})
    for report, *_ in rows:
        site.review.open("e").answer("Ben", report, {})
    cells = site.labels().set_index("report_id").astype(object).where(pd.notna, None)
    assert [cells.loc[report, label] for report, label, *_ in rows] == [after for *_, after in rows]


def test_an_evaluation_after_a_rare_task_draws_from_all_the_reports(site):
    def evaluation(name):
        task = site.review.create(name, readers=["Ben"], sample="evaluation", size=30)
        site.review.withdraw(name)
        return task.cases, task.is_fair

    before = evaluation("before")
    site.review.create("rare", readers=["Ana"], sample="rare", size=100)
    assert evaluation("after") == before == (before[0], True)


def test_nobody_reads_an_image_knowing_its_report(site):
    reports = site.review.create("reports", readers=["Ana", "Ben"], sample="rare", size=40).cases
    images = site.review.create("images", readers=["Ana"], mode="image", sample="evaluation", size=60)
    assert set(images.cases).isdisjoint(reports)
    assert "not a fair sample" in site.review.audit("images").scope
    assert set(site.review.create("more", readers=["Ana"]).cases).isdisjoint(images.cases)
