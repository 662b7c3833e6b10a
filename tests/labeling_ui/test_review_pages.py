"""Review tasks and the reader study, in a real browser. Each patient has two reports."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from browser import App, choose, click_button, expect_text, open_screen, record_frames
from case_pages import (
    among,
    brightnesses,
    expect_case,
    expect_cell,
    expect_message,
    film,
    label_row,
    number_keys,
    press,
    press_as_the_case_is_drawn,
    save,
    visit,
    wait_until,
)
from PIL import Image
from playwright.sync_api import expect

import hilum

pytestmark = pytest.mark.slow

LAPTOP = {"width": 1280, "height": 720}
LONG_REPORT = "The heart is enlarged.\n" + "The lungs are clear.\n" * 60
COUNT_DIALOGS = """new MutationObserver(changes => {
    const added = changes.flatMap(change => [...change.addedNodes])
    window.dialogsOpened ||= added.some(node => node.textContent.includes('Connection error'))
}).observe(document.body, { childList: true, subtree: true })"""
FAINT_STEP = 40  # of 65,535, which 8 bits cannot hold


def deep_film():
    """Its middle row has two halves that differ by a faint step."""
    levels = np.full((64, 64), 32_800, np.uint16)
    levels[:, 32:] += FAINT_STEP
    levels[:8], levels[-8:] = 0, 65_535
    return Image.fromarray(levels)


@pytest.fixture(scope="module")
def site(_pictured, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    site = hilum.Workspace(shutil.copytree(_pictured, folder / "site"))
    for name in ("Ana", "Ben", "Cy", "Di"):
        site.reviewers.add(name, "admin")
    films = folder / "films"
    films.mkdir()
    for name in ("deep_1_lateral", "deep_2_pa", "lost"):
        deep_film().save(films / f"{name}.png")
    texts = {"long1": LONG_REPORT, "long2": LONG_REPORT + "No effusion.", "deep": "No mass.", "lost": "No nodule."}
    reports = pd.DataFrame({"report_id": list(texts), "text": texts.values(), "patient_id": ["q0", "q0", "q1", "q1"]})
    site.add(reports, images=films)
    (films / "lost.png").unlink()
    return site


@pytest.fixture(scope="module")
def app(site):
    with App(site) as app:
        yield app


@pytest.fixture(autouse=True)
def _without_earlier_tasks(site):
    for task in site.review.log.tasks():
        site.review.withdraw(task.name)


@pytest.fixture
def open_page(site, app, new_page):
    """Opens a reviewer's page, and afterwards checks that none of its scripts has failed."""
    errors = []

    def open_as(reviewer, path, **parameters):
        page = new_page()
        page.set_viewport_size(LAPTOP)
        page.on("pageerror", lambda error: errors.append(error))
        page.frames_received = record_frames(page)
        return visit(page, app, site, reviewer, path, **parameters)

    yield open_as
    assert errors == []


def new_task(site, name, readers, *reports, **options):
    site.review.create(name, readers=readers, query=among(*reports), **options)
    return site.review.open(name)


def read(session, reader, report, **changes):
    shown = session.starting_cells(session.case(report, reader), reader)
    session.answer(reader, report, session.form.changed(shown, changes))


def exported(site, folder, table, labels="chexpert"):
    site.export(folder, labels=labels, min_subjects=0, overwrite=True)
    return pd.read_csv(folder / f"{table}.csv", index_col="report_id")


def test_a_blind_read_by_keyboard_reaches_the_export(site, open_page, tmp_path):
    session = new_task(site, "Keys", ["Ana", "Ben"], "r0", "r3")
    first, second = session.task.cases
    read(session, "Ben", first, cardiomegaly=0, mass=1)
    read(session, "Ben", second, nodule=1)
    page = open_page("Ana", "reading")
    expect_case(page, 1)
    expect(page.locator(".denials")).to_contain_text("Pneumothorax")
    expect(label_row(page, "Pneumothorax")).to_have_count(0)

    press(page, *number_keys(session, "cardiomegaly"), "x")
    press(page, "/", "m", "a", "Enter")
    wait_until(page, lambda: session.starting_cells(session.case(first, "Ana"), "Ana")["mass"] == 1)
    page.reload()
    expect_cell(page, "Cardiomegaly", "absent")
    expect_cell(page, "Mass", "present")
    assert session.task.waiting("Ana", session.digests) == [first, second]
    save(page)
    expect_case(page, 2)
    press(page, "s")
    expect(page.get_by_role("button", name="Finish")).to_be_visible()
    press(page, "l")
    expect(page.get_by_role("button", name="Case 1, read")).to_be_visible()
    expect(page.get_by_role("button", name="Case 2, skipped")).to_be_visible()
    press(page, "Escape")
    save(page)
    expect_text(page, "You have read every case")
    assert not re.search(rb"\bBen\b", b"".join(page.frames_received))

    open_screen(page, "Review tasks")
    expect(page.locator(".table td")).to_contain_text(["Ana 2/2, Ben 2/2", "hidden", "hidden"])
    for title in ("Adjudicate", "Agreement"):
        open_screen(page, title)
        expect_text(page, "once you have finished the task Keys")
    press(page, "f", "y")  # the component has left, and its keys with it
    open_screen(page, "Read cases")
    expect_text(page, "You have read every case")
    press(page, "f")
    expect_text(page, "you can no longer change them")
    assert "Ana" not in session.task.finished
    press(page, "y")
    page.get_by_role("link", name="Go to Adjudicate").click()

    expect_text(page, "1 settled, 1 to adjudicate")
    expect(label_row(page, "Nodule")).to_contain_text("Ana: not saidBen: present")
    save(page)
    expect_message(page, "Give a final answer for Nodule")
    press(page, "w", "a")
    expect_text(page, "No disagreement is left")
    open_screen(page, "Agreement")
    expect(page.get_by_text("all readers (Fleiss)").first).to_be_visible()
    assert exported(site, tmp_path / "set", "labels")["Cardiomegaly"][[first, second]].tolist() == [0, 1]
    assert site.labels().set_index("report_id").loc[second, "nodule"] == 1


def test_a_correction_and_its_label_stay_together(site, open_page):
    session = new_task(site, "Words", ["Ana"], "r6")
    page = open_page("Ana", "reading")
    expect_case(page, 1)
    save(page)
    expect_text(page, "You have read every case")
    press(page, "b")
    page.locator(".report mark", has_text="pneumothorax").click()
    page.locator(".word-menu").get_by_role("button", name="uncertain").click()
    expect_cell(page, "Pneumothorax", "uncertain")
    page.reload()
    expect(page.locator(".report mark.uncertain")).to_have_text("pneumothorax")
    expect_cell(page, "Pneumothorax", "uncertain")
    assert session.settled("r6")["pneumothorax"] == -1

    page.locator(".report").get_by_text("heart").drag_to(page.locator(".report mark.uncertain"))
    expect_message(page, "Select words of one sentence")
    press(page, "c", "x")
    expect_cell(page, "Cardiomegaly", "absent")

    session.finish("Ana")  # in another window
    press(page, "c", "p")
    expect_message(page, "your answers stand")
    expect(page.locator(".report mark.absent")).to_have_text("enlarged")
    expect_cell(page, "Cardiomegaly", "absent")


def test_the_next_case_opens_at_its_top_and_a_stale_window_saves_nothing(site, open_page):
    session = new_task(site, "Long", ["Ana"], "long1", "long2")
    page = open_page("Ana", "reading")
    expect_case(page, 1)
    page.locator(".legend").scroll_into_view_if_needed()
    expect(page.locator(".report mark.present")).not_to_be_in_viewport()
    press_as_the_case_is_drawn(page, first="a", then="a")
    expect_case(page, 2)
    expect_message(page, "only just opened")
    assert len(session.task.reads) == 1
    expect(page.locator(".report mark.present")).to_be_in_viewport()
    expect(label_row(page, "Cardiomegaly")).to_be_in_viewport(ratio=1)

    second = session.task.cases[1]
    read(session, "Ana", second, cardiomegaly=-1)  # in another window
    save(page)
    expect_message(page, "Nothing was saved")
    expect_cell(page, "Cardiomegaly", "uncertain")
    assert session.settled(second)["cardiomegaly"] == -1


def test_an_adjudicator_settles_the_case_in_view_and_overwrites_nobody(site, open_page):
    session = new_task(site, "Dispute", ["Ben", "Cy"], "r9", "r12", "r18")
    first, second, third = session.task.cases
    for report in session.task.cases:
        read(session, "Ben", report)
    for report in (second, third):
        read(session, "Cy", report, cardiomegaly=0)
    page = open_page("Ana", "adjudication")
    expect_case(page, 2)
    read(session, "Cy", first, cardiomegaly=0)
    press(page, "u")
    save(page)
    expect_case(page, 3)
    assert [session.settled(report).get("cardiomegaly") for report in (first, second)] == [None, -1]

    session.adjudicate("Di", third, {"cardiomegaly": 0})
    press_as_the_case_is_drawn(page, first="p", then="a")
    expect_message(page, "changed elsewhere|since you opened it")
    expect_cell(page, "Cardiomegaly", "absent")
    assert session.settled(third)["cardiomegaly"] == 0

    expect_case(page, 3)
    press(page, *number_keys(session, "pneumothorax"), "r")  # on which the readers agreed
    expect(label_row(page, "Pneumothorax")).to_contain_text("reopened")
    assert "pneumothorax" not in session.settled(third)
    press(page, "q")  # Ben had cardiomegaly, which is settled
    expect_cell(page, "Pneumothorax", "absent")
    expect_cell(page, "Cardiomegaly", "absent")
    press(page, "p", "y", *"Apical", "Enter")
    save(page)
    expect_case(page, 1)
    assert [session.settled(third)[label] for label in ("pneumothorax", "cardiomegaly")] == [1, 0]
    assert session.task.adjudicated[third][-1].why == "Apical"


def test_no_image_is_saved_unseen_and_its_reference_is_whole(site, open_page, tmp_path):
    session = new_task(site, "Films", ["Ana"], "r60", "r61", "lost", mode="image", labels="chexpert")
    page = open_page("Ana", "reading")
    for number, report in enumerate(session.task.cases, 1):
        expect_case(page, number)
        if report == "lost":
            expect(page.locator(".viewer .note")).to_contain_text("This image")
            for key in "an":
                save(page, key)
                expect_message(page, "The image is not on the screen")
            press(page, "s")
            continue
        expect(film(page)).to_be_in_viewport(ratio=1)
        assert film(page).bounding_box()["height"] > 0.7 * LAPTOP["height"]
        save(page)
        expect_message(page, "No abnormality is marked")
        press(page, "n", "n", "n")
        wait_until(page, lambda report=report: ("Ana", report) in session.task.reads)
        assert [case for _, case in session.task.reads][-1] == report
    assert not re.search(rb"heart is enlarged|lungs are clear|r6[01]|\.png", b"".join(page.frames_received))

    open_screen(page, "Review tasks")
    session.finish("Ana")
    open_screen(page, "Adjudicate")
    expect_text(page, "No disagreement is left")
    press(page, "l", str(session.task.cases.index("r60") + 1), "Enter")
    expect(film(page)).to_be_visible()
    press(page, "d")
    label_row(page, "Cardiomegaly").get_by_role("button", name="present").click()
    save(page)
    expect_text(page, "No disagreement is left")
    reference = exported(site, tmp_path / "set", "image_reference")
    assert reference.loc[["r60", "r61"], ["No Finding", "Cardiomegaly"]].to_numpy().tolist() == [[0, 1], [1, 0]]
    assert reference.notna().all(axis=None)


def test_the_viewer_windows_every_bit_and_keeps_its_settings(site, open_page):
    new_task(site, "Deep", ["Ana"], "deep", mode="image")
    page = open_page("Ana", "reading")
    expect(page.locator(".viewer").get_by_role("button", pressed=True)).to_have_text("PA")
    assert len(set(brightnesses(page))) == 1

    box = film(page).bounding_box()
    for _ in range(5):
        page.mouse.move(box["x"] + 450, box["y"] + 200)
        page.mouse.down()
        page.mouse.move(box["x"] + 50, box["y"] + 200)
        page.mouse.up()
    narrowed = brightnesses(page)
    assert narrowed[-10] - narrowed[10] > 15
    press(page, "i", "v")
    expect(page.locator(".viewer").get_by_role("button", pressed=True)).to_have_text("LATERAL")
    inverted = brightnesses(page)
    assert inverted[10] == pytest.approx(255 - narrowed[10], abs=1)

    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 820, "height": 1100})
    page.reload()
    assert brightnesses(page)[10] == inverted[10]
    expect(page.locator(".case")).to_have_css("background-color", "rgb(17, 23, 27)")
    expect(film(page)).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Save")).to_be_in_viewport(ratio=1)
    assert page.evaluate(
        "[...Object.keys(sessionStorage), ...Object.keys(localStorage)].filter(key => !/^st/.test(key))"
    ) == ["hilum viewer"]


def test_a_draft_outlives_the_server(site, app, open_page):
    session = new_task(site, "Restart", ["Ana"], "r21", "r24")
    first = session.task.cases[0]
    page = open_page("Ana", "reading")
    expect_case(page, 1)
    page.evaluate(COUNT_DIALOGS)
    app.__exit__()  # before the page has sent anything, when Streamlit would not run it again by itself
    try:
        press(page, *number_keys(session, "cardiomegaly"), "u")
        expect_text(page, "Not saved yet")
        page.wait_for_function("window.dialogsOpened")  # Streamlit's own
        expect(page.get_by_role("dialog")).to_have_count(0)
        press(page, *number_keys(session, "mass"), "p")
    finally:
        app.__enter__()
    expect(page.get_by_text("Not saved yet")).to_be_hidden()
    wait_until(page, lambda: session.starting_cells(session.case(first, "Ana"), "Ana")["mass"] == 1)
    expect_cell(page, "Mass", "present")
    save(page)
    expect_case(page, 2)
    assert [session.settled(first)[label] for label in ("cardiomegaly", "mass")] == [-1, 1]


def test_a_lead_makes_a_task_replaces_a_reader_and_withdraws_it(site, open_page):
    page = open_page("Di", "tasks")
    page.get_by_label("Name", exact=True).fill("Led")
    choose(page, "Readers who make the reference", "Ben")
    click_button(page, "Make the task")
    expect_text(page, "with 100 cases")

    page.get_by_text("Release or replace a reader").click()
    choose(page, "Task", "Led")
    choose(page, "Absent reader", "Ben")
    choose(page, "Who takes over", "Cy")
    click_button(page, "Replace")
    click_button(page, "Confirm")
    expect_text(page, "Di 0/100, Cy 0/100")
    click_button(page, "Withdraw")
    expect_text(page, "Withdraw the task Led?")
    assert len(site.review.log.tasks()) == 1
    click_button(page, "Confirm")
    expect_text(page, "is withdrawn")
    assert site.review.log.tasks() == []


def test_a_study_keeps_the_text_and_stops_the_clock(site, open_page, tmp_path):
    dataset = tmp_path / "set"
    site.export(dataset, min_subjects=5, with_text=True)
    labels = pd.read_csv(dataset / "labels.csv").query("report_id != 'lost'")
    site.studies.create("Drafts", labels, readers=["Ana", "Ben"], dataset=dataset, size=6)
    first_report = site.studies.log.study("Drafts").cases_of("Ana")[0]
    page = open_page("Ana", "study")
    editor = page.get_by_label("Your report")

    def open_case():
        expect(page.locator(".card button")).to_be_visible()
        press(page, "o")
        expect(film(page)).to_be_visible()

    def first():
        return site.studies.log.study("Drafts").cases[first_report]

    open_case()
    editor.fill("A ___ effusion.")
    press(page, "Control+Enter")
    expect_message(page, "Fill in or delete every blank")
    press(page, "Tab", *"left")
    wait_until(page, lambda: first().text == "A left effusion.")
    page.reload()
    open_case()
    expect(editor).to_have_value("A left effusion.")
    open_screen(page, "Read cases")
    assert not first().is_running
    open_screen(page, "Reader study")
    for number in (1, 2):
        open_case()
        editor.fill(editor.input_value().replace("___", "left") + " Signed.")
        press(page, "Control+Enter")
        expect_text(page, f"{number} of 3 done")
    assert (first().text, len(first().intervals)) == ("A left effusion. Signed.", 3)
    assert not re.search(rb"(?<!grid-)template|retrieval|rules", b"".join(page.frames_received))

    open_case()
    page.get_by_role("button", name="It cannot be read").click()
    expect_text(page, "cannot be opened again")
    press(page, "y")
    expect_text(page, "The study waits for 3 cases")
    page.get_by_text("Release or replace a reader").click()
    choose(page, "Absent reader", "Ben")
    click_button(page, "Release")
    click_button(page, "Confirm")
    expect_text(page, "The study is complete")
    for heading, count in {"Signed": 2, "Could not be read": 1, "Released": 3}.items():
        cells = page.locator("tr", has=page.get_by_text(heading, exact=True)).locator("td").all_inner_texts()
        assert sum(map(int, cells[1:])) == count
