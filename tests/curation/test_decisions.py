"""What a decision on a term does to the labels, and what its preview says."""

import pandas as pd
import pytest
from conftest import CURATION_REPORTS

import hilum
from hilum.ontology import load_ontology
from hilum.ontology.changes import Change

BLUNTING = Change(action="move", cluster="blunted_costophrenic_angle", target="pleural_effusion", phrases=("blunting",))
EMPTY = 9  # stands for an empty cell, so that two of those compare as equal

# A change, a label, and the reports in which that label is then present.
DECISIONS = [
    (Change(action="exclude", cluster="pleural_effusion", phrases=("effusion",)), "pleural_effusion", [7]),
    (Change(action="move", cluster="pleural_effusion", target="cavity", phrases=("Effusions",)), "cavity", [2]),
    (Change(action="move", cluster="unclassified", target="pneumothorax", phrases=("zorblax",)), "pneumothorax", [4]),
    (Change(action="add", target="pneumothorax", phrases=("zorblax",)), "pneumothorax", [4]),
    (Change(action="move", cluster="lung_scarring", target="cavity", phrases=("scarring",), site="apex"), "cavity",
     [5]),
    (Change(action="merge", cluster="lung_scarring", target="pulmonary_fibrosis"), "interstitial_disease", [5, 6]),
    (Change(action="merge", cluster="pleural_effusion", target="hemothorax"), "pleural_effusion", [2, 7]),
    (Change(action="reparent", cluster="hemothorax", target="pleural_abnormality"), "pleural_effusion", [2]),
    (Change(action="split", cluster="unclassified", target="cavity", name="Z", phrases=("zorblax",)), "cavity", [4]),
    (Change(action="rename", cluster="hemothorax", name="Blood"), "pleural_effusion", [2, 7]),
    (Change(action="accept", cluster="pleural_effusion", phrases=("effusion",)), "pleural_effusion", [2, 7]),
]  # fmt: skip


def positives(labels, column):
    return labels.loc[labels[column].isin([1]), "report_id"].astype(int).tolist()


def by_report(table):
    return table.sort_values("report_id", kind="stable", ignore_index=True)


def check_decision(workspace, change, column, expected_positives):
    """It does what its preview says, by every route to the labels, until it is undone."""
    curation = workspace.curation
    before = workspace.labels("curated")
    preview = curation.preview(change)
    proposal = curation.propose("ana", change)

    after = workspace.labeling("curated")
    assert positives(after.labels, column) == expected_positives
    is_changed = (before.fillna(EMPTY) != after.labels.fillna(EMPTY)).any(axis=1)
    assert preview.reports == is_changed.sum()

    on_the_pages = curation.labeling()
    pd.testing.assert_frame_equal(by_report(on_the_pages.labels), after.labels)
    pd.testing.assert_frame_equal(by_report(on_the_pages.evidence), after.evidence)
    pd.testing.assert_frame_equal(hilum.label(CURATION_REPORTS, workspace=workspace.path), workspace.labels())

    curation.consensus().undo("ana", proposal.id)
    pd.testing.assert_frame_equal(workspace.labels("curated"), before)


def test_a_decision_does_what_its_preview_says_until_it_is_undone(curation_site):
    check_decision(curation_site, BLUNTING, "pleural_effusion", [1, 2, 7])


@pytest.mark.slow
@pytest.mark.parametrize(("change", "column", "expected_positives"), DECISIONS)
def test_every_kind_of_decision(curation_site, change, column, expected_positives):
    check_decision(curation_site, change, column, expected_positives)


@pytest.mark.slow
def test_decisions_outlive_new_reports_and_a_new_extractor_and_reach_the_turtle(curation_site, tmp_path):
    curation = curation_site.curation
    curation.propose("ana", BLUNTING)
    curation.propose("ana", Change(action="add", target="pleural_effusion", phrases=("zorblax",)))
    curation.propose("ana", Change(action="label", cluster="lung_scarring"))
    curation_site.add(pd.DataFrame({"id": [9], "text": ["The right costophrenic sulcus is blunted."]}))
    curation_site.reread(extractor="lexicon")
    labels = curation_site.labels("curated")
    assert positives(labels, "pleural_effusion") == [1, 2, 4, 7, 9]
    assert positives(labels, "lung_scarring") == [5, 6]

    (tmp_path / "all.ttl").write_text(curation_site.turtle())
    exported = load_ontology([tmp_path])
    assert exported.reviews[0].phrase == "costophrenic angle blunting"
    assert exported.reviews[0].target.id == "pleural_effusion"
    assert "zorblax" in exported.concepts["disorder", "pleural_effusion"].terms


@pytest.fixture
def look_alikes(tmp_path):
    site = hilum.Workspace.init(tmp_path)
    texts = ["Fluid is seen.", "Small left pleural fluid.", "The hila are enlarged.", "The spleen is enlarged."]
    site.add(texts, own_patients=True)
    site.reviewers.add("ana")
    return site


@pytest.mark.slow
def test_a_decision_covers_its_whole_phrase_and_no_longer_one(look_alikes):
    curation = look_alikes.curation
    cluster_of = curation.snapshot().members.set_index("phrase")["cluster"]
    exclusion = curation.prepared(Change(action="exclude", cluster=cluster_of["fluid"], phrases=("fluid",)))
    assert curation.coverage(exclusion).covered == {"fluid": 1}
    proposal = curation.propose("ana", exclusion)
    assert curation.coverage_in_force(proposal.id).covered == {"fluid": 1}
    assert positives(look_alikes.labels(), "pleural_effusion") == [2]

    phrase = "hilar enlarged"
    curation.propose("ana", Change(action="move", cluster=cluster_of[phrase], target="cardiomegaly", phrases=(phrase,)))
    assert positives(look_alikes.labels(), "cardiomegaly") == [3]


@pytest.mark.slow
def test_a_decision_that_an_earlier_release_stored_keeps_its_wider_effect_and_says_so(look_alikes):
    content = Change(action="exclude", cluster="pleural_effusion", phrases=("fluid",)).content()
    del content["format"]
    with look_alikes.storage.decision_log.writing() as log:
        proposal_id = log.append("ana", "propose", content=content, topics=["pleural_effusion/fluid"])
        log.append("ana", "settle", proposal=proposal_id)
    assert positives(look_alikes.labels(), "pleural_effusion") == []
    assert "pleural fluid" in look_alikes.curation.coverage_in_force(proposal_id).covered
