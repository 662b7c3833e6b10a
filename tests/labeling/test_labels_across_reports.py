"""A label that looks past its own report gives the same cells by every route."""

import random
from pathlib import Path

import pandas as pd
import pytest

import hilum
from hilum.errors import InputError
from hilum.ontology.changes import Change

EFFUSION = "(f:Finding {certainty: 'present'})-[:INSTANCE_OF]->(:Disorder {id: 'pleural_effusion'})"
OF_PATIENT = {
    "had": f"MATCH (r:Report)-[:FOLLOWS]->()-[:STATES]->{EFFUSION} RETURN r.id AS report, 1 AS value, f.id AS finding",
    "films": """// numeric: max
        MATCH (s:Subject)-[:HAS_REPORT]->(r) MATCH (s)-[:HAS_REPORT]->(x) RETURN r.id AS report, count(x) AS value""",
    "has": f"MATCH {EFFUSION} RETURN f.id AS finding",
}
ACROSS_PATIENTS = f"""// numeric: max
    MATCH {EFFUSION} WITH count(f) AS total MATCH (r:Report) RETURN r.id AS report, total AS value"""
TEXTS = ["Small left pleural effusion.", "The lungs are clear.", "Cardiomegaly. There is a small left zorblax."]
ZORBLAX_IS_EFFUSION = Change(action="move", cluster="unclassified", target="pleural_effusion", phrases=("zorblax",))


def shuffled_reports():
    """The patient p0 has more reports than a batch. Each text of `TEXTS` follows the one before it."""
    rows = [
        (f"p{patient}-{day}", f"p{patient}", f"2024-01-{day + 1:02}", TEXTS[day % 3])
        for patient, days in enumerate([20, 4, 1, 5, 2, 4])
        for day in range(days)
    ]
    random.Random(0).shuffle(rows)
    return pd.DataFrame(rows, columns=["report_id", "patient_id", "date", "text"])


REPORTS = shuffled_reports()
DAYS = REPORTS["report_id"].str.partition("-")[2].astype(int)


def write_set(folder, queries):
    folder.mkdir()
    for column, cypher in queries.items():
        (folder / f"{column}.cypher").write_text(cypher)
    return folder


def by_report(table):
    return table.sort_values("report_id", kind="stable", ignore_index=True)


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr("hilum.labeling.labeler.REPORTS_A_BATCH", 7)


@pytest.fixture
def labels(tmp_path):
    return write_set(tmp_path / "mine", OF_PATIENT)


@pytest.fixture
def workspace(tmp_path):
    workspace = hilum.Workspace.init(tmp_path / "site")
    workspace.add(REPORTS[:20])
    workspace.add(REPORTS[20:])
    workspace.reviewers.add("ana")
    write_set(workspace.path / "labels" / "mine", OF_PATIENT)
    write_set(workspace.path / "labels" / "everyone", {"total": ACROSS_PATIENTS})
    return workspace


def test_batches_change_nothing_and_a_workspace_agrees(labels, workspace):
    matrix, evidence = hilum.label(REPORTS, labels=labels, evidence=True)
    assert matrix["report_id"].tolist() == REPORTS["report_id"].tolist()
    assert matrix["had"].notna().tolist() == (DAYS % 3 == 1).tolist()
    assert matrix["films"].tolist() == REPORTS.groupby("patient_id")["text"].transform("size").tolist()
    pd.testing.assert_frame_equal(matrix, workspace.labels("mine"))
    pd.testing.assert_frame_equal(evidence, workspace.evidence("mine"))


@pytest.mark.slow
def test_a_cluster_agrees(labels):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None, host="127.0.0.1") as cluster:
        on_cluster = hilum.label(REPORTS, labels=labels, cluster=cluster.scheduler_address)
    pd.testing.assert_frame_equal(on_cluster, hilum.label(REPORTS, labels=labels))


@pytest.mark.parametrize(("label_set", "changed"), [("mine", 18), ("everyone", len(REPORTS))])
def test_a_decision_and_its_preview_reach_the_reports_that_depend_on_it(workspace, label_set, changed):
    curation = workspace.curation
    before = by_report(curation.labeling(label_set).labels)
    preview = curation.preview(ZORBLAX_IS_EFFUSION, label_set)
    curation.propose("ana", ZORBLAX_IS_EFFUSION)

    after = workspace.labeling(label_set)
    assert preview.reports == (before.fillna(99) != by_report(after.labels).fillna(99)).any(axis=1).sum() == changed
    pd.testing.assert_frame_equal(by_report(curation.labeling(label_set).labels), by_report(after.labels))
    pd.testing.assert_frame_equal(by_report(curation.labeling(label_set).evidence), by_report(after.evidence))


@pytest.mark.parametrize("cypher", [ACROSS_PATIENTS, "MATCH (r:Report) RETURN r.prior_id AS report, 1 AS value"])
def test_a_label_across_patients_is_right_or_refused(cypher, tmp_path, monkeypatch):
    reports = REPORTS.assign(prior_id=REPORTS["report_id"][::-1].array)
    folder = write_set(tmp_path / "everyone", {"x": cypher})
    expected = (DAYS % 3 == 0).sum() if cypher == ACROSS_PATIENTS else 1
    assert hilum.label(reports, labels=folder)["x"].tolist() == [expected] * len(reports)
    monkeypatch.setattr("hilum.labeling.grouping.MOST_REPORTS_TOGETHER", 30)
    with pytest.raises(InputError, match=r"x\.cypher may look across patients.*`hilum labels`"):
        hilum.label(reports, labels=folder)


def test_another_reports_finding_names_that_report_and_stays_out_of_an_export(workspace, tmp_path):
    evidence = workspace.evidence("mine").set_index(["report_id", "label"])
    assert evidence.loc[("p1-1", "had"), ["sentence", "other_report_id"]].tolist() == [TEXTS[0], "p1-0"]
    assert evidence.loc[("p1-1", "had"), ["section", "start", "end"]].isna().all()
    assert evidence.loc[("p1-0", "has"), ["start", "other_report_id"]].isna().tolist() == [False, True]

    cohort = "MATCH (r:Report) WHERE r.date <> date('2024-01-01') RETURN r.id"
    workspace.export(tmp_path / "out", labels="mine", min_subjects=1, where=cohort, with_text=True)
    assert hilum.load_dataset(tmp_path / "out").set_index("report_id").loc["p1-1", "had"] == 1
    exported = pd.read_csv(tmp_path / "out" / "evidence.csv")
    assert set(exported["label"]) == {"has"}
    assert "other_report_id" not in exported
    asserted = pd.read_parquet(tmp_path / "out" / "sentences.parquet")["asserts"].explode().dropna()
    assert {cell["label"] for cell in asserted} == {"has"}


def test_a_new_task_leaves_it_out(workspace, caplog):
    assert workspace.review.create("t", readers=["ana"], labels="mine").columns == ["has"]
    assert "leaves out films, had" in caplog.text
    with pytest.raises(InputError, match="has no other label"):
        workspace.review.create("u", readers=["ana"], labels="everyone")


def test_a_task_that_already_has_it_shows_the_right_cell(workspace):
    workspace.review.create("t", readers=["ana"], labels="mine", query="MATCH (r:Report {id: 'p1-1'}) RETURN r.id")
    (workspace.path / "labels" / "mine" / "has.cypher").write_text(OF_PATIENT["had"])
    assert workspace.review.open("t").case("p1-1", "ana").prefill.cells == {"has": 1}


def test_the_commands_take_the_names_of_the_columns(labels, run, caplog):
    Path("r.csv").write_text(f"id,who,seen,text\nb,p,01/02/2024 9:00,{TEXTS[1]}\na,p,02/01/2024,{TEXTS[0]}\n")
    options = ["--patient-column", "who", "--date-column", "seen"]
    expected = "report_id,films,had,has\nb,2.0,1,\na,2.0,,1\n"
    assert "--day-first" in run("label", "r.csv", "--labels", labels, *options).stderr
    assert run("label", "r.csv", "--labels", labels, *options, "--day-first").stdout == expected
    run("init", "site")
    run("add", "r.csv", "-w", "site", *options, "--day-first")
    run("labels", "-w", "site", "--labels", labels, "--matrix", "m.csv")
    assert Path("m.csv").read_text() == expected

    assert not caplog.text
    run("label", "r.csv", "--labels", labels)
    assert "--patient-column" in caplog.text
    assert "--date-column" in caplog.text


def test_a_detail_that_no_label_reads_cannot_stop_a_run(tmp_path):
    cypher = f"// definition: An image, up to date.\n{OF_PATIENT['has']}"
    reports = pd.DataFrame({"text": [TEXTS[0]], "date": "last week", "age": "old"})
    assert hilum.label(reports, labels=write_set(tmp_path / "mine", {"x": cypher}))["x"].item() == 1


def test_no_reports_give_no_rows(labels):
    matrix, evidence = hilum.label(REPORTS[:0], labels=labels, evidence=True)
    assert matrix.empty
    assert evidence.empty
