"""Time each page of the review app in Chromium, from the click until it is drawn."""

import shutil
import socket
import subprocess
import time

from playwright.sync_api import Page, expect, sync_playwright
from timing import HILUM, timed_call

import hilum

PAGES = ["Labels", "Terms to review", "Clusters", "Consensus", "Hierarchy", "Review tasks", "Agreement", "Export"]
expect.set_options(timeout=300_000)


def time_pages(workspace: hilum.Workspace) -> None:
    workspace.reviewers.add("benchmark")
    workspace.review.create("Timing", readers=["benchmark"], size=200)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        command = [HILUM, "ui", "-w", workspace.folder.path, "--port", str(probe.getsockname()[1])]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as app, sync_playwright() as playwright:
        try:
            link = next(line for line in app.stderr if line.startswith("hilum is at")).split()[-1]
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            time.sleep(4)
            timed_call(
                "Overview, after a start, with clustering", lambda: (page.goto(link), _wait_for(page, "Terms waiting"))
            )
            for name in (*PAGES, "Overview", "Read cases"):
                timed_call(name, lambda name=name: _visit(page, name))
            read = iter(range(1, 21))
            timed_call(
                "the next case", lambda: (page.keyboard.press("a"), _wait_for(page, f" {next(read)} of 200")), 20
            )
        finally:
            app.kill()


def _wait_for(page: Page, words: str) -> None:
    state = "document.querySelector('[data-test-script-state=notRunning]')"
    page.wait_for_function(
        f"words => {state} && document.querySelector('.stMain').innerText.includes(words)", arg=words, timeout=300_000
    )


def _visit(page: Page, name: str) -> None:
    page.get_by_test_id("stSidebarNav").get_by_text(name, exact=True).click()
    expect(page.get_by_role("heading", name=name).first).to_be_visible()
    _wait_for(page, name)
