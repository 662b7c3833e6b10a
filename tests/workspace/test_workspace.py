import shutil
from pathlib import Path

import pandas as pd
import pytest
from conftest import EXAMPLES

import hilum
from hilum.errors import InputError, QueryError
from hilum.extraction.bert.extractor import BertExtractor

EFFUSION = "MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder {id: 'pleural_effusion'}) RETURN f.id AS finding"


def table(*rows, columns=("report_id", "text", "patient_id")):
    return pd.DataFrame(rows, columns=columns[: len(rows[0])])


def column(workspace, label, labels="zhang2023"):
    return workspace.labels(labels).set_index("report_id")[label].dropna().to_dict()


@pytest.fixture
def workspace(tmp_path):
    return hilum.Workspace.init(tmp_path / "site")


def test_adding_is_incremental_in_either_store(tmp_path, graph):
    workspace = hilum.Workspace.init(tmp_path, graph=graph)
    first = table(("a", "Left effusion.", "p"), ("b", "No effusion.", "q"))
    assert workspace.add(first).new == 2
    state = workspace.folder.state()
    assert workspace.add(first).unchanged == 2
    assert workspace.folder.state() == state

    second = table(("b", "Possible effusion.", "p"), ("c", "Small effusion.", "p"))
    with pytest.raises(InputError, match=r"already has report b, with another text.*--replace"):
        workspace.add(second)
    assert column(workspace, "pleural_effusion") == {"a": 1, "b": 0}
    added = workspace.add(second, replace=True)
    assert (added.new, added.updated, added.total) == (1, 1, 3)
    assert column(workspace, "pleural_effusion") == {"a": 1, "b": -1, "c": 1}
    assert workspace.query("MATCH (s:Subject) RETURN s.id AS id")["id"].tolist() == ["p"]


def test_other_columns_can_be_queried_in_either_store(tmp_path, graph):
    workspace = hilum.Workspace.init(tmp_path, graph=graph)
    columns = ("report_id", "text", "Age", "Study Date", "Bed", "order", "Status", "a`) DETACH DELETE n //")
    workspace.add(table(("a", "Clear.", "067Y", "2024-02-01", "12", "x", "final", "y"), columns=columns))
    query = "MATCH (r:Report) WHERE r.date > date('2024-01-31') AND r.bed > 9 RETURN r.age, r.`order`, r.source_status"
    assert workspace.query(query).to_numpy().tolist() == [[67, "x", "final"]]
    workspace.add(table(("b", "Clear.", "12A"), columns=("report_id", "text", "bed")))
    assert workspace.query("MATCH (r:Report) RETURN r.bed AS bed ORDER BY bed")["bed"].tolist() == ["12", "12A"]


def test_a_workspace_labels_as_the_label_function_does(workspace):
    workspace.add(EXAMPLES)
    labels, evidence = hilum.label(EXAMPLES, labels="wu2020", evidence=True)
    pd.testing.assert_frame_equal(workspace.labels("wu2020"), labels)
    pd.testing.assert_frame_equal(workspace.evidence("wu2020"), evidence)


def test_a_sites_term_rereads_only_the_sentences_that_hold_it(tmp_path, graph, monkeypatch):
    workspace = hilum.Workspace.init(tmp_path, graph=graph)
    workspace.add(["The heart is normal. There is a snowdrift sign.", "No pneumothorax."])
    assert column(workspace, "pneumothorax") == {"2": 0}
    with (tmp_path / "ontology" / "site.ttl").open("a") as file:
        file.write(':pneumothorax skos:altLabel "snowdrift sign" .')
    read, extract = [], BertExtractor.extract
    monkeypatch.setattr(
        BertExtractor, "extract", lambda self, sentences: read.extend(sentences) or extract(self, sentences)
    )
    assert column(workspace, "pneumothorax") == {"1": 1, "2": 0}
    assert read == ["There is a snowdrift sign."]
    assert "snowdrift sign" in workspace.turtle()


def test_label_uses_the_workspace_that_it_is_run_in(run):
    run("init", ".", "--extractor", "lexicon")
    with Path("ontology/site.ttl").open("a") as file:
        file.write('f:effusion skos:altLabel "puddle" .')
    Path("labels/mine").mkdir()
    Path("labels/mine/wet.cypher").write_text(EFFUSION)
    Path("labels/mine/old.cypher").write_text("MATCH (r:Report) WHERE r.age > 60 RETURN r.id AS report, 1 AS value")
    Path("r.csv").write_text("id,text,age,date\n1,Left puddle.,70,sometime\n2,No puddle.,9,\n")
    assert run("label", "r.csv", "--labels", "mine").stdout == "report_id,old,wet\n1,1,1\n2,,0\n"


def test_a_set_extends_a_shipped_one_and_names_its_exemptions(workspace):
    (mine := workspace.folder.labels / "mine").mkdir()
    (mine / "wet.cypher").write_text(EFFUSION)
    (mine / "set.toml").write_text('extends = "zhang2023"\nexempt = ["wet"]')
    workspace.add(
        table(("a", "Left effusion. Cardiomegaly.", "p"), ("b", "Left effusion.", "p"), ("c", "Cardiomegaly.", "q"))
    )
    counts = workspace.counts("mine", min_subjects=2).set_index("label")
    assert len(counts) == 24
    assert counts.loc["pleural_effusion", ["subjects", "reports"]].tolist() == [1, 2]
    assert counts.index[counts["stands"]].tolist() == ["cavity", "cardiomegaly", "wet"]


@pytest.mark.parametrize(("cypher", "message"), [
    (EFFUSION.replace("effusion", "efusion"), "Did you mean 'pleural_effusion'"),
    ("// denied_by: lung_opacty\n" + EFFUSION, "Did you mean 'lung_opacity'"),
    ("MATCH (f:Finding) RETURN f", "A label returns"),
    ("MATCH (f:Finding) RETURN f.text AS finding", "returned something else"),
    ("MATCH (r:Report) RETURN r.id AS report, 2 AS value", "returned something else"),
    ("MATCH (f:Finding) DETACH DELETE f", "read-only"),
])  # fmt: skip
def test_a_bad_label_is_named(tmp_path, cypher, message):
    (tmp_path / "bad.cypher").write_text(cypher)
    with pytest.raises(QueryError, match=f"bad.cypher: .*{message}"):
        hilum.label("Left effusion.", labels=tmp_path)
    assert hilum.label("Left effusion.")["pleural_effusion"].item() == 1


def test_subjects_are_never_guessed(run):
    Path("r.csv").write_text("report_id,text\na,Cardiomegaly.\nb,Cardiomegaly.\n")
    run("init", ".")
    assert "--patient-column report_id" in run("add", "r.csv").stderr
    assert "unknown" in run("labels", "--min-subjects", "2").stdout
    assert "have no patient" in run("labels", "--derive", "mine").stderr
    assert "Updated: 2" in run("add", "r.csv", "--patient-column", "report_id").stderr
    assert "2 of 23 labels stand" in run("labels", "--min-subjects", "2").stderr


def test_rare_disorders_roll_up_into_their_parent(workspace):
    texts = (
        ["Aortic arch calcification."] * 2
        + ["Aortic wall calcification."] * 2
        + ["Cardiomegaly."] * 3
        + ["Left cavity."]
    )
    workspace.add(pd.DataFrame({"id": range(8), "text": texts}), patient_column="id")
    derived = workspace.derive("mine", min_subjects=3).set_index("label")
    assert derived.loc["aortic_arteriosclerosis"].tolist() == [
        4,
        "aortic_arch_calcification, aortic_wall_calcification",
    ]
    assert {"cardiomegaly", "cavity"} < set(derived.index)
    counts = workspace.counts("mine", min_subjects=3).set_index("label")
    assert counts["subjects"].to_dict() == derived["subjects"].to_dict()
    assert counts["stands"].all()
    with pytest.raises(InputError, match="taken"):
        workspace.derive("mine")


def test_the_reader_is_recorded_and_can_be_changed(workspace):
    workspace.add(["Left effusion."])
    assert workspace.info()["model"].endswith("(shipped)")
    workspace.reread(extractor="lexicon")
    assert (workspace.info()["extractor"], workspace.info()["model"]) == ("lexicon", None)
    assert column(workspace, "pleural_effusion") == {"1": 1}


def test_a_copy_works_and_its_graph_can_be_rebuilt(workspace, tmp_path):
    workspace.add(["Left effusion."])
    copy = shutil.copytree(workspace.folder.path, tmp_path / "it's a copy")
    shutil.rmtree(copy / "data" / "index")
    shutil.rmtree(workspace.folder.path)
    assert column(hilum.Workspace(copy), "pleural_effusion") == {"1": 1}


def test_numbered_reports_never_replace_others(workspace):
    workspace.add(["Cardiomegaly."])
    with pytest.raises(InputError, match="have no ids"):
        workspace.add(["Pneumothorax."], replace=True)


def test_a_later_format_is_refused(workspace):
    (workspace.folder.path / "hilum.toml").write_text('format = 99\ngraph = "embedded"\n')
    with pytest.raises(InputError, match="Upgrade hilum"):
        workspace.labels()


def test_the_query_command(run):
    assert "not a workspace" in run("query", "RETURN 1").stderr
    run("init", ".")
    Path("r.csv").write_text('id,text\n007,"[red]Left\x1b effusion."\n')
    run("add", "r.csv")
    Path("q.cypher").write_text("MATCH (r:Report {id: $id}) RETURN r.text AS text, $n + 1 AS n;")
    assert "[red]Left  effusion." in run("query", "q.cypher", "-p", "id=007", "-p", "n=1").stdout
    run("query", "q.cypher", "-p", "id=007", "-p", "n=1", "-o", "out.csv")
    assert pd.read_csv("out.csv")["n"].tolist() == [2]
    assert "(:Finding)-[:SUGGESTS]->(:Finding)" in run("query", "--schema").stdout
