"""Time each page of the review app in Chromium, from the click until it is drawn."""

import shutil
import socket
import statistics
import subprocess
import time
from functools import partial

from playwright.sync_api import Page, expect, sync_playwright
from timing import HILUM, timed_call

import hilum

PAGE_TITLES = [
    "Labels",
    "Reports",
    "Terms to review",
    "Clusters",
    "Consensus",
    "Hierarchy",
    "Review tasks",
    "Agreement",
    "Export",
    "Overview",
    "Read cases",  # last, so that its cases can then be answered
]
CASES_IN_TASK = 200
CASES_TIMED = 20
STARTUP_SECONDS = 4
TIMEOUT_MILLISECONDS = 300_000
IS_DRAWN_WITH_WORDS = """words =>
    document.querySelector('[data-test-script-state=notRunning]')
    && document.querySelector('.stMain').innerText.includes(words)"""
LOOK_MILLISECONDS = 500  # the page refuses to save a case that has only just opened
ACCEPT_AND_TIME = """async () => {
    const title = () => document.querySelector('.case .title').textContent
    const [before, start] = [title(), performance.now()]
    document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'a', bubbles: true }))
    do await new Promise(requestAnimationFrame); while (title() === before)
    return performance.now() - start
}"""

expect.set_options(timeout=TIMEOUT_MILLISECONDS)


def time_pages(workspace: hilum.Workspace) -> None:
    """Print the timings. This adds a reviewer and a task to the workspace."""
    workspace.reviewers.add("benchmark", "admin", curates=True)
    workspace.review.create("Timing", readers=["benchmark"], size=CASES_IN_TASK)
    command = [HILUM, "ui", "-w", workspace.path, "--port", str(_free_port())]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as app, sync_playwright() as playwright:
        try:
            announcement = next(line for line in app.stderr if line.startswith("hilum is at"))
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page()
            time.sleep(STARTUP_SECONDS)
            _time_each_step(page, link=announcement.split()[-1])
        finally:
            app.kill()


def _time_each_step(page: Page, link: str) -> None:
    def open_app() -> None:
        page.goto(link)
        _wait_for(page, "Terms waiting")

    def seconds_to_next_case() -> float:
        page.wait_for_timeout(LOOK_MILLISECONDS)
        return page.evaluate(ACCEPT_AND_TIME) / 1000

    timed_call("Overview, after a start, with clustering", open_app)
    for title in PAGE_TITLES:
        timed_call(title, partial(_open_screen, page, title))
    _wait_for(page, f"0 of {CASES_IN_TASK}")
    print(f"the next case: {statistics.mean(seconds_to_next_case() for _ in range(CASES_TIMED)):.3f} s")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def _open_screen(page: Page, title: str) -> None:
    page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
    expect(page.get_by_role("heading", name=title).first).to_be_visible()
    _wait_for(page, title)


def _wait_for(page: Page, words: str) -> None:
    page.wait_for_function(IS_DRAWN_WITH_WORDS, arg=words, timeout=TIMEOUT_MILLISECONDS)
