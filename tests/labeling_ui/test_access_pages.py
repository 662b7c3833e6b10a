"""Who may do what, in a real browser, behind nginx."""

import io
import os
import re
import shutil
import zipfile
from contextlib import contextmanager

import httpx2
import pandas as pd
import pytest
from browser import App, choose, click_button, expect_text, free_port, record_frames, wait_until_drawn
from hospital_network import CLIENT_ID, CLIENT_SECRET, identity_provider, reverse_proxy

import hilum
from hilum.labeling_ui.access import cookie_name
from hilum.labeling_ui.menu import MENU
from hilum.ontology.changes import Change
from hilum.workspace.account_tables import account_tables
from hilum.workspace.accounts import SESSION_SECONDS

pytestmark = pytest.mark.slow

SCREENS = {screen.module: screen for screens in MENU.values() for screen in screens}
HOSPITAL_ACCOUNTS = {
    "okafor": {"email": "N.Okafor@hospital.example", "email_verified": True},
    "porter": {"email": "porter@hospital.example", "email_verified": True},
}
DATASHEET = "download/first/datasheet.html"
ZIP = "download/first/dataset.zip"
CHANGED_BY_SIGNING_IN = {"reviewers.sqlite", "access.sqlite", "inventory.json", "inventory.lock"}


def report_query(*report_ids):
    return f"MATCH (r:Report) WHERE r.id IN {list(report_ids)} RETURN r.id AS report"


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
    site.review.create("Disputed", readers=["Ben", "Cy"], query=report_query("r0"))
    disputed = site.review.open("Disputed")
    for reader, answer in {"Ben": 1, "Cy": 0}.items():
        shown = disputed.starting_cells(disputed.case("r0", reader), reader)
        disputed.answer(reader, "r0", shown | {"cardiomegaly": answer})
    site.review.create("Own", readers=["Ana"], query=report_query("r3", "r4", "r5"))
    site.review.create("Of Rae", readers=["Rae"], query=report_query("r1"))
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


def saved_files(site):
    """All that the workspace holds, but for its caches and the sessions."""
    files = [path for path in site.path.rglob("*") if path.is_file() and site.storage.folder.index not in path.parents]
    return {path: path.stat().st_mtime_ns for path in files if path.name not in CHANGED_BY_SIGNING_IN}


def token_of(page, site):
    (token,) = [cookie["value"] for cookie in page.context.cookies() if cookie["name"] == cookie_name(site.path)]
    return token


def page_of_ana(new_page, app, site, module):
    page = new_page()
    page.goto(f"{app.address}{SCREENS[module].url_path}?key={site.reviewers.one_time_key('Ana')}")
    expect_text(page, "Signed in as Ana")
    wait_until_drawn(page)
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


def fetch(app, path, site, token="", method="GET"):
    """With nothing but the cookie, as one who has been sent the address would."""
    cookie = {"Cookie": f"{cookie_name(site.path)}={token}"}
    return httpx2.request(method, app.address + path, headers=cookie, verify=False, trust_env=False)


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
    page = page_of_ana(new_page, app, site, "export")
    token_of_ana = token_of(page, site)
    click_button(page, "Sign out")
    assert site.reviewers.signed_in(token_of_ana) is None
    page.get_by_role("textbox").fill(site.keys["Rae"])
    with page.expect_event("websocket"):  # which is a new state in the server
        page.get_by_role("button", name="Sign in").click()
    expect_text(page, "Signed in as Rae (reader)")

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
    expect_text(page, "Signed in as Dr Okafor (reader)")
    wait_until_drawn(page)
    click_button(page, "Sign out")
    page.reload()  # Streamlit still has the provider's answer
    expect_text(page, "Sign in to hilum")
    assert CLIENT_SECRET.encode() not in b"".join(frames)


def test_an_admin_exports_and_downloads_the_images_and_is_logged(site, app, new_page):
    page = page_of_ana(new_page, app, site, "export")
    expect_text(page, "only the server's paths of its 120 images")
    page.get_by_label("Name", exact=True).fill("größer")
    page.get_by_label("The fewest patients").fill("5")
    page.get_by_text("with pseudonyms").click()
    click_button(page, "Export")
    expect_text(page, "Exported 120 reports")
    choose(page, "Dataset", "größer")
    with page.expect_download() as download:
        click_button(page, "All of it")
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
    click_button(page, "Export")
    expect_text(page, "replace it with “Replace a dataset of this name”")

    page.get_by_label("Name", exact=True).fill("resplit")
    choose(page, "Split", "side")
    before = saved_files(site)
    click_button(page, "Export")
    expect_text(page, "Replace the recorded split?")
    with ana_lowered_to(None, page, site):  # a dialog runs without the app's script
        click_button(page, "Confirm")
        expect_text(page, "Sign in to hilum")
    assert saved_files(site) == before
    click_button(page, "Sign in")
    page.get_by_label("Name", exact=True).fill("resplit")
    page.get_by_label("The fewest patients").fill("5")
    choose(page, "Split", "side")
    click_button(page, "Export")
    click_button(page, "Confirm")
    expect_text(page, "Your split moved")
