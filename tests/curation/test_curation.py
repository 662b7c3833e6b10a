import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from conftest import EXAMPLES

import hilum
from hilum.curation import Change, Corpus
from hilum.errors import InputError
from hilum.ontology import load_ontology
from hilum.review import Standing
from hilum.workspace import Curation

REPORTS = [
    "Blunting of the left costophrenic angle.",
    "Small left pleural effusion.",
    "Small pericardial effusion.",
    "There is a small left zorblax.",
    "Scarring at the left apex.",
    "Scarring at the right base.",
    "Left hemothorax.",
    "Old rib fracture.",
]
BLUNTING = Change(action="move", cluster="blunted_costophrenic_angle", target="pleural_effusion", phrases=("blunting",))
EXCLUDED = Change(action="exclude", cluster="blunted_costophrenic_angle", phrases=("blunting",))


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    workspace = hilum.Workspace.init(tmp_path_factory.mktemp("template"))
    workspace.add(REPORTS, own_patients=True)
    workspace.reviewers.add("ana")
    return workspace.folder.path


@pytest.fixture
def curation(template, tmp_path):
    return Curation(hilum.Workspace(shutil.copytree(template, tmp_path / "site")))


def positives(workspace, label, labels="curated"):
    matrix = workspace.labels(labels)
    return [int(id_) for id_ in matrix["report_id"][matrix[label].eq(1).fillna(False)]]


@pytest.mark.parametrize(("change", "label", "after"), [
    (BLUNTING, "pleural_effusion", [1, 2, 7]),
    (Change(action="exclude", cluster="pleural_effusion", phrases=("effusion",)), "pleural_effusion", [7]),
    (Change(action="move", cluster="pleural_effusion", target="cavity", phrases=("Effusions",)), "cavity", [2]),
    (Change(action="move", cluster="unclassified", target="pneumothorax", phrases=("zorblax",)), "pneumothorax", [4]),
    (Change(action="add", target="pneumothorax", phrases=("zorblax",)), "pneumothorax", [4]),
    (Change(action="move", cluster="lung_scarring", target="cavity", phrases=("scarring",), site="apex"), "cavity",
     [5]),
    (Change(action="merge", cluster="lung_scarring", target="pulmonary_fibrosis"), "interstitial_disease", [5, 6]),
    (Change(action="merge", cluster="pleural_effusion", target="hemothorax"), "pleural_effusion", []),
    (Change(action="reparent", cluster="hemothorax", target="pleural_abnormality"), "pleural_effusion", [2]),
    (Change(action="split", cluster="unclassified", target="cavity", name="Z", phrases=("zorblax",)), "cavity", [4]),
    (Change(action="rename", cluster="hemothorax", name="Blood"), "pleural_effusion", [2, 7]),
    (Change(action="accept", cluster="pleural_effusion", phrases=("effusion",)), "pleural_effusion", [2, 7]),
])  # fmt: skip
def test_a_decision_does_what_its_preview_says_until_it_is_undone(curation, change, label, after):
    workspace = curation.workspace
    before = workspace.labels("curated")
    preview = curation.preview(change)
    proposal = curation.propose("ana", change)
    assert positives(workspace, label) == after
    for table, whole in (
        (curation.labelling().labels, workspace.labels),
        (curation.labelling().evidence, workspace.evidence),
    ):
        pd.testing.assert_frame_equal(
            table.sort_values("report_id", kind="stable", ignore_index=True), whole("curated")
        )
    assert preview.reports == (before.fillna(9) != workspace.labels("curated").fillna(9)).any(axis=1).sum()
    pd.testing.assert_frame_equal(hilum.label(REPORTS, workspace=workspace.folder.path), workspace.labels())
    curation.consensus().undo("ana", proposal.id)
    pd.testing.assert_frame_equal(workspace.labels("curated"), before)


def test_decisions_outlive_new_reports_and_a_new_reader_and_reach_the_turtle(curation, tmp_path):
    workspace = curation.workspace
    curation.propose("ana", BLUNTING)
    curation.propose("ana", Change(action="add", target="pleural_effusion", phrases=("zorblax",)))
    curation.propose("ana", Change(action="label", cluster="lung_scarring"))
    workspace.add(pd.DataFrame({"id": [9], "text": ["The right costophrenic sulcus is blunted."]}))
    workspace.reread(extractor="lexicon")
    assert positives(workspace, "pleural_effusion") == [1, 2, 4, 7, 9]
    assert positives(workspace, "lung_scarring") == [5, 6]
    (tmp_path / "all.ttl").write_text(workspace.turtle())
    exported = load_ontology([tmp_path])
    assert (exported.reviews[0].phrase, exported.reviews[0].target.id) == ("blunting", "pleural_effusion")
    assert "zorblax" in exported.concepts["disorder", "pleural_effusion"].terms


def test_linking_only_what_a_decision_touches_gives_what_linking_everything_does(tmp_path, graph):
    workspace = hilum.Workspace.init(tmp_path, graph=graph)
    workspace.add(EXAMPLES)
    workspace.reviewers.add("ana")
    curation = Curation(workspace)
    changes = [
        Change(action="move", cluster="lung_opacity", target="atelectasis", phrases=("opacity",)),
        Change(action="merge", cluster="atelectasis", target="consolidation"),
        Change(action="exclude", cluster="cardiomegaly", phrases=("heart enlarged",)),
    ]
    first, *_ = [(curation.propose("ana", change), workspace.labels("nih14"))[0] for change in changes]
    curation.consensus().undo("ana", first.id)
    stepwise = workspace.evidence("wu2020")
    shutil.rmtree(workspace.folder.index)
    workspace.move("embedded")
    pd.testing.assert_frame_equal(workspace.evidence("wu2020"), stepwise)


def test_phrases_are_named_by_what_decides_them_and_unknown_ones_come_first(curation):
    members = curation.members()
    assert members.loc[0, ["cluster", "phrase", "needs_review"]].tolist() == ["unclassified", "zorblax", True]
    named = set(zip(members["cluster"], members["phrase"], strict=True))
    assert {
        ("pleural_effusion", "effusion"),
        ("pericardial_effusion", "pericardial effusion"),
        ("old_fracture", "old fracture"),
    } < named
    assert curation.examples("lung_scarring", "scarring")["sentence"].tolist() == REPORTS[4:6]


def test_an_unknown_phrase_is_offered_its_cluster_until_that_is_rejected(curation):
    curation.workspace.add(pd.DataFrame({"id": [10], "text": ["Mild thoracic scoliation."]}))

    def offers():
        return curation.members().set_index("phrase").loc["scoliation", "offers"]

    assert "scoliosis" in offers()
    curation.propose("ana", Change(action="reject", target="scoliosis", phrases=("scoliation",)))
    assert "scoliosis" not in offers()


def test_the_lexicon_grows_by_neighbours_and_abbreviations(linker):
    frames = [
        f"{size} {side} {{}} {end}" for size in ("tiny", "large") for side in ("left", "right") for end in "abcdefgh"
    ]
    sentences = [frame.format(word) for frame in frames for word in ("pneumothorax", "blowout")]
    sentences += [f"{word} follows {other}" for word in ("breakfast", "supper", "pntx") for other in "ijklmnop"]
    found = Corpus([*sentences, "known hpt", "known pneum"]).suggest(["pneumothorax", "high pressure trap"], linker)
    reasons = found.set_index("phrase")["reason"]
    assert reasons["blowout"] == "used like “pneumothorax”"
    assert reasons["hpt"].startswith("the initials")
    assert "breakfast" not in reasons


def test_two_reviewers_must_agree(curation):
    curation.workspace.reviewers.add("ben")
    moving = curation.propose("ana", BLUNTING, "It is fluid.")
    assert curation.propose("ana", BLUNTING).standing is Standing.OPEN
    excluding = curation.propose("ben", EXCLUDED, "It is nothing.")
    assert [[proposal.id for proposal in case] for case in curation.ledger().waiting_for("ana")] == [
        [moving.id, excluding.id]
    ]
    assert positives(curation.workspace, "pleural_effusion") == [2, 7]

    assert curation.propose("ben", BLUNTING).standing is Standing.IN_FORCE
    assert curation.ledger().proposals[excluding.id].standing is Standing.DROPPED
    assert positives(curation.workspace, "pleural_effusion") == [1, 2, 7]
    assert curation.ledger().agreement().to_numpy().tolist() == [["ana", "ben", 1, 0]]


def test_a_skipped_term_comes_back_in_the_next_round(curation):
    topic = curation.queue("ana")["topic"].iloc[0]
    curation.consensus().skip("ana", topic)
    assert topic not in set(curation.queue("ana")["topic"])
    for _ in range(2):  # a second click closes no second round
        curation.consensus().close_round("ana", 1)
    assert (curation.ledger().round, curation.queue("ana")["topic"].iloc[0]) == (2, topic)


def test_reviewers_acting_at_once_lose_nothing(curation):
    names = ["ana", "ben", "cy"]
    for name in names[1:]:
        curation.workspace.reviewers.add(name)

    def accept_all(name):
        own = Curation(hilum.Workspace(curation.workspace.folder.path))
        for number in range(10):
            own.propose(name, Change(action="accept", cluster="cavity", phrases=(f"term {number}",)), name)

    with ThreadPoolExecutor() as pool:
        list(pool.map(accept_all, names[:2]))
    assert [set(proposal.votes) for proposal in curation.ledger().in_force] == [{"ana", "ben"}] * 10


@pytest.mark.parametrize(("who", "change", "message"), [
    ("eve", BLUNTING, "no reviewer"),
    ("ana", Change(action="reparent", cluster="pleural_effusion", target="hemothorax"), "itself a kind of"),
    ("ana", Change(action="add", target="cavity", phrases=(" ",)), "type the terms"),
    ("ana", Change(action="split", cluster="cavity", target="cavity", name="Fracture", phrases=("x",)), "exists"),
])  # fmt: skip
def test_an_unsound_proposal_is_refused_and_not_logged(curation, who, change, message):
    with pytest.raises(InputError, match=message):
        curation.propose(who, change)
    assert curation.workspace.log.entries() == []


def test_the_log_is_append_only(curation):
    curation.consensus().undo("ana", curation.propose("ana", BLUNTING, "why").id)
    assert [(entry.who, entry.action) for entry in curation.workspace.log.entries()] == [
        ("ana", "propose"),
        ("ana", "settle"),
        ("ana", "undo"),
    ]
    with pytest.raises(sqlite3.IntegrityError, match="append only"):
        sqlite3.connect(curation.workspace.folder.data / "decisions.sqlite").execute("DELETE FROM log")


def test_keys_are_hashed_revocable_and_links_work_once(run):
    run("init", ".")
    key = run("reviewers", "add", "ana").stdout.strip()
    reviewers = hilum.Workspace().reviewers
    link, session = reviewers.one_time_key("ana"), reviewers.sign_in(key)
    assert reviewers.signed_in(session) == "ana"
    assert [bool(reviewers.sign_in(secret)) for secret in (link, link, session, "", "wrong")] == [
        True,
        False,
        False,
        False,
        False,
    ]
    stored = (hilum.Workspace().folder.data / "reviewers.sqlite").read_bytes()
    assert not any(secret.encode() in stored for secret in (key, session))
    run("reviewers", "revoke", "ana")
    assert (reviewers.signed_in(session), reviewers.sign_in(key)) == (None, None)
