"""A study's clock, its readers who leave, and what its results count."""

import pandas as pd
import pytest

import hilum
from hilum.errors import InputError
from hilum.evaluation.bleu import paper_bleu
from hilum.files.digests import digest
from hilum.labeling_ui.screens import study
from hilum.studies import study_log
from hilum.studies.analysis import analyse

DRAFT = "There is a ___ pleural effusion, and the heart is large."
SIGNED = DRAFT.replace("___", "left")


@pytest.fixture
def step(site, monkeypatch):
    """Ana takes a step in a study of four cases, at a given second."""
    case = {"reader": "Ana", "method": "rules", "draft": DRAFT, "signs": 2}
    site.studies.log.create("Cy", "s", None, dict.fromkeys(["r0", "r1", "r2", "r3"], case))

    def step_at(second, action, text=None, report="r0", **options):
        with monkeypatch.context() as patch:
            patch.setattr(study_log.time, "time", lambda: second)
            site.studies.log.step("Ana", "s", report, action, text, **options)
        return site.studies.log.study("s").cases[report]

    return step_at


@pytest.mark.parametrize(("steps", "seconds"), [
    ([(0, "start"), (10, "pause"), (500, "start")], 15),
    ([(0, "start"), (9, "edit"), (20, "start"), (25, "pause"), (500, "start")], 19),  # a page that closed unannounced
    ([(0, "start"), (9, "edit"), (500, "edit")], 14),  # a laptop that slept
])  # fmt: skip
def test_only_the_time_with_the_case_open_counts(step, steps, seconds):
    for second, action in steps:
        step(second, action)
    assert sum(step(505, "sign", SIGNED).intervals) == seconds


def test_a_stale_window_cannot_overwrite_the_text(step):
    stale = step(0, "start").opening
    step(1, "start")
    with pytest.raises(InputError, match="another window"):
        step(2, "edit", "Older text.", opening=stale)
    with pytest.raises(InputError, match="step is one of"):
        step(2, "release")


def test_the_results_count_every_case_and_a_blank_as_one_word(site, step, run):
    step(0, "start")
    step(9, "sign", SIGNED)
    step(0, "start", report="r1")
    for second in range(25, 1_850, 25):
        step(second, "edit", report="r1")
    step(1_850, "sign", SIGNED, report="r1")
    step(0, "start", report="r2")
    step(5, "drop", report="r2")
    step(0, "start", "Half done", report="r3")
    assert run("studies", "replace", "s", "Ana", "Ben", "-w", site.path).returncode == 0
    handed = site.studies.log.study("s").cases["r3"]
    assert (handed.reader, handed.text, handed.is_running) == ("Ben", DRAFT, False)
    assert run("studies", "release", "s", "Ben", "-w", site.path).returncode == 0

    analysis = site.studies.analyse("s")
    (arm,) = analysis.arms_table().to_dict("records")
    counted = ["Signed", "Signed but untimed", "Could not be read", "Released", "Mean time (s)"]
    assert [arm[heading] for heading in counted] == [2, 1, 1, 1, 9]
    assert analysis.cases["bleu"][0] == paper_bleu(DRAFT.replace("___", "right"), SIGNED)


def test_the_regression_names_its_reference_levels():
    cases = pd.DataFrame({"method": ["rules", "template"] * 6, "sex": [*"FFM"] * 4, "seconds": range(12), "bleu": 0.5})
    table = analyse(cases.assign(bleu=cases["seconds"] % 5)).regression_table()
    against = dict(zip(table["Variable"], table["Compared with"], strict=True))
    assert (against["method: rules"], against["sex: M"]) == ("template", "F")


def test_a_signature_whose_reply_was_lost_is_not_refused(site, step):
    opening = step(0, "start").opening
    event = {"id": "1-2", "study": "s", "case": digest("r0"), "action": "sign", "text": SIGNED, "opening": opening}
    for _ in range(2):
        study.act(hilum.Workspace(site.path), "Ana", event)
    assert site.studies.log.study("s").waiting("Ana") == ["r1", "r2", "r3"]
    with pytest.raises(InputError, match="Nothing was saved"):
        study.act(site, "Ana", event | {"id": "3-4"})
