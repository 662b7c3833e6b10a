"""`--exams` and `--sections`, and each report's status in the summary, the graph and an export."""

import io

import pandas as pd
import pytest

import hilum

REPORTS = {
    "chest": "FINDINGS: Mild cardiomegaly.\nIMPRESSION: Left effusion.",
    "ct": "EXAM: CT CHEST\nFINDINGS: Mild cardiomegaly.",
    "german": "Kein Pneumothorax. Kein Erguss.",
    "cancelled": "The examination was cancelled. No images were acquired.",
    "blank": "",
}
STATUSES = {"ct": "other_exam", "german": "other_language", "cancelled": "not_reported", "blank": "empty"}


@pytest.fixture(autouse=True)
def _reports(run):
    pd.DataFrame({"report_id": list(REPORTS), "text": list(REPORTS.values())}).to_csv("reports.csv", index=False)


def present(result):
    labels = pd.read_csv(io.StringIO(result.stdout), index_col="report_id")
    return {report: sorted(cells.index[cells == 1]) for report, cells in labels.iterrows() if cells.notna().any()}


def test_the_summary_counts_each_cause(run):
    result = run("label", "reports.csv")
    assert present(result) == {"chest": ["cardiomegaly", "pleural_effusion"]}
    assert all(f"({status}): 1 ({report})" in result.stderr for report, status in STATUSES.items())


@pytest.mark.parametrize(("options", "expected"), [
    (["--exams", "any"], {"chest": ["cardiomegaly", "pleural_effusion"], "ct": ["cardiomegaly"]}),
    (["--sections", "impression"], {"chest": ["pleural_effusion"]}),
    (["--sections", "findings"], {"chest": ["cardiomegaly"]}),
    (["--sections", "findings", "impression"], {"chest": ["cardiomegaly", "pleural_effusion"]}),
])  # fmt: skip
def test_the_scope(run, options, expected):
    assert present(run("label", "reports.csv", *options)) == expected


def test_the_summary_counts_only_what_was_read_and_points_to_the_chosen_sections(run):
    summary = run("label", "reports.csv", "--sections", "addendum").stderr
    assert "Reports labelled: 0 of 5" in summary
    assert "leave out --sections" in summary


@pytest.mark.parametrize(("option", "value"), [("--exams", "all"), ("--sections", "history")])
def test_an_unknown_choice_is_named(run, option, value):
    result = run("label", "reports.csv", option, value)
    assert result.returncode == 1 and f"'{value}'" in result.stderr


def test_a_workspace_keeps_the_scope_through_a_reread(run):
    site = hilum.Workspace.init("site", extractor="lexicon")
    run("add", "reports.csv", "-w", "site")
    assert "Updated: 5" in run("add", "reports.csv", "-w", "site", "--exams", "any", "--sections", "findings").stderr
    site.reread(extractor="lexicon")
    labels = site.labels().set_index("report_id")
    assert labels.loc[["chest", "ct"], "cardiomegaly"].tolist() == [1, 1]
    assert labels["pleural_effusion"].isna().all()


def test_the_graph_and_an_export_give_each_status(run):
    site = hilum.Workspace.init("site", extractor="lexicon")
    run("add", "reports.csv", "-w", "site", "--patient-column", "report_id")
    in_graph = site.query("MATCH (r:Report) WHERE r.status <> 'read' RETURN r.id, r.status")
    assert dict(in_graph.to_numpy().tolist()) == STATUSES
    assert "Not a chest radiograph: 1." in run("export", "dataset", "-w", "site", "--min-subjects", "1").stderr
    details = pd.read_csv("dataset/details.csv").dropna(subset="flag")
    assert dict(details[["report_id", "flag"]].to_numpy().tolist()) == STATUSES
    assert hilum.load_dataset("dataset")["report_id"].tolist() == ["chest"]
