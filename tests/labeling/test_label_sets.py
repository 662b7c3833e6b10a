"""A site's own labels and label sets."""

import pandas as pd
import pytest

import hilum
from hilum.errors import QueryError

EFFUSION = "MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder {id: 'pleural_effusion'}) RETURN f.id AS finding"


@pytest.mark.slow
def test_a_set_extends_a_shipped_one_and_names_its_exemptions(tmp_path):
    workspace = hilum.Workspace.init(tmp_path)
    folder = tmp_path / "labels" / "mine"
    folder.mkdir()
    (folder / "wet.cypher").write_text(EFFUSION)
    (folder / "set.toml").write_text('extends = "zhang2023"\nexempt = ["wet"]')
    texts = ["Left effusion. Cardiomegaly.", "Left effusion.", "Cardiomegaly."]
    workspace.add(pd.DataFrame({"report_id": ["a", "b", "c"], "text": texts, "patient_id": ["p", "p", "q"]}))

    counts = workspace.counts("mine", min_subjects=2).set_index("label")
    assert len(counts) == 24
    assert counts.loc["pleural_effusion", ["subjects", "reports"]].tolist() == [1, 2]
    assert counts.index[counts["stands"]].tolist() == ["cavity", "cardiomegaly", "wet"]


@pytest.mark.parametrize(("cypher", "message"), [
    (EFFUSION.replace("effusion", "efusion"), "Did you mean 'pleural_effusion'"),
    ("// denied_by: lung_opacty\n" + EFFUSION, "Did you mean 'lung_opacity'"),
    ("MATCH (f:Finding) RETURN f", "A label returns"),
    ("MATCH (f:Finding) RETURN f.text AS finding", "returned something else"),
    ("MATCH (r:Report) RETURN r.id AS report, 2 AS value", "returned something else"),
    ("MATCH (f:Finding) DETACH DELETE f", "read-only"),
])  # fmt: skip
def test_a_bad_label_is_named_and_does_not_spoil_the_next_call(tmp_path, cypher, message):
    (tmp_path / "bad.cypher").write_text(cypher)
    with pytest.raises(QueryError, match=f"bad.cypher: .*{message}"):
        hilum.label("Left effusion.", labels=tmp_path)
    assert hilum.label("Left effusion.")["pleural_effusion"].item() == 1
