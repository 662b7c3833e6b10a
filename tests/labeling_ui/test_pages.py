"""The review app, in a real browser."""

import subprocess

import pandas as pd
import pytest
from browser import App, choose, press, settle, sign_in, visit
from conftest import EXAMPLES, need
from playwright.sync_api import expect

import hilum

HOSTILE = '<img src="http://127.0.0.1:9/x"> ![x](http://127.0.0.1:9/y) **bold**'
REPORTS = [
    *["Small left pleural effusion."] * 3,
    "Blunting of the right costophrenic angle.",
    f"Blunting of the left costophrenic angle {HOSTILE}",
    "There is a small left zorblax.",
]


@pytest.fixture
def workspace(tmp_path):
    workspace = hilum.Workspace.init(tmp_path)
    workspace.add(REPORTS, own_patients=True)
    return workspace


def effusions(page):
    visit(page, "Labels")
    choose(page, "Label", "Pleural effusion")
    return page.get_by_test_id("stMetricValue").first


def test_two_reviewers_move_a_term_disagree_settle_and_undo(workspace, new_page):
    keys = {name: workspace.reviewers.add(name) for name in ("Ana", "Ben")}
    app = App(workspace)
    with app:
        ana, ben = (sign_in(new_page(), app, key) for key in keys.values())
        expect(effusions(ana)).to_have_text("3 reports")
        visit(ana, "Clusters")
        choose(ana, "Cluster", "Blunted costophrenic angle")
        expect(ana.get_by_text('<img src="http').first).to_be_visible()
        choose(ana, "Terms to look at or change", "costophrenic angle blunting")
        choose(ana, "Move to", "Pleural effusion")
        press(ana, "Move")
        expect(ana.get_by_text("2 reports would change label")).to_be_visible()
        ana.get_by_label("Why?").fill("Usually fluid")
        press(ana, "Confirm")
        expect(ana.get_by_text("waiting for a colleague")).to_be_visible()

        visit(ben, "Consensus")
        ben.get_by_label("Your comment").fill(HOSTILE)
        press(ben, "Disagree")
        visit(ana, "Consensus")
        expect(ana.get_by_text("Disagreement")).to_be_visible()
        expect(ana.get_by_text("Ana agrees: Usually fluid")).to_be_visible()
        expect(ana.get_by_text(f"Ben disagrees: {HOSTILE}")).to_be_visible()
        expect(effusions(ana)).to_have_text("3 reports")

    with app:  # a restart and a reload lose neither the proposal nor the sign-in
        ben.reload()
        press(ben, "Agree")
        expect(ben.get_by_text("now in force")).to_be_visible()
        ana.reload()
        expect(effusions(ana)).to_have_text("5 reports")

        visit(ana, "Consensus")
        ana.get_by_role("tab", name="History").click()
        press(ana, "Undo")
        expect(effusions(ben)).to_have_text("3 reports")


def test_one_reviewer_works_from_the_keyboard_and_every_page_draws(workspace, new_page):
    with App(workspace) as app:
        page = new_page()
        page.goto(app.link)
        visit(page, "Terms to review")
        expect(page.get_by_role("heading", name="zorblax")).to_be_visible()
        page.keyboard.press("n")
        expect(page.get_by_role("button", name="Confirm")).to_be_visible()
        settle(page)
        page.keyboard.press("y")
        expect(page.get_by_text("now in force")).to_be_visible()
        assert [change.new_id for change in workspace.changes()] == ["zorblax"]

        visit(page, "Labels")
        page.get_by_role("tab", name="Write a new label").click()
        page.get_by_label("Name", exact=True).fill("Right effusion")
        press(page, "Save as a label")
        assert "right_effusion" in workspace.labels("curated")
        for name in ("Overview", "Clusters", "Hierarchy"):
            visit(page, name)
            expect(page.get_by_test_id("stException")).to_have_count(0)
        expect(page.get_by_test_id("stGraphVizChart")).to_contain_text("Pleural effusion")


def test_over_https_nothing_is_served_without_a_good_key(workspace, new_page, tmp_path):
    need("openssl")
    files = [tmp_path / "cert.pem", tmp_path / "key.pem"]
    making = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run([*making, "-out", files[0], "-keyout", files[1]], check=True, capture_output=True)
    key, _ = (workspace.reviewers.add(name) for name in ("Ana", "Ben"))
    with App(workspace, "--cert", files[0], "--key", files[1]) as app:
        assert app.link.startswith("https://") and "key=" not in app.link
        page, received = new_page(), []
        page.on("websocket", lambda connection: connection.on("framereceived", lambda frame: received.append(frame)))
        for path in ("clusters", "labels", "terms?key=wrong"):
            page.goto(app.address + path)
            expect(page.get_by_role("heading", name="Sign in to hilum")).to_be_visible()
        assert received and b"ffusion" not in b"".join(received)

        expect(effusions(sign_in(page, app, key))).to_have_text("3 reports")
        assert b"ffusion" in b"".join(received)
        workspace.reviewers.revoke("Ana")
        page.get_by_test_id("stSidebarNav").get_by_text("Clusters").click()
        expect(page.get_by_role("heading", name="Sign in to hilum")).to_be_visible()


def test_an_empty_workspace_takes_an_upload(tmp_path, new_page):
    workspace = hilum.Workspace.init(tmp_path)
    with App(workspace) as app:
        page = new_page()
        page.goto(app.link)
        page.locator("input[type=file]").set_input_files(EXAMPLES)
        page.wait_for_timeout(1000)
        press(page, "Add reports")
        expect(page.get_by_text("Added 300 new reports")).to_be_visible()
    assert workspace.reports()["report_id"].tolist() == pd.read_csv(EXAMPLES)["report_id"].tolist()


def test_plain_http_stays_on_this_machine(run):
    run("init", ".")
    assert "--cert and --key" in run("ui", "--host", "0.0.0.0").stderr
