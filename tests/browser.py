"""Start the review app, and work it as a reviewer does."""

import re
import socket
import subprocess
import time

from conftest import HILUM
from playwright.sync_api import expect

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


def settle(page):
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def sign_in(page, app, key):
    page.goto(app.address)
    page.get_by_role("textbox").fill(key)
    page.get_by_role("button", name="Sign in").click()
    return page


def visit(page, name):
    page.get_by_test_id("stSidebarNav").get_by_text(name, exact=True).click()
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
