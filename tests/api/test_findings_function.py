"""`hilum.findings()`, whose name a subpackage has too."""

import inspect
import pickle
import subprocess
import sys

import cloudpickle
import pandas as pd
import pytest
from conftest import EXAMPLES, ROOT

import hilum
from hilum.findings import ReportFindings
from hilum.ontology.details import Details

COLUMNS = ["report_id", "text", "sentence", "section", "start", "end", "certainty", "disorders", *Details._fields]


def test_a_row_for_each_finding():
    text = "FINDINGS: No pneumothorax.\nIMPRESSION: Effusions, large on the right and small on the left."
    found = hilum.findings(text, extractor="lexicon")
    assert list(found) == COLUMNS
    assert text[found["start"][0] : found["end"][0]] == "pneumothorax"
    assert found[["section", "certainty", "disorders", "side", "grade", "cue"]].fillna("").to_numpy().tolist() == [
        ["findings", "absent", ("pneumothorax",), "", "", "No"],
        ["impression", "present", ("pleural_effusion",), "right", "severe", ""],
        ["impression", "present", ("pleural_effusion",), "left", "mild", ""],
    ]


@pytest.mark.slow
def test_it_holds_every_row_of_the_evidence(extractor):
    found = hilum.findings(EXAMPLES, extractor=extractor)
    matrix, evidence = hilum.label(EXAMPLES, labels="wu2020", extractor=extractor, evidence=True)
    evidence = evidence.dropna(subset="start").drop(columns=["label", "value"])
    assert (evidence.merge(found, how="left", indicator=True)["_merge"] == "both").all()
    assert found.attrs["flagged"] == matrix.attrs["flagged"]


def test_no_graph_is_opened(monkeypatch, site):
    monkeypatch.setattr("hilum.kg.EmbeddedGraph.__init__", None)
    monkeypatch.setattr("hilum.kg.EmbeddedGraph.load", None)
    assert len(hilum.findings("Left effusion.")) == len(hilum.findings("Left effusion.", workspace=site.path)) == 1


@pytest.mark.parametrize("reports", [[], [""]])
def test_with_no_findings_the_columns_keep_their_types(reports):
    pd.testing.assert_frame_equal(hilum.findings(reports), hilum.findings("Effusion.").head(0))


def test_batches_are_joined_in_order_with_their_flagged_reports(monkeypatch):
    monkeypatch.setattr("hilum.labeling.labeler.REPORTS_A_BATCH", 2)
    table = pd.DataFrame({"acc": ["007", "b", "c", "d", "e"], "body": ["Edema.", "", "", "Nodule.", "Effusion."]})
    found = hilum.findings(table, id_column="acc", text_column="body")
    assert found["report_id"].to_dict() == {0: "007", 1: "d", 2: "e"}
    assert found.attrs["flagged"] == {"b": "empty", "c": "empty"}


def test_it_takes_what_label_takes():
    of_label = inspect.signature(hilum.label).parameters
    only_for_queries = ("labels", "evidence", "patient_column", "date_column", "day_first")
    assert list(inspect.signature(hilum.findings).parameters) == [
        name for name in of_label if name not in only_for_queries
    ]


@pytest.mark.slow
@pytest.mark.parametrize("imports", [
    "from hilum import findings; from hilum.findings import Finding",
    "from hilum.findings import Finding; from hilum import findings",
    "import hilum.findings.finding; from hilum import *; from hilum.findings.finding import Finding",
])  # fmt: skip
def test_the_function_and_the_subpackage_survive_any_order_of_imports(imports):
    checks = "import hilum, inspect; assert inspect.isfunction(findings) and findings is hilum.findings and Finding"
    subprocess.run([sys.executable, "-c", f"{imports}; {checks}"], check=True, cwd=ROOT)


@pytest.mark.parametrize("pickler", [pickle, cloudpickle])
@pytest.mark.parametrize("thing", [hilum, hilum.findings, ReportFindings])
def test_both_can_be_pickled_and_so_can_the_package(pickler, thing):
    assert pickle.loads(pickler.dumps(thing)) is thing
