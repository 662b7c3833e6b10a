"""A report as a reader sees it."""

import pandas as pd
import pytest

from hilum.labeling_ui.widgets.report_text import ShownText

EFFUSION = '<u>left</u> <mark class="present" title="present">effusion</mark>'


@pytest.mark.parametrize("stored", [
    "HISTORY: Pneumonia.\nFINDINGS:   There is a left effusion.",
    "<p><b>HISTORY:</b> Pneumonia.</p><p><b>FINDINGS:</b>&nbsp;There is a left effusion.</p>",
    r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0 HISTORY: Pneumonia.\par FINDINGS: There is a left effusion.\par}",
])  # fmt: skip
def test_marks_follow_the_words_out_of_their_markup(site, stored):
    site.add(pd.DataFrame({"report_id": ["x"], "text": [stored]}))
    site.review.create("t", readers=["Ana"], query="MATCH (r:Report {id: 'x'}) RETURN r.id AS report")
    case = site.review.open("t").case("x", "Ana")
    html = ShownText.of(case.text).as_html(case.prefill)
    assert f"There is a {EFFUSION}." in html
    assert '<span class="aside" title="Not labelled: history">Pneumonia.</span>' in html
    assert "&lt;" not in html
    assert "\\" not in html


def test_decoded_markup_stays_text():
    html = ShownText.of("<p>Size &lt;img src=x onerror=alert(1)&gt; &lt;video&gt;</p>").as_html(None)
    assert "<img" not in html
    assert "&lt;video&gt;" in html
