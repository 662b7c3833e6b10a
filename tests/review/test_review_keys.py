"""Stored reviews outlive a better query for a shipped label, but not another query for a site's own."""

import shutil
import tomllib

import pytest
from conftest import DATA, ROOT

import hilum
from hilum.labeling import label, label_sets, load_label_set


@pytest.fixture
def old_site(tmp_path):
    shutil.unpack_archive(DATA / "format_1.zip", tmp_path)
    return hilum.Workspace(tmp_path / "site")


@pytest.fixture
def shipped(tmp_path, monkeypatch):
    """A copy of the shipped sets, which stands in for them."""
    copy = shutil.copytree(label.SHIPPED_SETS, tmp_path / "sets")
    monkeypatch.setattr(label, "SHIPPED_SETS", copy)
    monkeypatch.setattr(label_sets, "SHIPPED_SETS", copy)
    monkeypatch.setattr(label_sets, "_load_shipped", label_sets._load_shipped.__wrapped__)
    return copy


def with_another_query(path):
    return path.read_text().replace("MATCH", "WITH 1 AS unused MATCH", 1)


def test_the_reviews_of_format_1_outlive_new_shipped_queries(old_site, shipped, tmp_path):
    before = old_site.labeling()
    progress = old_site.review.progress()
    assert not before.labels.equals(before.machine_labels)
    for path in shipped.glob("zhang2023/*.cypher"):
        path.write_text(with_another_query(path))

    assert old_site.labels().equals(before.labels)
    assert old_site.labeling().reviewed.equals(before.reviewed)
    assert old_site.review.progress().equals(progress)
    old_site.export(tmp_path / "again", min_subjects=5)
    assert (tmp_path / "again" / "answers.csv").read_text() == (tmp_path / "dataset" / "answers.csv").read_text()


def test_a_sites_own_query_in_its_place_voids_them(old_site):
    reviewed = set(old_site.labeling().reviewed["label"])
    folder = old_site.path / "labels" / "zhang2023"
    folder.mkdir()
    (folder / "mass.cypher").write_text(with_another_query(label.SHIPPED_SETS / "zhang2023" / "mass.cypher"))
    assert reviewed - set(old_site.labeling().reviewed["label"]) == {"mass"}


def test_a_label_that_is_shipped_later_keeps_its_reviews_too(site, shipped):
    path = shipped / "zhang2023" / "wet.cypher"
    shutil.copy(path.with_name("pleural_effusion.cypher"), path)
    task = site.review.create("t", readers=["Ana"], size=1)
    site.review.open("t").answer("Ana", task.cases[0], {"wet": -1})
    path.write_text(with_another_query(path))
    assert site.labels().set_index("report_id").loc[task.cases[0], "wet"] == -1


def test_no_released_label_has_lost_its_column():
    keys = tomllib.loads((ROOT / "hilum" / "labeling" / "review_keys.toml").read_text())
    for name, by_column in keys.items():
        assert by_column.items() <= {each.column: each.review_key for each in load_label_set(name).labels}.items()
