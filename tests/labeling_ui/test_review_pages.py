"""Review tasks, exports and the reader study, in a real browser."""

import re

import pandas as pd
from browser import App, choose, press, settle, sign_in, visit
from playwright.sync_api import expect

TWO = "MATCH (r:Report) WHERE r.id IN ['r0', 'r1'] RETURN r.id AS report"


def listen(page):
    """Everything that the server sends to this page."""
    received = []
    page.on("websocket", lambda connection: connection.on("framereceived", lambda frame: received.append(frame)))
    return received


def key(page, letter, then):
    settle(page)
    page.keyboard.press(letter)
    expect(page.get_by_text(then)).to_be_visible()
    settle(page)


def set_cell(page, label, word):
    page.locator(f".st-key-row-{label}").get_by_text(word, exact=True).click()
    settle(page)


def test_three_readers_read_blind_adjudicate_and_find_the_value_in_the_labels(site, new_page):
    task = site.review.create("Check", readers=list(site.keys), query=TWO)
    with App(site) as app:
        for name, answer in {"Ana": "uncertain", "Ben": "absent", "Cy": "present"}.items():
            page = new_page()
            received = listen(page)
            visit(sign_in(page, app, site.keys[name]), "Read cases")
            for done, report in enumerate(task.cases, 1):
                expect(page.get_by_text(f"Report {report}")).to_be_visible()
                if report == "r0" and answer != "present":
                    expect(page.locator(".report mark.present")).to_have_text(["enlarged", "effusion"])
                    set_cell(page, "cardiomegaly", answer)
                key(page, "a", f"{done} of 2 read")
                if name == "Ana":
                    page.reload()
            for other in ("Adjudicate", "Agreement", "Export") if name == "Cy" else ():
                visit(page, other)
                expect(page.get_by_text(re.compile("finish(ed)? the task Check"))).to_be_visible()
                visit(page, "Read cases")
            assert not re.search(rb"\b(%s)\b" % "|".join(site.keys.keys() - {name}).encode(), b"".join(received))
            expect(page.get_by_text("You have read every case")).to_be_visible()
            key(page, "f", "You have finished this task")

        visit(page, "Adjudicate")
        expect(page.get_by_text("1 settled, 1 to adjudicate")).to_be_visible()
        expect(page.locator(".table td")).to_have_text(["Cardiomegaly", "uncertain", "absent", "present"])
        key(page, "a", "Give a final answer for Cardiomegaly")
        page.keyboard.press("2")
        key(page, "a", "No disagreement is left")
        visit(page, "Agreement")
        expect(page.get_by_text("all readers (Fleiss)").first).to_be_visible()
        visit(page, "Labels")
        choose(page, "Label", "Cardiomegaly")
        expect(page.get_by_test_id("stMetricValue").first).to_have_text("39 reports")
    assert site.labels().set_index("report_id").loc["r0", "cardiomegaly"] == 0


def test_a_task_is_made_on_its_page_and_image_mode_holds_no_report(site, new_page):
    with App(site) as app:
        page = sign_in(new_page(), app, site.keys["Ana"])
        visit(page, "Review tasks")
        page.get_by_label("Name", exact=True).fill("Films")
        page.get_by_text("The image, with no report").click()
        settle(page)
        press(page, "Make the task")
        expect(page.get_by_text("with 100 cases")).to_be_visible()

        received = listen(page)
        page.goto(f"{app.address}reading")
        expect(page.locator(".js-plotly-plot image[width]")).to_be_visible()
        page.get_by_text("Invert").click()
        expect(page.locator(".main-svg").first).to_have_css("filter", "contrast(1) brightness(1) invert(1)")
        key(page, "s", "Case 2")  # the switch has let go of the keyboard
        key(page, "b", "Case 1")
        page.get_by_text("Nodule", exact=True).click()
        key(page, "a", "1 of 100 read")
        assert not re.search(rb"heart is enlarged|lungs are clear|Small left", b"".join(received))
    assert site.review.audit("Films").reference.drop(columns="report_id").sum()[lambda own: own > 0].to_dict() == {
        "nodule": 1
    }


def test_a_reader_corrects_a_sentence_and_then_exports(site, new_page):
    site.review.create("Check", readers=["Ana"], query="MATCH (r:Report {id: 'r0'}) RETURN r")
    with App(site) as app:
        page = sign_in(new_page(), app, site.keys["Ana"])
        visit(page, "Read cases")
        choose(page, "Correct a sentence", "No pneumothorax.")
        page.get_by_role("combobox", name=re.compile("Kind 1$")).click()
        page.get_by_role("option", name="finding, uncertain").click()
        press(page, "Save the correction")
        expect(page.locator(".report mark.uncertain")).to_have_text("pneumothorax")
        key(page, "a", "1 of 1 read")

        visit(page, "Export")
        page.get_by_label("Name", exact=True).fill("first")
        page.get_by_label("The fewest patients").fill("5")
        press(page, "Export")
        expect(page.get_by_text("Exported 120 reports of 60 patients")).to_be_visible()
        with page.expect_download() as download:
            press(page, "Its datasheet")
        assert "Reviewers have settled cells of 1 reports" in download.value.path().read_text()
    assert site.labels()["pneumothorax"][0] == -1
    assert len(pd.read_csv(site.folder.datasets / "first" / "labels.csv")) == 120


def test_a_study_of_six_cases(site, new_page, tmp_path):
    site.export(tmp_path / "set", min_subjects=5, with_text=True)
    site.studies.create("Drafts", tmp_path / "set" / "labels.csv", readers=["Ana"], dataset=tmp_path / "set", size=6)
    with App(site) as app:
        page = new_page()
        received = listen(page)
        visit(sign_in(page, app, site.keys["Ana"]), "Reader study")
        for done in range(1, 7):
            assert not re.search(rb"template|retrieval|rules", re.sub(rb'"template"', b"", b"".join(received)))
            press(page, "Open the case")
            expect(page.locator(".js-plotly-plot image[width]")).to_be_visible()
            box = page.get_by_label("Your report")
            final = box.input_value().replace("___", "left") + " Signed."
            if done == 1:
                box.fill(final + " ___")
                press(page, "Sign$")
                expect(page.get_by_text("Fill in or delete every blank")).to_be_visible()
                press(page, "Pause")
                expect(page.locator(".js-plotly-plot")).to_have_count(0)
                page.reload()
                press(page, "Go on")
                expect(box).to_have_value(final + " ___")
            box.fill(final)
            press(page, "Sign$")
            expect(page.get_by_text(f"{done} of 6 done")).to_be_visible()
        expect(page.get_by_text("The study is complete")).to_be_visible()
    analysis = site.studies.analyse("Drafts")
    assert analysis.arms["cases"].tolist() == [2, 2, 2]
    assert analysis.cases["final"].str.endswith("Signed.").all() and analysis.cases["bleu"].between(0.3, 0.99).all()
    assert len(next(iter(site.studies.log.study("Drafts").cases.values())).intervals) == 2
