"""How proposals are agreed, and what the log keeps of them."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

import hilum
from hilum.curation import Standing, Undo
from hilum.errors import InputError
from hilum.ontology.changes import Change

MOVE = Change(action="move", cluster="blunted_costophrenic_angle", target="pleural_effusion", phrases=("blunting",))
EXCLUDE = Change(action="exclude", cluster="blunted_costophrenic_angle", phrases=("blunting",))


def reports_with_effusion(workspace):
    labels = workspace.labels("curated")
    return labels.loc[labels["pleural_effusion"].isin([1]), "report_id"].tolist()


def test_two_reviewers_must_agree(curation_site):
    curation = curation_site.curation
    curation_site.reviewers.add("ben")
    moving = curation.propose("ana", MOVE, "It is fluid.")
    assert curation.propose("ana", MOVE).standing is Standing.OPEN

    excluding = curation.propose("ben", EXCLUDE, "It is nothing.")
    (rivals,) = curation.proposals().waiting_for("ana")
    assert [proposal.id for proposal in rivals] == [moving.id, excluding.id]
    assert reports_with_effusion(curation_site) == ["2", "7"]

    assert curation.propose("ben", MOVE).standing is Standing.IN_FORCE
    assert curation.proposals().by_id[excluding.id].standing is Standing.DROPPED
    assert reports_with_effusion(curation_site) == ["1", "2", "7"]
    assert curation.proposals().agreement().to_numpy().tolist() == [["ana", "ben", 1, 0]]


def test_reviewers_acting_at_once_lose_nothing(curation_site):
    curation_site.reviewers.add("ben")
    curation_site.reviewers.add("cy")

    def accept_ten_terms(reviewer):
        curation = hilum.Workspace(curation_site.path).curation
        for number in range(10):
            change = Change(action="accept", cluster="cavity", phrases=(f"term {number}",))
            curation.propose(reviewer, change, "It fits.")

    with ThreadPoolExecutor() as pool:
        list(pool.map(accept_ten_terms, ["ana", "ben"]))
    voters = [set(proposal.votes) for proposal in curation_site.curation.proposals().in_force]
    assert voters == [{"ana", "ben"}] * 10


@pytest.mark.parametrize(("who", "change", "message"), [
    ("eve", MOVE, "Unknown reviewer"),
    ("ana", Change(action="reparent", cluster="pleural_effusion", target="hemothorax"), "itself a kind of"),
    ("ana", Change(action="add", target="cavity", phrases=(" ",)), "type the terms"),
    ("ana", Change(action="split", cluster="cavity", target="cavity", name="Fracture", phrases=("x",)), "exists"),
])  # fmt: skip
def test_an_unsound_proposal_is_refused_and_not_logged(curation_site, who, change, message):
    with pytest.raises(InputError, match=message):
        curation_site.curation.propose(who, change)
    assert curation_site.storage.decision_log.entries() == []


def test_the_log_is_append_only(curation_site):
    storage = curation_site.storage
    proposal = curation_site.curation.propose("ana", MOVE, "It is fluid.")
    curation_site.curation.consensus().undo("ana", proposal.id)
    logged = [(entry.who, entry.action) for entry in storage.decision_log.entries()]
    assert logged == [("ana", action) for action in ("propose", "settle", "propose", "settle", "undo")]

    database = sqlite3.connect(storage.folder.data / "decisions.sqlite")
    with closing(database), pytest.raises(sqlite3.IntegrityError, match="append only"):
        database.execute("DELETE FROM log")


def test_nobody_waits_for_a_reader_or_for_an_admin_who_does_not_curate(curation_site):
    curation_site.reviewers.add("ops", "admin")
    curation_site.reviewers.add("rae", "reader")
    curation = curation_site.curation
    with pytest.raises(InputError, match="needs the role radiologist"):
        curation.propose("rae", MOVE)
    assert curation.propose("ops", EXCLUDE).standing is Standing.OPEN  # and he does not decide alone
    assert curation.propose("ana", MOVE).standing is Standing.IN_FORCE

    curation_site.reviewers.set_role("ops", "admin", curates=True)
    assert curation.consensus().quorum == 2


def test_an_undo_needs_consensus_and_takes_along_what_rests_on_it(curation_site):
    curation = curation_site.curation
    split = Change(action="split", cluster="lung_scarring", target="lung_scarring", name="Cap", phrases=("scarring",))
    made = curation.propose("ana", split)
    label = curation.propose("ana", Change(action="label", cluster="cap"))
    curation_site.reviewers.add("ben")
    assert curation.preview(Undo(made.id, made.change)).lost_labels == ("Cap",)

    undoing = curation.consensus().undo("ana", made.id, "Too fine.")
    assert "cap" in curation_site.storage.label_set("curated").columns
    curation.consensus().vote("ben", undoing.id, agree=True)
    assert "cap" not in curation_site.storage.label_set("curated").columns
    assert curation.proposals().by_id[label.id].standing is Standing.UNDONE
    with pytest.raises(InputError, match="not in force"):
        curation.consensus().undo("ana", made.id)


def test_an_answer_to_what_was_settled_meanwhile_is_a_conflict(curation_site):
    curation = curation_site.curation
    seen = curation.proposals().last_entry
    exclusion = curation.prepared(EXCLUDE)
    moving = curation.propose("ana", MOVE)
    with pytest.raises(InputError, match="ana settled this meanwhile"):
        curation.propose("ana", exclusion, seen=seen)
    assert curation.propose("ana", moving.change, seen=seen).id == moving.id
    assert len(curation.proposals().by_id) == 1
