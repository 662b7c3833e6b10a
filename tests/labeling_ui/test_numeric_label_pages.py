"""The pages draw a numeric label as numbers."""

import sys

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import hilum

pytestmark = pytest.mark.slow

PREVIOUS_SIZE = """// numeric: max
MATCH (r:Report)-[:FOLLOWS]->()-[:STATES]->(f:Finding) RETURN r.id AS report, f.id AS finding, f.size_mm AS value"""


def draw_labels_page(path):
    from hilum import Workspace
    from hilum.labeling_ui.page_context import PageContext
    from hilum.labeling_ui.screens import labels
    from hilum.workspace.accounts import Role

    site = Workspace(path)
    labels.draw(PageContext(workspace=site, reviewer="ana", role=Role.RADIOLOGIST, label_set_name="sizes", pages={}))


def test_the_labels_page(tmp_path, monkeypatch):
    # Streamlit leaves its script as the main module, which a later test's worker processes would then run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    site = hilum.Workspace.init(tmp_path, extractor="lexicon")
    texts = ["Chest radiograph: a 9 mm nodule.", "No nodule."]
    site.add(pd.DataFrame({"text": texts, "mrn": "p", "date": ["2024-01-01", "2024-02-01"]}))
    (tmp_path / "labels" / "sizes").mkdir()
    (tmp_path / "labels" / "sizes" / "before.cypher").write_text(PREVIOUS_SIZE)
    page = AppTest.from_function(draw_labels_page, args=(str(tmp_path),), default_timeout=120).run()
    assert not page.exception
    assert [metric.label for metric in page.metric] == ["With a number"]
    assert page.metric[0].value == "[1 report](reports?label=before&set=sizes)"
    assert "From 9 to 9" in page.caption[0].value
