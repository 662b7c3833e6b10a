"""Signing in, adding reports and settling terms, in a real browser."""

import subprocess

import pandas as pd
import pytest
from browser import (
    App,
    choose,
    click_button,
    expect_text,
    open_screen,
    press_key,
    record_frames,
    reports_with,
    sign_in,
)
from conftest import EXAMPLES, need
from playwright.sync_api import expect

import hilum

pytestmark = pytest.mark.slow

IMAGE_HOST = "http://127.0.0.1:9"
# Every page must show this as plain text. The parser would drop an <img> as a report's own markup.
MARKUP = f'<video src="{IMAGE_HOST}/x"> ![x]({IMAGE_HOST}/y) **bold**'
REPORTS = [
    "Small left pleural effusion.",
    "Small left pleural effusion.",
    "Small left pleural effusion.",
    "Blunting of the right costophrenic angle.",
    f"Blunting of the left costophrenic angle {MARKUP}",
    "There is a small left zorblax.",
]


@pytest.fixture
def workspace(tmp_path):
    workspace = hilum.Workspace.init(tmp_path)
    workspace.add(REPORTS, own_patients=True)
    return workspace


@pytest.fixture
def new_page(new_page):
    """A request for an image of MARKUP still fails the test, but never leaves the browser."""

    def new_guarded_page():
        page = new_page()
        page.route(f"{IMAGE_HOST}/**", lambda route: route.abort())
        return page

    return new_guarded_page


def expect_effusions(page, count):
    expect(reports_with(page, "Pleural effusion")).to_have_text(f"{count} reports")


def expect_sign_in_form(page):
    expect(page.get_by_role("heading", name="Sign in to hilum")).to_be_visible()


def propose_that_blunting_is_effusion(page):
    open_screen(page, "Clusters")
    choose(page, "Cluster", "Blunted costophrenic angle")
    expect(page.get_by_text('<video src="http').first).to_be_visible()
    choose(page, "Terms to look at or change", "costophrenic angle blunting")
    choose(page, "Move to", "Pleural effusion")
    click_button(page, "Move")
    expect_text(page, "2 reports would change label")
    page.get_by_label("Why?").fill("Usually fluid")
    click_button(page, "Confirm")
    expect_text(page, "waiting for a colleague")


def test_two_reviewers_move_a_term_disagree_settle_and_undo(workspace, new_page):
    key_of_ana = workspace.reviewers.add("Ana")
    key_of_ben = workspace.reviewers.add("Ben")
    app = App(workspace)
    with app:
        ana = sign_in(new_page(), app, key_of_ana)
        ben = sign_in(new_page(), app, key_of_ben)
        expect_effusions(ana, 3)
        propose_that_blunting_is_effusion(ana)

        open_screen(ben, "Consensus")
        ben.get_by_label("Your comment").fill(MARKUP)
        click_button(ben, "Disagree")
        open_screen(ana, "Consensus")
        expect_text(ana, "Disagreement")
        expect_text(ana, "Ana agrees: Usually fluid")
        expect_text(ana, f"Ben disagrees: {MARKUP}")
        expect_effusions(ana, 3)

    with app:  # a restart and a reload lose neither the proposal nor the sign-in
        ben.reload()
        click_button(ben, "Agree")
        expect_text(ben, "now in force")
        ana.reload()
        expect_effusions(ana, 5)

        open_screen(ana, "Consensus")
        ana.get_by_role("tab", name="History").click()
        click_button(ana, "Undo")
        expect_effusions(ben, 3)


def test_one_reviewer_works_from_the_keyboard_and_every_page_draws(workspace, new_page):
    with App(workspace) as app:
        page = new_page()
        page.goto(app.link)
        open_screen(page, "Terms to review")
        expect(page.get_by_role("heading", name="zorblax")).to_be_visible()
        page.keyboard.press("n")
        expect(page.get_by_role("button", name="Confirm")).to_be_visible()
        press_key(page, "y", expecting="now in force")
        assert [change.new_id for change in workspace.storage.changes()] == ["zorblax"]

        open_screen(page, "Labels")
        page.get_by_role("tab", name="Write a new label").click()
        page.get_by_label("Name", exact=True).fill("Right effusion")
        click_button(page, "Save as a label")
        assert "right_effusion" in workspace.labels("curated")

        for title in ("Overview", "Clusters", "Hierarchy"):
            open_screen(page, title)
            expect(page.get_by_test_id("stException")).to_have_count(0)
        expect(page.get_by_test_id("stGraphVizChart")).to_contain_text("Pleural effusion")


def test_over_https_nothing_is_served_without_a_good_key(workspace, new_page, tmp_path):
    need("openssl")
    cert = tmp_path / "cert.pem"
    private_key = tmp_path / "key.pem"
    self_sign = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run([*self_sign, "-out", cert, "-keyout", private_key], check=True, capture_output=True)
    key_of_ana = workspace.reviewers.add("Ana")
    workspace.reviewers.add("Ben")  # an only reviewer would be given a link that signs in

    with App(workspace, "--cert", cert, "--key", private_key) as app:
        assert app.link.startswith("https://")
        assert "key=" not in app.link
        page = new_page()
        frames = record_frames(page)
        for path in ("clusters", "labels", "terms?key=wrong"):
            page.goto(app.address + path)
            expect_sign_in_form(page)
        assert frames
        assert b"ffusion" not in b"".join(frames)

        sign_in(page, app, key_of_ana)
        expect_effusions(page, 3)
        assert b"ffusion" in b"".join(frames)

        workspace.reviewers.revoke("Ana")
        page.get_by_test_id("stSidebarNav").get_by_text("Clusters").click()
        expect_sign_in_form(page)


def test_an_empty_workspace_takes_an_upload(tmp_path, new_page):
    workspace = hilum.Workspace.init(tmp_path)
    with App(workspace) as app:
        page = new_page()
        page.goto(app.link)
        page.locator("input[type=file]").set_input_files(EXAMPLES)
        page.wait_for_timeout(1000)  # for the file to arrive
        click_button(page, "Add reports")
        expect_text(page, "Added 300 new reports")
    assert workspace.reports()["report_id"].tolist() == pd.read_csv(EXAMPLES)["report_id"].tolist()
