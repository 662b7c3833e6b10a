"""A workspace of format 1 keeps its cells until it is read again, and says that this would now be better."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from conftest import DATA

import hilum


@pytest.fixture(autouse=True)
def _unpacked(tmp_path, monkeypatch):
    shutil.unpack_archive(DATA / "format_1_statuses.zip", tmp_path)
    monkeypatch.chdir(tmp_path)


def assert_cells_are_as_saved():
    site = hilum.Workspace("site")
    assert site.labels("chexpert").to_csv(index=False) == Path("labels.csv").read_text()
    saved_columns = pd.read_csv("evidence.csv").columns
    assert site.evidence("chexpert")[saved_columns].to_csv(index=False) == Path("evidence.csv").read_text()


def test_the_upgrade_changes_no_cell_and_gives_the_causes():
    Path("site/hilum.toml").write_text('# ours\nformat = 1\ngraph = "embedded"\n')
    assert_cells_are_as_saved()
    flagged = hilum.Workspace("site").labels().attrs["flagged"]
    assert flagged == {"german": "other_language", "knee": "other_exam", "titled": "other_exam", "empty": "empty"}
    assert Path("site/hilum.toml").read_text() == '# ours\nformat = 2\ngraph = "embedded"\n'


def test_an_upgrade_that_was_stopped_starts_again(monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("hilum.workspace.folder.Folder.commit", stop)
        hilum.Workspace("site")
    assert_cells_are_as_saved()
    assert len(list(Path("site/data/batches").iterdir())) == 2


def test_the_printed_command_reads_it_better_and_keeps_the_extractor(run):
    hilum.Workspace("site").add(pd.DataFrame({"report_id": ["new"], "text": ["No mass."]}))
    advice = run("status", "-w", "site").stderr
    assert "would now read them better" in advice
    assert run(*advice.split("`")[1].split()[1:]).returncode == 0

    site = hilum.Workspace("site")
    labels = site.labels("chexpert")
    assert labels.attrs["flagged"]["ct"] == "other_exam"
    assert labels.set_index("report_id").loc["one line", "Cardiomegaly"] == 1
    assert site.evidence("chexpert").set_index("report_id").loc["impression", "section"] == "impression"
    assert site.info()["extractor"] == "lexicon"
    assert "better" not in run("status", "-w", "site").stderr


def test_a_workspace_of_format_2_opens():
    shutil.rmtree("site")
    shutil.unpack_archive(DATA / "format_2.zip")
    assert_cells_are_as_saved()
