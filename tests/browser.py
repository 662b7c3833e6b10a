"""Start the review app, and work it as a reviewer does."""

import re
import socket
import subprocess
import time

from conftest import HILUM
from playwright.sync_api import expect

BESIDE_THE_PAGE = (1390, 500)  # a point on which a click hits no widget

expect.set_options(timeout=90_000)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class App:
    """`hilum ui`, for as long as a `with` block lasts. A second block starts it again on the same port."""

    def __init__(self, workspace, *options):
        self.port = free_port()
        self.command = [HILUM, "ui", "-w", workspace.path, "--port", str(self.port), *options]

    def __enter__(self):
        self.process = subprocess.Popen(self.command, stderr=subprocess.PIPE, text=True)
        announcement = next(line for line in self.process.stderr if line.startswith("hilum is at"))
        self.link = announcement.split()[-1]  # may hold a key that signs in
        self.address = self.link.partition("?")[0]
        while self.process.poll() is None and not is_listening(self.port):
            time.sleep(0.1)
        return self

    def __exit__(self, *_):
        self.process.kill()
        _, self.errors = self.process.communicate()
        assert "Traceback" not in self.errors, self.errors


def record_frames(page):
    """Returns a list that fills with everything that the server sends to this page."""
    frames = []

    def listen_to(websocket):
        websocket.on("framereceived", lambda frame: frames.append(frame))

    page.on("websocket", listen_to)
    return frames


def wait_until_drawn(page):
    page.wait_for_timeout(300)  # for the script to start
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def expect_text(page, text):
    expect(page.get_by_text(text)).to_be_visible()


def sign_in(page, app, key):
    page.goto(app.address)
    page.get_by_role("textbox").fill(key)
    page.get_by_role("button", name="Sign in").click()
    return page


def open_screen(page, title):
    page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    wait_until_drawn(page)


def choose(page, label, option):
    wait_until_drawn(page)  # since a page that is still being drawn closes the list
    page.get_by_role("combobox", name=re.compile(f"{label}$")).click()
    page.keyboard.type(option)
    page.get_by_role("option", name=option, exact=True).click()
    page.mouse.click(*BESIDE_THE_PAGE)  # which closes the list
    wait_until_drawn(page)


def click_button(page, pattern):
    """The first whose name starts with this regular expression. A link that is drawn as a button counts."""
    name = re.compile(f"^{pattern}")
    drawn_as_button = page.get_by_test_id("stLinkButton").get_by_role("link", name=name)
    page.get_by_role("button", name=name).or_(drawn_as_button).first.click()
    wait_until_drawn(page)


def press_key(page, key, *, expecting):
    """Press a key, and wait for the text that it should bring up."""
    wait_until_drawn(page)
    page.keyboard.press(key)
    expect_text(page, expecting)
    wait_until_drawn(page)


def reports_with(page, label):
    """Open the label on the Labels page, and return the element that counts the reports in which it is present."""
    open_screen(page, "Labels")
    choose(page, "Label", label)
    return page.get_by_test_id("stMetricValue").first
