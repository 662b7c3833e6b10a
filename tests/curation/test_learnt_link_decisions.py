"""Reviewers are asked about a phrase that has a learnt link, and their answer beats it."""

import shutil

import pandas as pd
import pytest
from made_up_vectors import use_made_up_vectors

import hilum
from hilum.ontology.changes import Change

pytestmark = pytest.mark.slow

REPORTS = ["There is a small left quorbex. No effusion.", "Small right pneumothorax.", "Scarring at the left apex."]
PHRASE = {"phrases": ("quorbex",)}
DISORDERS = (
    "MATCH (:Report {id: '1'})-[:STATES]->(:Finding {certainty: 'present'})-[:INSTANCE_OF]->(d) RETURN d.id AS id"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        use_made_up_vectors(monkeypatch)
        workspace = hilum.Workspace.init(tmp_path_factory.mktemp("learnt"))
        workspace.add(REPORTS, own_patients=True)
        workspace.reviewers.add("ana")
        yield workspace.path


@pytest.fixture
def site(folder, tmp_path):
    return hilum.Workspace(shutil.copytree(folder, tmp_path / "site"))


def disorders(site):
    return sorted(site.query(DISORDERS)["id"])


def test_the_phrase_waits_for_review_with_its_learnt_cluster_on_offer(site):
    (first,) = site.curation.vocabulary.queue("ana")
    assert (first.cluster, first.phrases, first.offers[0]) == ("unclassified", ("quorbex",), "pneumothorax")


@pytest.mark.parametrize(("change", "expected"), [
    (Change(action="accept", cluster="unclassified", **PHRASE), ["unclassified"]),
    (Change(action="accept", cluster="pneumothorax", **PHRASE), ["pneumothorax"]),
    (Change(action="reject", target="pneumothorax", **PHRASE), ["unclassified"]),
    (Change(action="exclude", cluster="unclassified", **PHRASE), []),
    (Change(action="exclude", cluster="pneumothorax", **PHRASE), []),
    (Change(action="move", cluster="unclassified", target="cavity", **PHRASE), ["cavity"]),
    (Change(action="move", cluster="pneumothorax", target="cavity", **PHRASE), ["cavity"]),
    (Change(action="merge", cluster="pneumothorax", target="cavity"), ["cavity", "unclassified"]),
])  # fmt: skip
def test_a_decision_beats_the_link_and_relinks_as_a_full_run_does(site, change, expected):
    proposal = site.curation.propose("ana", change)
    assert disorders(site) == expected
    pd.testing.assert_frame_equal(hilum.label(REPORTS, workspace=site.path), site.labels())
    site.curation.consensus().undo("ana", proposal.id)
    assert disorders(site) == ["pneumothorax", "unclassified"]
