"""Adding reports, and reading them again."""

from pathlib import Path

import pandas as pd
import pytest

import hilum
from hilum.errors import InputError


def reports_of(*rows):
    return pd.DataFrame(rows, columns=["report_id", "text", "patient_id"])


def effusions(workspace):
    """By report, the cells that are not empty."""
    return workspace.labels().set_index("report_id")["pleural_effusion"].dropna().to_dict()


def test_adding_is_incremental_in_either_store(tmp_path, graph):
    workspace = hilum.Workspace.init(tmp_path, graph=graph)
    first = reports_of(("a", "Left effusion.", "p"), ("b", "No effusion.", "q"))
    assert workspace.add(first).new == 2
    state = workspace.storage.folder.state()
    assert workspace.add(first).unchanged == 2
    assert workspace.storage.folder.state() == state

    second = reports_of(("b", "Possible effusion.", "p"), ("c", "Small effusion.", "p"))
    with pytest.raises(InputError, match=r"already has report b, with another text.*--replace"):
        workspace.add(second)
    assert effusions(workspace) == {"a": 1, "b": 0}

    added = workspace.add(second, replace=True)
    assert (added.new, added.updated, added.total) == (1, 1, 3)
    assert effusions(workspace) == {"a": 1, "b": -1, "c": 1}
    assert workspace.query("MATCH (s:Subject) RETURN s.id AS id")["id"].tolist() == ["p"]


def test_numbered_reports_never_replace_others(curation_site):
    with pytest.raises(InputError, match="have no ids"):
        curation_site.add(["Pneumothorax."], replace=True)


@pytest.mark.slow
def test_subjects_are_never_guessed(run):
    Path("r.csv").write_text("report_id,text\na,Cardiomegaly.\nb,Cardiomegaly.\n")
    run("init", ".")
    assert "--patient-column report_id" in run("add", "r.csv").stderr
    assert "unknown" in run("labels", "--min-subjects", "2").stdout
    assert "have no patient" in run("labels", "--derive", "mine").stderr
    assert "Updated: 2" in run("add", "r.csv", "--patient-column", "report_id").stderr
    assert "2 of 23 labels stand" in run("labels", "--min-subjects", "2").stderr


@pytest.mark.slow
def test_the_extractor_is_recorded_and_can_be_changed(tmp_path):
    workspace = hilum.Workspace.init(tmp_path)
    workspace.add(["Left effusion."])
    assert workspace.info()["model"].endswith("(shipped)")

    workspace.reread(extractor="lexicon")
    assert workspace.info()["extractor"] == "lexicon"
    assert workspace.info()["model"] is None
    assert effusions(workspace) == {"1": 1}
