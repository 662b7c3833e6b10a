"""Drafts, conflicts, reopened cells, and readers who leave."""

import pandas as pd
import pytest
from review_steps import open_task_on_first_report, read

from hilum.errors import InputError
from hilum.extraction import Certainty
from hilum.review.marking import with_words_marked
from hilum.review.queues import State, reading_queue

THREE_REPORTS = "MATCH (r:Report) WHERE r.id IN ['r0', 'r1', 'r3'] RETURN r.id AS report"


def cell(site, label, labels="zhang2023"):
    return site.labels(labels).set_index("report_id").loc["r0", label]


def test_a_colleagues_answer_changes_nothing_that_a_blind_reader_is_told(site):
    session = open_task_on_first_report(site)
    read(session, "Ana", "r0")

    def told():
        counters = site.review.progress("Ana")[["disputed", "settled"]].isna().all(axis=None)
        return session.version("r0", "Ana"), reading_queue(session.task, "Ana", session.digests), counters

    before = told()
    read(session, "Ben", "r0", mass=1)
    assert told() == before
    assert site.review.progress("Cy")["disputed"].item() == 1


def test_a_save_is_refused_once_the_report_has_changed(site):
    shown = open_task_on_first_report(site).version("r0", "Ana")
    site.add(site.reports()[["report_id", "patient_id"]].head(1).assign(text="A mass."), replace=True)
    with pytest.raises(InputError, match="Nothing was saved"):
        site.review.open("t").answer("Ana", "r0", {}, version=shown)


def test_a_draft_counts_for_nothing_and_a_finished_reader_is_shown_her_answer(site):
    session = open_task_on_first_report(site, ["Ana"])
    read(session, "Ana", "r0")
    session.keep_draft("Ana", "r0", {"cardiomegaly": 0})
    assert cell(site, "cardiomegaly") == 1
    assert reading_queue(session.task, "Ana", session.digests).states == {"r0": State.CHANGED}
    session.finish("Ana")
    assert session.starting_cells(session.case("r0", "Ana"), "Ana")["cardiomegaly"] == 1


def test_a_reopened_cell_stops_counting_and_the_other_changes_are_kept(site):
    session = open_task_on_first_report(site, ["Ana"])
    read(session, "Ana", "r0", cardiomegaly=0)
    session.keep_final_draft("Cy", "r0", session.settled("r0") | {"mass": 1}, "A mass too")
    session.reopen("Cy", "r0", ["cardiomegaly"])
    assert cell(site, "cardiomegaly") == 1
    assert session.task.disputed(session.digests) == ["r0"]
    cells, why = session.starting_final("r0", "Cy")
    assert ("cardiomegaly" in cells, cells["mass"], why) == (False, 1, "A mass too")


def test_an_abnormality_that_readers_add_later_takes_an_adjudicated_normal_away(site, tmp_path):
    session = open_task_on_first_report(site, ["Ana"], mode="image", labels="chexpert")
    session.answer("Ana", "r0", {})
    session.adjudicate("Cy", "r0", {"No Finding": 1})
    session.answer("Ana", "r0", {"Edema": 1})
    assert session.settled("r0")["No Finding"] == 0
    site.export(tmp_path / "set", labels="chexpert", min_subjects=0)
    assert pd.read_csv(tmp_path / "set" / "image_reference.csv")["No Finding"].item() == 0


def test_a_successor_reads_only_what_is_left_and_the_earlier_answers_stand(site, run):
    done, *left = site.review.create("t", readers=["Ana", "Ben"], query=THREE_REPORTS).cases
    session = site.review.open("t")
    read(session, "Ben", done, mass=1)
    assert "Cy takes over 2 cases" in run("tasks", "replace", "t", "Ben", "Cy", "-w", site.path).stderr
    assert session.task.waiting("Cy", session.digests) == left
    with pytest.raises(InputError, match="not one of the cases"):
        read(session, "Ben", left[0])
    for report in session.task.cases:
        read(session, "Ana", report, mass=1)
    for report in left:
        read(session, "Cy", report, mass=1)
    audit = site.review.audit("t")
    assert audit.reference["mass"].tolist() == [1, 1, 1]
    assert audit.pooled_agreement().iloc[0][["cases", "kappa"]].tolist() == [3, 1]


@pytest.mark.parametrize(("change", "names", "refusal"), [
    ("release", ["Ana"], "no reader to make the reference"),
    ("release", ["Cy"], "not a reader"),
    ("replace", ["Ana", "Ben"], "already had a part"),
    ("replace", ["Ana", "Nobody"], "Nobody"),
])  # fmt: skip
def test_a_change_of_readers_that_would_spoil_the_task_is_refused(site, change, names, refusal):
    site.review.create("t", readers=["Ana"], compared=["Ben"], query=THREE_REPORTS)
    with pytest.raises(InputError, match=refusal):
        getattr(site.review, change)("t", *names)


@pytest.mark.slow
def test_a_removed_patient_leaves_no_draft_and_no_entry(site):
    patient = {"report_id": "gone-7731", "patient_id": "mrn-7731", "text": "The heart is enlarged, says Quorvath."}
    site.add(pd.DataFrame([patient]))
    both = "MATCH (r:Report) WHERE r.id IN ['gone-7731', 'r0'] RETURN r.id AS report"
    site.review.create("t", readers=["Ana", "Ben"], query=both)
    site.reviewers.add("Di")
    site.review.replace("t", "Ben", "Di")
    session = site.review.open("t")
    report = patient["report_id"]
    sentence = session.case(report, "Ana").prefill.sentences[0][1]
    session.correct("Ana", report, with_words_marked(sentence, 13, 21, Certainty.ABSENT))
    session.skip("Ana", report)
    for reader in ("Ana", "Di"):
        read(session, reader, report)
        session.keep_draft(reader, report, {"mass": 1})
        session.keep_draft(reader, "r0", {"nodule": 1})
    session.reopen("Cy", report, ["mass"], "Ask Quorvath")
    session.keep_final_draft("Cy", report, {"mass": 1}, "Quorvath agrees")

    site.remove(patients=[patient["patient_id"]])
    for path in site.path.rglob("*"):
        stored = path.read_bytes() if path.is_file() else b""
        assert b"Quorvath" not in stored and b"-7731" not in stored, path
    session = site.review.open("t")
    assert session.task.cases_of("Di") == ["r0"]
    assert session.starting_cells(session.case("r0", "Di"), "Di")["nodule"] == 1
