"""What an export writes, and when it writes nothing."""

import signal
import subprocess
import sys

import pandas as pd
import pytest

from hilum.errors import InputError

KILLED_WHILE_WRITING = """
import os, signal, sys
import hilum, hilum.datasets.writing

hilum.datasets.writing.datasheet = lambda *arguments: os.kill(os.getpid(), signal.SIGKILL)
hilum.Workspace(sys.argv[1]).export(sys.argv[2], min_subjects=30, overwrite=True)
"""


def contents_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_export_keeps_patients_together_and_repeats_itself(site, tmp_path):
    summary = site.export(tmp_path / "first", min_subjects=5)
    site.export(tmp_path / "second", min_subjects=5)
    assert contents_of(tmp_path / "first") == contents_of(tmp_path / "second")
    assert summary.left_out["pneumothorax"] == 0

    labels = pd.read_csv(tmp_path / "first" / "labels.csv")
    assert list(labels) == ["report_id", "subject_id", "split", "fold", "cavity", "cardiomegaly", "pleural_effusion"]
    places_a_patient = labels.groupby("subject_id")[["split", "fold"]].nunique(dropna=False)
    assert (places_a_patient == 1).all(axis=None)
    assert labels["split"].value_counts().to_dict() == {"train": 84, "test": 24, "validation": 12}


def test_an_export_holds_no_text(site, tmp_path):
    folder = tmp_path / "set"
    site.export(folder, min_subjects=5)
    assert list(pd.read_csv(folder / "details.csv")) == ["report_id", "age", "sex", "flag"]
    for name, content in contents_of(folder).items():
        assert b"is enlarged" not in content, name
        assert b"are clear" not in content, name

    evidence = pd.read_csv(folder / "evidence.csv").iloc[0]
    first_text = site.reports()["text"][0]
    assert first_text[evidence["start"] : evidence["end"]] == "heart is enlarged"


@pytest.mark.parametrize(("options", "cause"), [
    ({"min_subjects": 500}, "--min-subjects"),
    ({"min_subjects": 5, "columns": ["wards"]}, "Did you mean 'ward'"),
    ({"min_subjects": 5, "columns": ["text"]}, "only with --with-text"),
    ({"min_subjects": 5, "where": "MATCH (r:Report {id: 'none'}) RETURN r.id"}, "returns no report"),
])  # fmt: skip
def test_refusals_write_nothing(site, tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        site.export(tmp_path / "set", **options)
    assert not (tmp_path / "set").exists()


@pytest.mark.slow
def test_nothing_but_a_dataset_is_replaced_and_only_when_asked(site, tmp_path):
    folder = tmp_path / "set"
    site.export(folder, min_subjects=5)
    with pytest.raises(InputError, match="--overwrite"):
        site.export(folder, min_subjects=30)
    with pytest.raises(InputError, match="Choose a new name"):
        site.export(site.path, min_subjects=30, overwrite=True)

    (folder / "notes.txt").touch()
    with pytest.raises(InputError, match="which hilum did not write"):
        site.export(folder, min_subjects=5, overwrite=True)


@pytest.mark.slow
def test_a_dataset_is_replaced_only_whole(site, tmp_path):
    folder = tmp_path / "set"
    site.export(folder, min_subjects=5)
    before = contents_of(folder)
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING, site.path, folder])
    assert killed.returncode == -signal.SIGKILL
    assert contents_of(folder) == before

    site.export(folder, min_subjects=30, overwrite=True)
    assert contents_of(folder) != before
    assert list(tmp_path.glob(".hilum*")) == []
