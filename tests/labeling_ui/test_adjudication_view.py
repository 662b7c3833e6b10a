"""What the Adjudicate page is sent of a case that has been settled, overruled or changed, or that must stay unseen."""

from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
import streamlit as st
from case_pages import among

from hilum.curation.report_search import Search
from hilum.errors import InputError
from hilum.labeling_ui.screens import adjudication
from hilum.labeling_ui.widgets.task_links import TaskLinks


@pytest.fixture
def session(site, monkeypatch):
    """Ana and Ben have read r0, and differ on a mass."""
    monkeypatch.setattr(st, "query_params", {})
    site.review.create("t", readers=["Ana", "Ben"], query=among("r0"))
    session = site.review.open("t")
    session.answer("Ana", "r0", {"cardiomegaly": 1, "mass": 1})
    session.answer("Ben", "r0", {"cardiomegaly": 1})
    return session


def view(site, task="t", who="Cy"):
    st.query_params["case"] = "1"
    return adjudication.view_for(site.review, task, who).data


def settle(site, case, task="t", why="", **changes):
    event = {"id": case["version"], "action": "save", "task": task, "case": 1, "version": case["version"], "why": why}
    adjudication.act(site.review, "Cy", event | {"cells": case["form"]["cells"] | changes})


def shown(site, column, task="t"):
    (label,) = [label for label in view(site, task)["case"]["form"]["labels"] if label["column"] == column]
    return label


def in_labels(site, column, report="r0"):
    cell = site.labels().set_index("report_id").loc[report, column]
    return None if pd.isna(cell) else cell


def correct(site, value, reviewers=("Ana", "Ben")):
    for who in reviewers:
        site.curation.propose(who, site.curation.correction(["r0"], "cardiomegaly", value))


def read_in_a_later_task(site, value):
    site.review.create("later", readers=["Ana"], query=among("r0"))
    site.review.open("later").answer("Ana", "r0", {"cardiomegaly": value, "mass": 1})


@pytest.mark.parametrize(("overrule", "source"), [(correct, "a correction"), (read_in_a_later_task, "the task later")])
def test_an_overruled_cell_is_shown_as_it_is_exported_and_can_be_settled_again(site, session, overrule, source):
    settle(site, view(site)["case"], mass=1)
    stale = view(site)["case"]
    session.keep_final_draft("Cy", "r0", stale["form"]["cells"], "")
    overrule(site, 0)
    with pytest.raises(InputError, match="Nothing was saved"):
        settle(site, stale)
    assert view(site)["case"]["form"]["cells"]["cardiomegaly"] == in_labels(site, "cardiomegaly") == 0
    assert shown(site, "cardiomegaly")["remarks"][0].startswith(source)

    settle(site, view(site)["case"], cardiomegaly=1)
    assert shown(site, "cardiomegaly")["settled"] == in_labels(site, "cardiomegaly") == 1
    assert shown(site, "cardiomegaly")["remarks"] == []


def test_a_correction_dates_from_its_agreement_and_holds_while_the_cell_is_reopened(site, session):
    correct(site, 0, ["Ana"])
    settle(site, view(site)["case"], mass=1, cardiomegaly=-1)
    (proposal,) = site.curation.proposals().open()
    assert site.curation.preview(proposal.change).reports == 1
    correct(site, 0, ["Ben"])
    assert in_labels(site, "cardiomegaly") == 0

    settle(site, view(site)["case"], cardiomegaly=1)
    session.reopen("Cy", "r0", ["cardiomegaly"])
    assert in_labels(site, "cardiomegaly") == 0
    assert shown(site, "cardiomegaly")["remarks"] == ["“absent” for now, from a correction on Reports"]


def test_a_denial_that_an_evaluation_keeps_is_shown(site, monkeypatch):
    monkeypatch.setattr(st, "query_params", {})
    (report,) = site.review.create("e", readers=["Ana"], sample="evaluation", size=1).cases
    denied = site.labels().set_index("report_id").loc[report].eq(0).idxmax()
    site.review.open("e").answer("Ana", report, {"mass": 1})
    assert shown(site, denied, "e")["settled"] == in_labels(site, denied, report) == 0
    with pytest.raises(InputError, match="takes no denial away"):
        settle(site, view(site, "e")["case"], "e", **{denied: None})


def test_who_settled_a_case_and_why_is_shown_and_so_is_a_readers_late_change(site, session):
    settle(site, view(site)["case"], why="A nipple shadow", mass=0)
    session.answer("Ben", "r0", {"cardiomegaly": 1})  # the same again
    assert view(site)["case"]["decisions"] == ["Cy settled Mass: “A nipple shadow”"]
    assert view(site)["states"] == ["settled"]

    session.answer("Ben", "r0", {"cardiomegaly": 1, "mass": 1})
    st.query_params.clear()
    late = adjudication.view_for(site.review, "t", "Cy").data
    assert (late["states"], late["case"]["number"], in_labels(site, "mass")) == (["revised"], 1, 0)
    assert shown(site, "mass")["remarks"] == ["changed by Ben after the case was adjudicated"]
    settle(site, late["case"])
    assert (view(site)["states"], view(site)["case"]["decisions"][-1]) == (["settled"], "Cy confirmed the case.")


def test_a_case_is_hidden_from_one_who_is_still_to_read_it_in_an_evaluation(site, session):
    before = view(site)["case"]
    site.review.create("e", readers=["Cy"], sample="evaluation", size=120)
    assert (view(site)["case"], view(site)["states"]) == (None, ["hidden"])
    with pytest.raises(InputError, match="Nothing was saved"):
        settle(site, before, mass=1)
    site.review.withdraw("e")
    assert view(site)["case"] == before


def reports_behind(site, link, viewer="Cy"):
    given = parse_qs(urlsplit(link.address).query)
    labels = given.pop("set")[0]
    fields = {name: tuple(values) if name == "readers" else values[0] for name, values in given.items()}
    return site.curation.reports(labels, viewer).find(Search(**fields))


def test_each_count_of_a_task_leads_to_its_reports(site):
    site.review.create("t", readers=["Ana", "Ben"], query=among("r0", "r1", "r2", "r3"))
    session = site.review.open("t")
    for report in ("r0", "r1", "r2", "r3"):
        session.answer("Ana", report, {"mass": -1} if report in ("r0", "r1") else {})
    for report in ("r0", "r1", "r2"):
        session.answer("Ben", report, {"mass": -1} if report == "r0" else {})
    links = TaskLinks(session, ())
    for group, expected in [
        ({}, "r0 r1 r2 r3"),
        ({"state": "read"}, "r0 r1 r2"),
        ({"readers": ("Ana", "Ben")}, "r0 r1 r2"),
        ({"state": "disputed"}, "r1"),
        ({"state": "settled"}, "r0 r2"),
        ({"state": "settled", "present": "mass"}, "r0"),
    ]:
        link = links.count(len(expected.split()), **group)
        assert reports_behind(site, link) == expected.split()
        assert reports_behind(site, link, viewer="Ana") == []  # who has not finished
    assert TaskLinks(session, site.review.hidden_from("Ana")).count(4) == "4"


def test_no_link_shows_the_adjudicator_of_an_image_its_report_until_it_is_settled(site, monkeypatch):
    monkeypatch.setattr(st, "query_params", {})
    site.review.create("t", readers=["Ana", "Ben"], query=among("r0"), mode="image")
    site.review.open("t").answer("Ana", "r0", {"mass": 1})
    site.review.open("t").answer("Ben", "r0", {})
    assert "reports?" not in str(view(site))
    settle(site, view(site)["case"], mass=1)
    assert "report=r0" in view(site)["address"]
