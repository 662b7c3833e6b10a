"""From two exports' manifests, `diff` tells which cells changed and why."""

import pandas as pd
import pytest

import hilum
from hilum.ontology.changes import Action, Change


def export(run, name):
    assert run("export", name, "-w", "site", "--min-subjects", "0").returncode == 0


@pytest.mark.slow
def test_a_review_is_exported_and_named_as_the_cause(site, run):
    export(run, "before")
    assert "No query, term, model or review changed" in run("diff", "before", "before").stdout
    site.review.create("t", readers=["Ana"], query="MATCH (r:Report {id: 'r1'}) RETURN r.id")
    session = site.review.open("t")
    session.answer("Ana", "r1", session.case("r1", "Ana").prefill.cells | {"mass": 1})
    export(run, "after")

    diff = hilum.diff("before", "after")
    assert diff.cells[["report_id", "label", "after", "reviewed"]].to_numpy().tolist() == [["r1", "mass", 1, True]]
    assert diff.notes == ["A review changed."]
    answers = pd.read_csv("after/answers.csv").query("label == 'mass'")
    assert answers["role"].tolist() == ["reference", "settled"]
    reviewed = pd.read_csv("after/reviewed.csv").query("label == 'mass'")
    assert reviewed["machine"].isna().item()


@pytest.mark.slow
def test_a_decision_and_a_query_are_named_as_the_causes(site, run):
    export(run, "before")
    change = Change(action=Action.EXCLUDE, cluster="pleural_effusion", phrases=("effusion",))
    site.curation.propose("Ana", change)
    site.curation.propose("Ben", change)
    sites_label = site.path / "labels" / "zhang2023" / "cavity.cypher"
    sites_label.parent.mkdir()
    sites_label.write_text("MATCH (f:Finding {side: 'right'}) RETURN f.id AS finding")
    export(run, "after")

    diff = hilum.diff("before", "after")
    assert diff.labels.set_index("label")["no_longer_present"].to_dict() == {"cavity": 0, "pleural_effusion": 24}
    on_the_query, on_the_decision = diff.notes
    assert "query changed" in on_the_query
    assert on_the_query.endswith(" cavity.")
    assert on_the_decision == "A decision on a term changed."
