"""Review tasks, exports and the reader study, in a real browser."""

import re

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
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

TWO_REPORTS = "MATCH (r:Report) WHERE r.id IN ['r0', 'r1'] RETURN r.id AS report"
CARDIOMEGALY_IN_R0 = {"Ana": "uncertain", "Ben": "absent", "Cy": "present"}  # the machine has it present
RADIOGRAPH = ".js-plotly-plot image[width]"


def read_both_cases(page, task, reader):
    answer = CARDIOMEGALY_IN_R0[reader]
    for done, report in enumerate(task.cases, 1):
        expect_text(page, f"Report {report}")
        if report == "r0" and answer != "present":
            expect(page.locator(".report mark.present")).to_have_text(["enlarged", "effusion"])
            page.locator(".st-key-row-cardiomegaly").get_by_text(answer, exact=True).click()
            wait_until_drawn(page)
        press_key(page, "a", expecting=f"{done} of 2 read")
        if reader == "Ana":
            page.reload()


def expect_colleagues_answers_to_be_withheld(page):
    for title in ("Adjudicate", "Agreement", "Export"):
        open_screen(page, title)
        expect_text(page, re.compile("finish(ed)? the task Check"))
        open_screen(page, "Read cases")


def adjudicate_as_ben_answered(page):
    open_screen(page, "Adjudicate")
    expect_text(page, "1 settled, 1 to adjudicate")
    expect(page.locator(".table td")).to_have_text(["Cardiomegaly", "uncertain", "absent", "present"])
    press_key(page, "a", expecting="Give a final answer for Cardiomegaly")
    page.keyboard.press("2")
    press_key(page, "a", expecting="No disagreement is left")


def test_three_readers_read_blind_adjudicate_and_find_the_value_in_the_labels(site, new_page):
    task = site.review.create("Check", readers=list(site.keys), query=TWO_REPORTS)
    with App(site) as app:
        for reader in CARDIOMEGALY_IN_R0:
            page = new_page()
            frames = record_frames(page)
            sign_in(page, app, site.keys[reader])
            open_screen(page, "Read cases")
            read_both_cases(page, task, reader)
            if reader == "Cy":
                expect_colleagues_answers_to_be_withheld(page)
            for colleague in site.keys.keys() - {reader}:
                assert not re.search(rf"\b{colleague}\b".encode(), b"".join(frames))
            expect_text(page, "You have read every case")
            press_key(page, "f", expecting="You have finished this task")

        adjudicate_as_ben_answered(page)
        open_screen(page, "Agreement")
        expect(page.get_by_text("all readers (Fleiss)").first).to_be_visible()
        expect(reports_with(page, "Cardiomegaly")).to_have_text("39 reports")
    assert site.labels().set_index("report_id").loc["r0", "cardiomegaly"] == 0


def test_a_task_is_made_on_its_page_and_image_mode_holds_no_report(site, new_page):
    with App(site) as app:
        page = sign_in(new_page(), app, site.keys["Ana"])
        open_screen(page, "Review tasks")
        page.get_by_label("Name", exact=True).fill("Films")
        page.get_by_text("The image, with no report").click()
        wait_until_drawn(page)
        click_button(page, "Make the task")
        expect_text(page, "with 100 cases")

        frames = record_frames(page)
        page.goto(f"{app.address}reading")
        expect(page.locator(RADIOGRAPH)).to_be_visible()
        page.get_by_text("Invert").click()
        expect(page.locator(".main-svg").first).to_have_css("filter", "contrast(1) brightness(1) invert(1)")
        press_key(page, "s", expecting="Case 2")  # so the switch has let go of the keyboard
        press_key(page, "b", expecting="Case 1")
        page.get_by_text("Nodule", exact=True).click()
        press_key(page, "a", expecting="1 of 100 read")
        assert not re.search(rb"heart is enlarged|lungs are clear|Small left", b"".join(frames))

    positives = site.review.audit("Films").reference.drop(columns="report_id").sum()
    assert positives[positives > 0].to_dict() == {"nodule": 1}


def test_a_reader_corrects_a_sentence_and_then_exports(site, new_page):
    site.review.create("Check", readers=["Ana"], query="MATCH (r:Report {id: 'r0'}) RETURN r")
    with App(site) as app:
        page = sign_in(new_page(), app, site.keys["Ana"])
        open_screen(page, "Read cases")
        choose(page, "Correct a sentence", "No pneumothorax.")
        page.get_by_role("combobox", name=re.compile("Kind 1$")).click()
        page.get_by_role("option", name="finding, uncertain").click()
        click_button(page, "Save the correction")
        expect(page.locator(".report mark.uncertain")).to_have_text("pneumothorax")
        press_key(page, "a", expecting="1 of 1 read")

        open_screen(page, "Export")
        page.get_by_label("Name", exact=True).fill("first")
        page.get_by_label("The fewest patients").fill("5")
        click_button(page, "Export")
        expect_text(page, "Exported 120 reports of 60 patients")
        with page.expect_download() as download:
            click_button(page, "Its datasheet")
        assert "Reviewers have settled cells of 1 reports" in download.value.path().read_text()
    assert site.labels()["pneumothorax"][0] == -1
    assert len(pd.read_csv(site.storage.folder.datasets / "first" / "labels.csv")) == 120


def names_a_method(frames):
    """Whether the page was told how a draft was made. Plotly's figures have a "template" of their own."""
    sent = b"".join(frames).replace(b'"template"', b"")
    return bool(re.search(rb"template|retrieval|rules", sent))


def leave_a_blank_then_pause_and_reload(page, text):
    report_box = page.get_by_label("Your report")
    report_box.fill(text + " ___")
    click_button(page, "Sign$")
    expect_text(page, "Fill in or delete every blank")
    click_button(page, "Pause")
    expect(page.locator(".js-plotly-plot")).to_have_count(0)
    page.reload()
    click_button(page, "Go on")
    expect(report_box).to_have_value(text + " ___")


def test_a_study_of_six_cases(site, new_page, tmp_path):
    dataset = tmp_path / "set"
    site.export(dataset, min_subjects=5, with_text=True)
    site.studies.create("Drafts", dataset / "labels.csv", readers=["Ana"], dataset=dataset, size=6)
    with App(site) as app:
        page = new_page()
        frames = record_frames(page)
        sign_in(page, app, site.keys["Ana"])
        open_screen(page, "Reader study")
        for number in range(1, 7):
            assert not names_a_method(frames)
            click_button(page, "Open the case")
            expect(page.locator(RADIOGRAPH)).to_be_visible()
            report_box = page.get_by_label("Your report")
            final_text = report_box.input_value().replace("___", "left") + " Signed."
            if number == 1:
                leave_a_blank_then_pause_and_reload(page, final_text)
            report_box.fill(final_text)
            click_button(page, "Sign$")
            expect_text(page, f"{number} of 6 done")
        expect_text(page, "The study is complete")

    analysis = site.studies.analyse("Drafts")
    assert analysis.arms["cases"].tolist() == [2, 2, 2]
    assert analysis.cases["final"].str.endswith("Signed.").all()
    assert analysis.cases["bleu"].between(0.3, 0.99).all()
    cases = list(site.studies.log.study("Drafts").cases.values())
    assert len(cases[0].intervals) == 2
