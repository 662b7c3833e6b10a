"""A workspace's folder, and queries on its graph."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import hilum
from hilum.errors import InputError


@pytest.mark.slow
def test_other_columns_can_be_queried_in_either_store(tmp_path, graph):
    workspace = hilum.Workspace.init(tmp_path, graph=graph)
    report = {
        "report_id": "a",
        "text": "Clear.",
        "Age": "067Y",
        "Study Date": "2024-02-01",
        "Bed": "12",
        "order": "x",
        "Status": "final",
        "a`) DETACH DELETE n //": "y",
    }
    workspace.add(pd.DataFrame([report]))
    query = "MATCH (r:Report) WHERE r.date > date('2024-01-31') AND r.bed > 9 RETURN r.age, r.`order`, r.source_status"
    assert workspace.query(query).to_numpy().tolist() == [[67, "x", "final"]]

    workspace.add(pd.DataFrame([{"report_id": "b", "text": "Clear.", "bed": "12A"}]))
    beds = workspace.query("MATCH (r:Report) RETURN r.bed AS bed ORDER BY bed")["bed"]
    assert beds.tolist() == ["12", "12A"]


@pytest.mark.slow
def test_a_copy_works_and_its_graph_can_be_rebuilt(curation_site, tmp_path):
    labels = curation_site.labels()
    assert labels["pleural_effusion"][1] == 1
    copy = shutil.copytree(curation_site.path, tmp_path / "it's a copy")
    shutil.rmtree(copy / "data" / "index")
    shutil.rmtree(curation_site.path)
    assert hilum.Workspace(copy).labels().equals(labels)


def test_a_workspace_of_a_later_format_is_refused(site):
    (site.path / "hilum.toml").write_text('format = 99\ngraph = "embedded"\n')
    with pytest.raises(InputError, match="Upgrade hilum"):
        site.labels()


@pytest.mark.slow
def test_the_query_command(run):
    assert "not a workspace" in run("query", "RETURN 1").stderr
    run("init", ".")
    Path("r.csv").write_text('id,text\n007,"[red]Left\x1b effusion."\n')
    run("add", "r.csv")
    Path("q.cypher").write_text("MATCH (r:Report {id: $id}) RETURN r.text AS text, $n + 1 AS n;")
    query = ["query", "q.cypher", "-p", "id=007", "-p", "n=1"]

    assert "[red]Left  effusion." in run(*query).stdout
    run(*query, "-o", "out.csv")
    assert pd.read_csv("out.csv")["n"].tolist() == [2]
    assert "(:Finding)-[:SUGGESTS]->(:Finding)" in run("query", "--schema").stdout
