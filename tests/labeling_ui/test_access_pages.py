"""Who may do what, in a real browser, behind nginx. The controls are found on the pages, so new ones are covered."""

import io
import os
import re
import shutil
import zipfile
from contextlib import contextmanager
from urllib.parse import urlencode

import case_pages
import controls
import httpx2
import pandas as pd
import pytest
from browser import App, expect_text, free_port, record_frames
from hospital_network import CLIENT_ID, CLIENT_SECRET, identity_provider, reverse_proxy
from playwright.sync_api import expect

import hilum
from hilum.labeling_ui.access import cookie_name
from hilum.labeling_ui.menu import MENU
from hilum.ontology.changes import Change
from hilum.workspace.account_tables import account_tables
from hilum.workspace.accounts import SESSION_SECONDS, Role

pytestmark = pytest.mark.slow

SCREENS = {screen.module: screen for screens in MENU.values() for screen in screens}
HOSPITAL_ACCOUNTS = {
    "okafor": {"email": "N.Okafor@hospital.example", "email_verified": True},
    "porter": {"email": "porter@hospital.example", "email_verified": True},
}
ROLE_BELOW = {Role.ADMIN: Role.RADIOLOGIST, Role.RADIOLOGIST: Role.READER, Role.READER: None}
CHIEF_BUTTONS = {  # a sweep that does not find these has pressed too little
    "overview": controls.UPLOAD_BUTTON,
    "labels": "Save as a label",
    "consensus": "Agree",
    "tasks": "Make the task",
    "read_cases": "Accept",
    "adjudication": "Settle",
    "export": "Export",
    "study": "Open the case",
}
DATASHEET = "download/first/datasheet.html"
ZIP = "download/first/dataset.zip"
CHANGED_BY_SIGNING_IN = {"reviewers.sqlite", "access.sqlite", "inventory.json", "inventory.lock"}


@pytest.fixture(scope="module")
def site(_pictured, tmp_path_factory):
    """Ana, an admin, has something to do on every page."""
    site = hilum.Workspace(shutil.copytree(_pictured, tmp_path_factory.mktemp("access") / "site"))
    site.keys = {
        "Ana": site.reviewers.add("Ana", "admin", curates=True),
        "Ben": site.reviewers.add("Ben"),
        "Cy": site.reviewers.add("Cy"),
        "Rae": site.reviewers.add("Rae", "reader"),
    }
    site.reviewers.add_login("Dr Okafor", "n.okafor@hospital.example", "reader")
    reports = site.reports()[["report_id", "patient_id", "text", "ward"]]
    reports["text"] += " Dictated as job-" + reports["report_id"] + "."
    site.add(reports.assign(side=reports["ward"].map({"a": "train", "b": "test"})), replace=True)
    dataset = site.storage.folder.datasets / "first"
    site.export(dataset, min_subjects=5, with_text=True)
    site.studies.create("Drafts", dataset / "labels.csv", readers=["Ana"], dataset=dataset, size=3)
    site.review.create("Disputed", readers=["Ben", "Cy"], query=case_pages.among("r0"))
    disputed = site.review.open("Disputed")
    for reader, answer in {"Ben": 1, "Cy": 0}.items():
        shown = disputed.starting_cells(disputed.case("r0", reader), reader)
        disputed.answer(reader, "r0", shown | {"cardiomegaly": answer})
    site.review.create("Own", readers=["Ana"], query=case_pages.among("r3", "r4", "r5"))
    site.review.create("Of Rae", readers=["Rae"], query=case_pages.among("r1"))
    site.curation.propose("Ben", Change(action="exclude", cluster="pleural_effusion", phrases=("effusion",)))
    return site


@pytest.fixture(scope="module")
def app(site, tmp_path_factory):
    port = free_port()
    with identity_provider(HOSPITAL_ACCOUNTS) as issuer, pytest.MonkeyPatch.context() as patch:
        patch.setenv("HILUM_OIDC_CLIENT_SECRET", CLIENT_SECRET)
        options = ["--url", f"https://127.0.0.1:{port}", "--oidc-issuer", issuer, "--oidc-client-id", CLIENT_ID]
        with App(site, *options) as app, reverse_proxy(tmp_path_factory.mktemp("nginx"), port, app.port):
            yield app
    assert "Warning" not in app.errors
    assert "default value" not in app.errors


def saved_files(site):
    """All that the workspace holds, but for its caches and the sessions."""
    files = [path for path in site.path.rglob("*") if path.is_file() and site.storage.folder.index not in path.parents]
    return {path: path.stat().st_mtime_ns for path in files if path.name not in CHANGED_BY_SIGNING_IN}


def token_of(page, site):
    """A script of the page sets the cookie, so the page must be wholly drawn."""
    (token,) = [cookie["value"] for cookie in page.context.cookies() if cookie["name"] == cookie_name(site.path)]
    return token


def visit(page, app, site, reviewer, path):
    with page.expect_websocket(timeout=90_000) as opened:
        page.goto(f"{app.address}{path}?key={site.reviewers.one_time_key(reviewer)}")
    page.socket = opened.value
    controls.wait_for(page, f"Signed in as {reviewer}")
    return page


@contextmanager
def ana_lowered_to(role, page, site):
    """None revokes her. Afterwards she has her key and her session back, so that the page need not be loaded again."""
    token = token_of(page, site)
    (account,) = [account for account in site.reviewers.accounts() if account.name == "Ana"]
    site.reviewers.set_role("Ana", role) if role else site.reviewers.revoke("Ana")
    try:
        yield
    finally:
        with account_tables(site.storage.folder.data / "reviewers.sqlite", write=True) as tables:
            tables.save_account(account)
            tables.delete_secrets_of("Ana")
            tables.save_secret(token, "Ana", "session", SESSION_SECONDS)
            tables.save_secret(site.keys["Ana"], "Ana", "key", SESSION_SECONDS)


def open_as_admin(page, screen, tab=None):
    """Returns its buttons, with all filled in."""
    parameters = {"tab": tab} if tab else {}
    if screen.module == "adjudication":  # which would open on the task that she is still reading
        parameters["task"] = "Disputed"
    controls.go_to(page, f"{screen.url_path}?{urlencode(parameters)}")
    controls.wait_for(page, "Signed in as Ana (admin)", title=screen.title)
    controls.fill_in(page)
    return controls.buttons(page)


def saves_when_pressed_as(role, button, site):
    before = saved_files(site)
    with ana_lowered_to(role, button.page, site):
        controls.press(button)
        controls.wait_for(button.page, f"Signed in as Ana ({role})" if role else controls.SIGN_IN_FORM)
    return saved_files(site) != before


def press_every_button(page, site, screen, tab=None):
    """Each with the role just below the one that it needs, and the page's chief one after a revoke too.

    Returns their labels. It goes on from a page's first tab to the others.
    """
    buttons = open_as_admin(page, screen, tab)
    labels = list(buttons)
    tabs_to_come = [] if tab else controls.other_tabs(page)
    needed = Role.ADMIN if screen.module == "overview" else screen.role  # its only button uploads
    presses = [(label, ROLE_BELOW[needed]) for label in labels]
    presses += [(label, None) for label in labels if is_chief(label, screen) and needed is not Role.READER]
    for number, (label, role) in enumerate(presses):
        if number:
            buttons = open_as_admin(page, screen, tab)
        assert not saves_when_pressed_as(role, buttons[label], site), f"{label} on {screen.title}, as {role}"
    for other in tabs_to_come:
        labels += press_every_button(page, site, screen, other)
    return labels


def is_chief(label, screen):
    return screen.module in CHIEF_BUTTONS and label.startswith(CHIEF_BUTTONS[screen.module])


def click(page, name):
    page.get_by_role("button", name=re.compile(f"^{name}")).first.click()


def choose(page, label, option):
    page.get_by_role("combobox", name=re.compile(f"{label}$")).click()
    page.get_by_role("option", name=option, exact=True).click()


def fetch(app, path, site, token="", method="GET"):
    """With nothing but the cookie, as one who has been sent the address would."""
    cookie = {"Cookie": f"{cookie_name(site.path)}={token}"}
    return httpx2.request(method, app.address + path, headers=cookie, verify=False, trust_env=False)


def test_no_button_or_key_of_an_open_page_saves_once_the_role_is_lost(site, app, new_page):
    page = visit(new_page(), app, site, "Ana", "export")
    pressed = {screen: press_every_button(page, site, screen) for screen in SCREENS.values()}
    found = {screen.module for screen, labels in pressed.items() for label in labels if is_chief(label, screen)}
    assert found == set(CHIEF_BUTTONS), pressed

    open_as_admin(page, SCREENS["read_cases"])
    case_pages.save(page)
    controls.wait_for(page, "1 of 3 read")
    case_pages.expect_case(page, 2)
    before = saved_files(site)
    with ana_lowered_to(None, page, site):
        case_pages.save(page)
        controls.wait_for(page, "no longer signed in")
    assert saved_files(site) == before


def test_a_reader_is_sent_only_her_own_case_and_no_link_to_another_page(site, app, new_page):
    page = new_page()
    frames = record_frames(page)
    visit(page, app, site, "Rae", "")
    controls.wait_for(page, "The lungs are clear")
    own_screens = [screen for screen in SCREENS.values() if screen.role is Role.READER]
    for screen in reversed(own_screens):  # she is on the first
        controls.go_to(page, screen.url_path)
        controls.wait_for(page, "Signed in as Rae", title=screen.title)
        links = page.locator("a[href]:visible").evaluate_all("all => all.map(link => link.pathname.slice(1))")
        assert set(links) == {screen.url_path for screen in own_screens}
    controls.go_to(page, "labels")
    expect_text(page, "This page needs the role radiologist")
    assert set(re.findall(rb"job-(r\d+)", b"".join(frames))) == {b"r1"}


def test_no_address_gives_or_takes_anything_without_an_admins_session(site, app):
    tokens = {name: site.reviewers.sign_in(key) for name, key in site.keys.items()}
    revoked = site.reviewers.sign_in(site.reviewers.add("Di", "admin"))
    site.reviewers.revoke("Di")
    for token in ("", "wrong", site.keys["Ana"], revoked, tokens["Ben"], tokens["Rae"]):
        for method, path in [("GET", DATASHEET), ("GET", ZIP), ("PUT", "_stcore/upload_file/tab/file")]:
            response = fetch(app, path, site, token, method)
            assert (response.status_code, "nothing was done" in response.text) == (403, True)
    assert fetch(app, DATASHEET, site, tokens["Ana"]).headers["Cache-Control"] == "no-store"
    for path in ("media/any.png", "download/first/labels.csv", "download/other/dataset.zip"):
        assert fetch(app, path, site, tokens["Ana"]).status_code == 403


def test_a_download_ends_with_its_session(site, app):
    padding = site.storage.folder.datasets / "first" / "padding"
    padding.write_bytes(os.urandom(64 << 20))  # more than the sockets between hold
    cookie = {"Cookie": f"{cookie_name(site.path)}={site.reviewers.sign_in(site.reviewers.add('Di', 'admin'))}"}
    with httpx2.stream("GET", app.address + ZIP, headers=cookie, verify=False, trust_env=False) as response:
        site.reviewers.revoke("Di")
        with pytest.raises(httpx2.RemoteProtocolError):
            response.read()
    padding.unlink()


def test_the_next_person_at_a_tab_gets_nothing_of_the_last(site, app, new_page):
    page = visit(new_page(), app, site, "Ana", "export")
    token_of_ana = token_of(page, site)
    click(page, "Sign out")
    controls.wait_for(page, controls.SIGN_IN_FORM)
    assert site.reviewers.signed_in(token_of_ana) is None
    page.get_by_role("textbox").fill(site.keys["Rae"])
    with page.expect_event("websocket"):  # which is a new state in the server
        page.get_by_role("button", name="Sign in").click()
    controls.wait_for(page, "Signed in as Rae (reader)")

    token_of_rae = token_of(page, site)
    page.goto(f"{app.address}reading?key={site.reviewers.one_time_key('Ben')}")
    expect_text(page, "Signed in as Ben")
    assert site.reviewers.signed_in(token_of_rae) is None


def sign_in_at_the_hospital(page, subject):
    page.get_by_role("button", name="Use your hospital account").click()
    page.get_by_role("button", name=subject).first.click()


def test_the_hospitals_sign_in_admits_a_listed_account_once(site, app, new_page):
    page = new_page()
    frames = record_frames(page)
    page.goto(app.address)
    sign_in_at_the_hospital(page, "porter")
    expect_text(page, "has no account here")
    sign_in_at_the_hospital(page, "okafor")
    controls.wait_for(page, "Signed in as Dr Okafor (reader)")
    click(page, "Sign out")
    controls.wait_for(page, controls.SIGN_IN_FORM)
    page.reload()  # Streamlit still has the provider's answer
    expect_text(page, "Sign in to hilum")
    assert CLIENT_SECRET.encode() not in b"".join(frames)


def ask_to_split_again(page):
    """Returns the button that confirms."""
    page.get_by_label("Name", exact=True).fill("resplit")
    page.get_by_label("The fewest patients").fill("5")
    choose(page, "Split", "side")
    click(page, "Export")
    expect_text(page, "Each patient will go where the column side says")
    return page.get_by_role("button", name="Confirm")


def test_an_admin_exports_and_downloads_the_images_and_is_logged(site, app, new_page):
    page = visit(new_page(), app, site, "Ana", "export")
    expect_text(page, "only the server's paths of its 120 images")
    page.get_by_label("Name", exact=True).fill("größer")
    page.get_by_label("The fewest patients").fill("5")
    page.get_by_text("with pseudonyms").click()
    click(page, "Export")
    controls.wait_for(page, "Exported 120 reports")
    choose(page, "Dataset", "größer")
    controls.wait_for(page, "All of it")
    expect(page.get_by_test_id("stMain").get_by_test_id("stAlert")).to_contain_text("Exported 120 reports")
    with page.expect_download() as download:
        page.get_by_role("link", name="All of it").click()
    assert download.value.suggested_filename == "größer.zip"
    with zipfile.ZipFile(download.value.path()) as archive:
        images = pd.read_csv(io.BytesIO(archive.read("größer/images.csv")))["image"]
        assert len(images) == 120
        assert not re.search(rb"^r\d+,", archive.read("größer/labels.csv"), re.MULTILINE)
        assert all(archive.read(f"größer/{image}").startswith(b"\x89PNG") for image in images)
    dataset = site.storage.folder.datasets / "größer"
    assert site.reviewers.log.table()[["who", "action", "what"]].tail(2).to_numpy().tolist() == [
        ["Ana", "export", f"{dataset}: 120 reports of 60 patients, no text, 120 images, pseudonyms"],
        ["Ana", "download", str(dataset)],
    ]
    click(page, "Export")
    expect_text(page, "replace it with “Replace a dataset of this name”")
    controls.wait_for(page, "Exported datasets")

    before = saved_files(site)
    confirm = ask_to_split_again(page)
    with ana_lowered_to(None, page, site):  # a dialog runs without the app's script
        confirm.click()
        controls.wait_for(page, controls.SIGN_IN_FORM)
    open_as_admin(page, SCREENS["export"])
    assert saved_files(site) == before
    ask_to_split_again(page).click()
    expect_text(page, "Your split moved")
