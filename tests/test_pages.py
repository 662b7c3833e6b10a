"""The review app, in a real browser."""

import re
import shutil
import socket
import subprocess
import time

import pandas as pd
import pytest
from conftest import EXAMPLES, HILUM, need
from playwright.sync_api import expect, sync_playwright

import hilum

HOSTILE = '<img src="http://127.0.0.1:9/x"> ![x](http://127.0.0.1:9/y) **bold**'
REPORTS = [
    *["Small left pleural effusion."] * 3,
    "Blunting of the right costophrenic angle.",
    f"Blunting of the left costophrenic angle {HOSTILE}",
    "There is a small left zorblax.",
]

expect.set_options(timeout=30_000)


class App:
    def __init__(self, workspace, *options):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.command = [HILUM, "ui", "-w", workspace.folder.path, "--port", str(self.port), *options]

    def __enter__(self):
        self.process = subprocess.Popen(self.command, stderr=subprocess.PIPE, text=True)
        self.link = next(line for line in self.process.stderr if line.startswith("hilum is at")).split()[-1]
        self.address = self.link.partition("?")[0]
        while self.process.poll() is None:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", self.port)):
                    break
            time.sleep(0.1)
        return self

    def __exit__(self, *_):
        self.process.kill()
        assert "Traceback" not in self.process.communicate()[1]


@pytest.fixture
def new_page():
    """Opens a browser of its own for each reviewer, and checks that none of them asks any other host for anything."""
    need("chromium")
    requested = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def new_page():
            page = browser.new_context(ignore_https_errors=True, viewport={"width": 1400, "height": 1000}).new_page()
            page.on("request", lambda request: requested.append(request.url))
            return page

        yield new_page
        browser.close()
    assert [url for url in requested if not re.match(r"(blob:)?https?://127\.0\.0\.1:\d{4,}/|data:", url)] == []


@pytest.fixture
def workspace(tmp_path):
    workspace = hilum.Workspace.init(tmp_path)
    workspace.add(REPORTS, own_patients=True)
    return workspace


def settle(page):
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def sign_in(page, app, key):
    page.goto(app.address)
    page.get_by_role("textbox").fill(key)
    page.get_by_role("button", name="Sign in").click()
    return page


def visit(page, name):
    page.get_by_test_id("stSidebarNav").get_by_text(name).click()
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    settle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=re.compile(f"{label}$")).click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option, exact=True).click()
    page.mouse.click(1390, 500)  # beside the page, which closes the list
    settle(page)


def press(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}")).first.click()
    settle(page)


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
