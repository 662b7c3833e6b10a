"""`hilum.label()` beside the `label` command and a workspace."""

from pathlib import Path

import pandas as pd
import pytest
from conftest import EXAMPLES

import hilum

REPORTS = Path("r.csv")
EFFUSION = "MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder {id: 'pleural_effusion'}) RETURN f.id AS finding"
OVER_SIXTY = "MATCH (r:Report) WHERE r.age > 60 RETURN r.id AS report, 1 AS value"


@pytest.fixture
def inside_workspace(site, run, monkeypatch):
    """Work in a subfolder of a workspace to which a puddle is an effusion."""
    with (site.path / "ontology" / "site.ttl").open("a") as file:
        file.write('f:effusion skos:altLabel "puddle" .')
    monkeypatch.chdir(site.path / "films")
    REPORTS.write_text("id,text,age,date\n1,Left puddle.,70,sometime\n2,No puddle.,9,\n")


@pytest.mark.usefixtures("inside_workspace")
def test_the_command_uses_the_workspace_around_it_and_the_function_does_not(run):
    run("label", REPORTS, "-o", "labels.csv")
    assert pd.read_csv("labels.csv")["pleural_effusion"].tolist() == [1, 0]
    assert hilum.label(REPORTS)["pleural_effusion"].isna().all()


@pytest.mark.usefixtures("inside_workspace")
def test_with_a_workspace_the_function_gives_the_commands_cells(site, run):
    labels = hilum.label(REPORTS, workspace=site.path)
    assert labels["pleural_effusion"].tolist() == [1, 0]
    assert labels.to_csv(index=False) == run("label", REPORTS).stdout


@pytest.mark.usefixtures("inside_workspace")
def test_both_find_the_workspaces_label_sets_by_name(site, run):
    folder = site.path / "labels" / "mine"
    folder.mkdir()
    (folder / "wet.cypher").write_text(EFFUSION)
    (folder / "old.cypher").write_text(OVER_SIXTY)
    expected = "report_id,old,wet\n1,1,1\n2,,0\n"
    assert run("label", REPORTS, "--labels", "mine").stdout == expected
    assert hilum.label(REPORTS, labels="mine", workspace=site.path).to_csv(index=False) == expected


@pytest.mark.slow
def test_a_workspace_labels_as_the_function_does(tmp_path):
    workspace = hilum.Workspace.init(tmp_path)
    workspace.add(EXAMPLES)
    labels, evidence = hilum.label(EXAMPLES, labels="wu2020", evidence=True)
    pd.testing.assert_frame_equal(workspace.labels("wu2020"), labels)
    pd.testing.assert_frame_equal(workspace.evidence("wu2020"), evidence)
