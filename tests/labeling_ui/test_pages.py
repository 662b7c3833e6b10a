"""Adding reports, finding and correcting them, and settling terms, in a real browser."""

import re
import shutil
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
    wait_until_drawn,
)
from conftest import need
from playwright.sync_api import expect

import hilum
from hilum.ontology.changes import Change

pytestmark = pytest.mark.slow

IMAGE_HOST = "http://127.0.0.1:9"
# Every page must show this as plain text. The parser would drop an <img> as a report's own markup.
MARKUP = f'<video src="{IMAGE_HOST}/x"> ![x]({IMAGE_HOST}/y) **bold**'
WORDS_CUT_OFF = """[...document.querySelectorAll('.stMain *')]
    .filter(each => each.clientWidth > 1 && each.scrollWidth > each.clientWidth + 1)
    .filter(each => ['hidden', 'clip'].includes(getComputedStyle(each).overflowX))
    .map(each => each.value || each.textContent)"""
REPORTS = [
    "Small left pleural effusion.",
    "Small left pleural effusion.",
    "Small left pleural effusion. There is a small left zorblax.",  # in two reports, so it is the first question
    "Blunting of the right costophrenic angle.",
    f"Blunting of the left costophrenic angle {MARKUP}",
    "There is a small left zorblax.",
]
MORE_REPORTS = [
    ("n1", "q", "2024-02-01", "Nipple-like nodule at the left base."),
    ("n2", "q", "2024-01-01", "No edema. Nipple-like nodule at the left base."),
    ("n3", "q", "2024-03-01", "Possible right nodule."),
    ("n4", "r", "2024-01-01", "Nipple-like nodule at the left base. Right upper lobe nodule. Possible left nodule."),
    ("s1", "s", "2024-01-01", "Scarring at the left apex."),
    ("s2", "t", "2024-01-01", "Left upper lobe cavity."),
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
    expect_text(page, "Pleural effusion would be present in 2 more reports")
    page.get_by_label("Why?").fill("Usually fluid")
    click_for(page, "Confirm", expecting="waiting for a colleague")


def as_drawn(text):
    """A page puts an invisible mark after each full stop and colon, so that no address becomes a link."""
    return re.compile(re.sub("([.:])", "\\1\u2060?", re.escape(text)))


def dialog_of(page):
    return page.get_by_role("dialog")


def confirm(page, *, expecting):
    expect(dialog_of(page).get_by_role("button", name="Confirm")).to_be_enabled()
    press_key(page, "y", expecting=as_drawn(expecting))
    expect(dialog_of(page)).to_have_count(0)


def click_for(page, button, *, expecting):
    """A toast may have gone again by the time that the page is drawn."""
    page.get_by_role("button", name=re.compile(f"^{button}")).first.click()
    expect_text(page, expecting)
    wait_until_drawn(page)


def open_tab(page, title):
    page.get_by_role("tab", name=title).click()
    wait_until_drawn(page)


def go(page, address):
    """As the browser's Forward button does, which is quicker than loading the app again."""
    page.evaluate("to => { history.pushState({}, '', to); dispatchEvent(new PopStateEvent('popstate')) }", address)
    expect(page.get_by_role("heading", level=1)).to_contain_text(address.partition("?")[0], ignore_case=True)
    wait_until_drawn(page)


def type_and_click_at_once(page, label, text, button):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name=button, exact=True).dispatch_event("click")  # so the box keeps the focus


@pytest.mark.longest
def test_reviewers_move_a_term_disagree_settle_undo_and_conflict(workspace, new_page):
    keys = {name: workspace.reviewers.add(name) for name in ("Ana", "Ben", "Cy")}
    curation = workspace.curation
    app = App(workspace)
    with app:
        ana = sign_in(new_page(), app, keys["Ana"])
        ben = sign_in(new_page(), app, keys["Ben"])
        expect(ana.get_by_text("Patients for each label")).to_be_visible()
        expect(ana.get_by_text("Add more reports")).to_have_count(0)  # which is for admins
        propose_that_blunting_is_effusion(ana)

        open_screen(ben, "Consensus")
        open_tab(ben, "History")
        for key in "1d":
            ben.keyboard.press(key)
        open_tab(ben, "Open proposals")
        assert list(curation.proposals().open()[0].votes) == ["Ana"]
        ben.get_by_label("Your comment").fill(MARKUP)
        click_button(ben, "Disagree")
        open_screen(ana, "Consensus")
        expect_text(ana, "Disagreement")
        expect_text(ana, "Ana agrees: Usually fluid")
        expect_text(ana, f"Ben disagrees: {MARKUP}")

    with app:  # a restart and a reload lose neither the proposal nor the sign-in
        ben.reload()
        click_for(ben, "Agree", expecting="now in force")
        expect_effusions(ben, 5)

        ana.goto(f"{app.address}consensus?tab=History")
        ana.get_by_text("What it covers").click()
        expect_text(ana, "It covers “costophrenic angle blunting” (2).")
        click_button(ana, "Undo")
        expect(dialog_of(ana)).to_contain_text("2 reports would change label")
        confirm(ana, expecting="waiting for a colleague to agree: Undo")
        assert len(curation.proposals().decisions()) == 1
        open_screen(ben, "Consensus")
        press_key(ben, "1", expecting=as_drawn("now in force: Undo"))
        expect_effusions(ben, 3)

        open_screen(ana, "Terms to review")
        press_key(ana, "x", expecting="Exclude “zorblax”")
        move = Change(action="move", cluster="unclassified", target="cavity", phrases=("zorblax",))
        for colleague in ("Ben", "Cy"):
            curation.propose(colleague, move)
        confirm(ana, expecting="Ben, Cy settled this meanwhile")
        assert [change.action for change in workspace.storage.changes()] == ["move"]
        assert not curation.proposals().open()


def correct_a_wrong_sentence_in_three_clicks_and_then_its_like(page, site):
    go(page, "labels?label=nodule")
    sentences = page.locator("a.sentence")
    expect(sentences.filter(has_text="uncertain ·")).to_have_text([re.compile("Possible right nodule.*report n3")])
    sentences.filter(has_text="Nipple-like nodule").click()
    page.locator(".stButtonGroup").first.get_by_text("Absent").click()
    dialog_of(page).get_by_role("button", name="Confirm").click()
    expect_text(page, as_drawn("now in force: Mark Nodule as absent in report n1"))

    expect(page.locator(".report mark").last).to_have_text("nodule")
    expect(sentences.filter(has_text="2024-")).to_have_text([re.compile("01-01 · report n2"), re.compile("n3")])
    expect_text(page, "The same sentence gave “present” in 1 other report")
    click_button(page, "Mark those as absent too")
    confirm(page, expecting="Mark Nodule as absent in report n2")
    nodules = site.labels("curated").set_index("report_id")["nodule"]
    assert nodules.dropna().to_dict() == {"n1": 0, "n2": 0, "n3": -1, "n4": 1}

    go(page, "hierarchy?region=lung_abnormality")
    page.locator(".stGraphVizChart a").filter(has_text=re.compile(r"Lung nodule\s+1")).click()
    expect(sentences).to_have_text([re.compile("report n4")])


def search_page_and_reload(page):
    open_screen(page, "Labels")
    choose(page, "Label set", "chexpert")
    choose(page, "Label", "Cardiomegaly")
    page.reload()
    expect(page.get_by_role("combobox", name="Label set")).to_have_value("chexpert")
    expect(page.get_by_role("combobox", name=re.compile("Label$"))).to_have_value("Cardiomegaly")
    page.get_by_role("link", name="40 reports").click()
    expect_text(page, "40 reports of 40 known patients")
    page.get_by_test_id("stPagination").get_by_text("2", exact=True).click()
    expect_text(page, "report r117")
    page.get_by_label("Words").fill('"left effusion" enlarg')
    page.keyboard.press("Enter")
    expect_text(page, "8 reports of")
    assert "words=%22left+effusion%22+enlarg" in page.url.replace("%20", "+")
    page.locator("a.sentence").filter(has_text="report r15").click()
    expect(page.get_by_role("heading", name="Report r15")).to_be_visible()
    expect(page.locator(".stMain canvas").first).to_be_visible()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_role("heading", name="Report r30")).to_be_visible()
    wait_until_drawn(page)


def split_rename_merge_and_undo_a_label(page, site, run):
    go(page, "clusters?cluster=lung_scarring")
    choose(page, "Terms to look at or change", "lung scarring")
    click_button(page, "Exclude")
    expect(dialog_of(page)).to_contain_text("It covers “lung scarring” (1).")
    page.get_by_test_id("stSidebarNav").get_by_text("Terms to review").dispatch_event("click")
    expect(dialog_of(page)).to_have_count(0)
    page.keyboard.press("y")
    go(page, "clusters?cluster=lung_scarring")
    assert not site.storage.changes()

    choose(page, "Terms to look at or change", "lung scarring")
    type_and_click_at_once(page, "Or split them off, as a narrower cluster called", "Apical scar", "Split")
    confirm(page, expecting="now in force: Move “lung scarring” from Lung scarring to a new cluster, Apical scar,")
    site.curation.propose("Ana", Change(action="label", cluster="apical_scar"))
    go(page, "clusters?cluster=apical_scar")
    open_tab(page, "The whole cluster")
    type_and_click_at_once(page, "Name", "Old scar", "Rename")
    confirm(page, expecting="now in force: Rename Apical scar to Old scar")
    assert re.search("Old scar.*--labels curated", run("labels", "-w", site.path).stderr)
    assert re.search("apical_scar +Old scar +1", run("labels", "-w", site.path, "--labels", "curated").stdout)

    choose(page, "It means the same as", "Cavity")
    click_button(page, "Merge")
    confirm(page, expecting="now in force: Merge Old scar into Cavity")
    expect(reports_with(page, "Old scar")).to_have_text("2 reports")

    open_screen(page, "Consensus")
    open_tab(page, "History")
    page.get_by_role("button", name="Undo").nth(3).click()  # the split, below the three that rest on it
    expect(dialog_of(page)).to_contain_text("would lose the label Old scar")
    page.get_by_label("Why?").fill("Too fine")
    page.keyboard.press("Enter")
    expect_text(page, "propose – Too fine")
    expect(page.get_by_text("Undone:")).to_have_count(4)
    assert "apical_scar" not in site.labels("curated")

    site.curation.propose("Ana", Change(action="exclude", cluster="lung_scarring", phrases=("lung scarring",)))
    go(page, "reports?report=s1")
    expect(page.locator(".report")).to_contain_text("Scarring")
    expect(page.locator(".report mark")).to_have_count(0)


def save_and_remove_a_label_in_cypher(page, site):
    open_screen(page, "Labels")
    open_tab(page, "Write a new label")
    page.get_by_label("Name", exact=True).fill("Right effusion")
    click_for(page, "Save as a label", expecting="Saved as right_effusion")
    open_tab(page, "This label set")
    choose(page, "Label", "Right effusion")
    page.get_by_text("Its Cypher").click()
    click_button(page, "Remove this label")
    expect(dialog_of(page)).to_contain_text("for all your colleagues too")
    assert "right_effusion" in site.storage.label_set("curated").columns
    confirm(page, expecting="Removed Right effusion")
    assert "right_effusion" not in site.storage.label_set("curated").columns
    open_screen(page, "Consensus")
    open_tab(page, "History")
    expect_text(page, as_drawn("Removed: the label Right effusion"))


def follow_a_tasks_counts_to_a_settled_report(page, site):
    site.reviewers.add("Ben", "reader")
    site.review.create("t", readers=["Ben"], query="MATCH (r:Report) WHERE r.id IN ['r3', 'r6'] RETURN r.id")
    session = site.review.open("t")
    session.answer("Ben", "r3", {"mass": 1, "cardiomegaly": 1, "pneumothorax": 0})
    session.adjudicate("Ana", "r3", {"cardiomegaly": 0}, "An AP film")
    for address, count in {"tasks": "1", "agreement": "1", "adjudication": "1 settled"}.items():
        page.get_by_test_id("stSidebarNav").locator(f"a[href*={address}]").click()
        expect(page.get_by_role("heading", name="Reports")).to_have_count(0)
        wait_until_drawn(page)
        page.get_by_role("link", name=count, exact=True).first.click()
        expect_text(page, "Only the cases of the task t")
        expect(page.locator("a.sentence")).to_have_text([re.compile("report r3 ")])
    expect(page.get_by_role("combobox", name="Label set")).to_have_value("zhang2023")
    page.locator("a.sentence").click()
    cards = page.locator(".stVerticalBlock:has(> .stElementContainer .stButtonGroup) strong")
    expect(cards).to_have_text(["Mass", "Cardiomegaly", "Pneumothorax"])
    expect_text(page, as_drawn("Ana settled Cardiomegaly: “An AP film”"))


def see_every_word_in_a_narrow_dark_window(page):
    page.set_viewport_size({"width": 820, "height": 1000})
    last_drawn = {"overview": "Review them", "export": "with pseudonyms", "reports?status=other_exam": "0 reports of"}
    last_drawn["reports?report=r3"] = "This patient's films"
    for address, words in last_drawn.items():
        go(page, address)
        expect_text(page, words)
        assert page.evaluate(WORDS_CUT_OFF) == []
    page.emulate_media(color_scheme="dark")
    go(page, "hierarchy?region=lung_abnormality")
    expect(page.locator(".stGraphVizChart .rare text").first).to_have_css("fill", "rgb(223, 230, 233)")


def test_one_reviewer_finds_corrects_and_curates(_pictured, tmp_path, new_page, run):
    """The steps share a server and a browser, which are slow to start, so each keeps to labels of its own."""
    site = hilum.Workspace(shutil.copytree(_pictured, tmp_path / "site"))
    site.add(pd.DataFrame(MORE_REPORTS, columns=["report_id", "patient_id", "date", "text"]))
    site.reviewers.add("Ana", "admin", curates=True)
    with App(site) as app:
        page = new_page()
        page.goto(app.link)
        expect_text(page, "Terms waiting for you")
        split_rename_merge_and_undo_a_label(page, site, run)
        correct_a_wrong_sentence_in_three_clicks_and_then_its_like(page, site)
        save_and_remove_a_label_in_cypher(page, site)
        search_page_and_reload(page)
        follow_a_tasks_counts_to_a_settled_report(page, site)
        see_every_word_in_a_narrow_dark_window(page)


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


@pytest.mark.longest
def test_an_empty_neo4j_workspace_takes_an_upload_an_answer_and_a_correction(tmp_path, server, new_page):
    workspace = hilum.Workspace.init(tmp_path, graph=server.url)
    table = pd.DataFrame({"nr": range(10, 16), "who": "p", "befund": REPORTS})
    file = {"name": "ward.csv", "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}

    def upload():
        page.locator("input[type=file]").set_input_files(file)
        expect_text(page, as_drawn("ward.csv has 6 rows"))
        wait_until_drawn(page)

    def choose_columns():
        for control, column in {"Report text": "befund", "Report id": "nr", "Patient": "who"}.items():
            choose(page, control, column)

    with App(workspace) as app:
        page = new_page()
        page.goto(app.link)
        upload()
        expect(page.get_by_role("cell", name="Small left pleural effusion.")).to_have_count(3)
        click_for(page, "Add reports", expecting="or name it with “Report text”")
        choose_columns()
        click_for(page, "Add reports", expecting="Added 6 new reports")
        page.get_by_text("Add more reports").click()
        upload()
        choose_columns()
        click_for(page, "Add reports", expecting="Added 0 new reports; 6 were already here")

        open_screen(page, "Terms to review")
        expect(page.get_by_role("heading", name="zorblax")).to_be_visible()
        press_key(page, "n", expecting="to a new cluster, Zorblax")
        confirm(page, expecting="now in force")
        press_key(page, "b", expecting="Undo the decision")
        page.keyboard.press("Escape")
        assert workspace.query("MATCH (:Finding)-[:INSTANCE_OF]->(d:Disorder {id: 'zorblax'}) RETURN d.id").size == 2

        go(page, "reports?report=10&label=pleural_effusion")
        page.locator(".stButtonGroup").first.get_by_text("Uncertain").click()
        confirm(page, expecting="now in force")
        expect_effusions(page, 2)
    assert workspace.reports()[["report_id", "patient_id"]].to_numpy().tolist() == [
        [str(nr), "p"] for nr in table["nr"]
    ]
