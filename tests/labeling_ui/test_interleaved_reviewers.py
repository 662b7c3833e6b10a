"""Readers and adjudicators act at random, in windows that go stale. The export holds what the screens call settled.

The windows send the screens the events that the component would, with no browser between.
"""

import json
import random
import re
import uuid

import pandas as pd
import pytest
import streamlit as st
from case_pages import among

import hilum
from hilum.errors import InputError
from hilum.labeling_ui.screens import adjudication, read_cases

REPORTS = ["r0", "r1", "r2", "r3", "r4", "r5"]  # of three patients
LABELS = ["Cardiomegaly", "Edema", "Support Devices"]
READERS = ["Ana", "Ben"]
STEPS = 160
STEPS_AN_OVERRULING = 13


class Window:
    """It shows what the server last sent it, as a browser does."""

    def __init__(self, server, screen, who):
        self.server, self.screen, self.who = server, screen, who
        self.address = {}
        self.reload()

    def reload(self):
        st.query_params = self.address
        self.view = json.loads(json.dumps(self.screen.view_for(self.server.review, "t", self.who).data))
        self.case = self.view["case"]
        self.changes_seen = len(self.server.changes)

    @property
    def report(self):
        return self.server.cases[self.case["number"] - 1]

    def send(self, action, **details):
        """Returns whether the server did it. If not, it has written nothing."""
        shown = {"case": self.case["number"], "version": self.case["version"]} if self.case else {}
        self.event = {"id": uuid.uuid4().hex, "action": action, "task": "t", "why": ""} | shown | details
        st.query_params = self.address
        last_entry = self.server.review.log.catch_up()
        try:
            self.screen.act(self.server.review, self.who, self.event)
        except InputError:
            assert self.server.review.log.catch_up() == last_entry
            return False
        finally:
            self.reload()
        return True


class Server:
    def __init__(self, site, cases):
        self.path, self.cases = site.path, cases
        self.changes = []  # a report, and its reader or None for an adjudicator
        self.restart()

    def restart(self):
        site = hilum.Workspace(self.path)
        self.review, self.curation = site.review, site.curation

    @property
    def session(self):
        return self.review.open("t")

    def settled(self):
        session = self.session
        return {report: session.settled(report) for report in self.cases}

    def overrule(self, rng, mode):
        """Change a cell from outside the task: by a correction on Reports, or by Flo's answer in a second task."""
        report = rng.choice(self.cases)
        before = self.session.final_version(report)
        cells = {rng.choice(LABELS): rng.choice([1, -1, 0])}
        if mode == "report" and rng.random() < 0.5:
            for who in READERS:
                self.curation.propose(who, self.curation.correction([report], *next(iter(cells.items())), "chexpert"))
        else:
            self.review.open("other").answer("Flo", report, cells)
        if self.session.final_version(report) != before:
            self.changes.append((report, None))


def change_at_random(window, rng):
    form = window.case["form"]
    choices = [1, -1, 0] if form["isImage"] else [1, -1, 0, None]
    changes = {label["column"]: rng.choice(label["answers"])[1] for label in form["labels"] if label.get("isOpen")}
    cells = form["cells"] | changes
    if rng.random() < 0.6:
        cells[rng.choice(LABELS)] = rng.choice(choices)
    is_abnormal = any(cells.get(label["column"]) for label in form["labels"] if label["isAbnormal"])
    return cells | {"No Finding": choices[-1] if is_abnormal else 1}


def take_step(window, rng):
    """Returns what happened, having checked that it happened to the case in view and to no other."""
    server = window.server
    is_reader = window.screen is read_cases
    action = rng.choice(["save"] * 4 + ["draft", "draft", "open", "skip", "reload", "draft" if is_reader else "reopen"])
    if action == "reload":
        window.reload()
        return action
    if action == "open" or not window.case:
        window.send("open", number=rng.randint(1, len(REPORTS)))
        return "open"

    report = window.report
    assert window.case["form"]["isImage"] or re.search(rf"\b{report}$", window.case["title"])
    unseen = server.changes[window.changes_seen :]
    is_stale = (report, window.who) in unseen if is_reader else any(changed == report for changed, _ in unseen)
    cells = change_at_random(window, rng)
    label = rng.choice(LABELS)
    before = server.settled()
    is_done = window.send(action, cells=cells, label=label)
    after = server.settled()
    assert is_done == (action == "skip" or not is_stale)
    assert after | {report: None} == before | {report: None}
    if not is_done or action in ("draft", "skip"):
        assert after == before
    if not is_done:
        return "conflict"
    if action in ("save", "reopen"):
        server.changes.append((report, window.who if is_reader else None))
        window.changes_seen += 1
    if action == "draft":
        assert window.case["form"]["cells"].items() >= cells.items()
    elif action == "reopen":
        assert label not in after[report]
    elif action == "save" and is_reader:
        session = server.session
        assert session.task.read_by(window.who, report, session.digests).items() >= cells.items()
    elif action == "save":
        assert after[report] == cells
        return "settle"
    return action


def called_settled(server):
    """By report, the cells that the page of an adjudicator with no drafts shows as settled."""
    window = Window(server, adjudication, "Eve")
    cells = {}
    for number in range(1, len(REPORTS) + 1):
        if window.send("open", number=number):
            form = window.case["form"]
            columns = [label["column"] for label in form["labels"] if not label["isOpen"]]
            cells[window.report] = {column: form["cells"][column] for column in columns}
            is_whole = len(columns) == len(form["labels"])
            assert is_whole == (window.view["states"][number - 1] in ("agreed", "settled", "revised"))
    return cells


@pytest.mark.parametrize(("screen", "who"), [(read_cases, "Ana"), (adjudication, "Cy")])
def test_a_save_whose_reply_was_lost_is_neither_refused_nor_repeated(site, monkeypatch, screen, who):
    monkeypatch.setattr(st, "query_params", {})
    server = Server(site, site.review.create("t", readers=READERS, query=among("r0", "r3")).cases)
    for report in server.cases if screen is adjudication else ():
        server.session.answer("Ana", report, {"mass": 1})
        server.session.answer("Ben", report, {})
    window = Window(server, screen, who)
    assert window.send("save", cells=window.case["form"]["cells"] | {"mass": -1})
    last_entry = server.review.log.catch_up()

    server.restart()
    window.address["case"] = "1"  # as the browser still has it
    screen.act(server.review, who, window.event)
    window.reload()
    assert (server.review.log.catch_up(), window.case["number"]) == (last_entry, 2)


def rows_of(matrix):
    return matrix.set_index("report_id").astype(object).where(pd.notna, None).to_dict("index")


@pytest.mark.slow
@pytest.mark.parametrize(("mode", "seed"), [("report", 0), ("image", 1)])
def test_the_export_holds_exactly_what_the_screens_call_settled(site, tmp_path, monkeypatch, mode, seed):
    monkeypatch.setattr(st, "query_params", {})
    rng = random.Random(seed)
    for name in ("Di", "Eve", "Flo"):
        site.reviewers.add(name)
    expected = rows_of(site.labels("chexpert"))
    server = Server(
        site, site.review.create("t", readers=READERS, query=among(*REPORTS), mode=mode, labels="chexpert").cases
    )
    site.review.create("other", readers=["Flo"], query=among(*REPORTS), mode=mode, labels="chexpert")
    windows = [Window(server, read_cases, reader) for reader in READERS * 2]
    windows += [Window(server, adjudication, who) for who in ("Cy", "Cy", "Di")]
    happened = set()
    for step in range(STEPS):
        if step == STEPS // 2:
            server.restart()
        if step % STEPS_AN_OVERRULING == 0:
            server.overrule(rng, mode)
        happened.add(take_step(rng.choice(windows), rng))
    assert happened >= {"conflict", "settle", "reopen", "draft", "skip"}

    settled = called_settled(server)
    site.export(tmp_path / "set", labels="chexpert", min_subjects=0)
    other = site.review.open("other")
    assert any(
        verdict.task is not server.session.task
        for report in settled
        for verdict in server.session.verdicts(report).values()
    )
    if mode == "image":
        whole = {report: cells for report, cells in settled.items() if len(cells) == len(expected[report])}
        whole = {report: other.settled(report) for report in other.task.agreed} | whole
        assert rows_of(pd.read_csv(tmp_path / "set" / "image_reference.csv")) == whole != {}
    else:
        for report in REPORTS:  # a cell that is open in this task has what was given elsewhere
            cells = {label: verdict.cell for label, verdict in other.verdicts(report).items()} | settled.get(report, {})
            expected[report] |= cells
            if cells.get("Cardiomegaly") or cells.get("Edema"):
                expected[report]["No Finding"] = None
    assert rows_of(pd.read_csv(tmp_path / "set" / "labels.csv")[["report_id", *expected["r0"]]]) == expected
