"""After a change to the ontology, only what it touches is extracted or linked again."""

import shutil

import pandas as pd
import pytest
from conftest import EXAMPLES

import hilum
from hilum.extraction.bert.extractor import BertExtractor
from hilum.ontology.changes import Change


def pneumothoraces(workspace):
    """By report, the cells that are not empty."""
    return workspace.labels().set_index("report_id")["pneumothorax"].dropna().to_dict()


@pytest.mark.slow
def test_a_sites_term_rereads_only_the_sentences_that_hold_it(tmp_path, graph, monkeypatch):
    extract = BertExtractor.extract
    extracted = []

    def extract_and_record(self, sentences):
        extracted.extend(sentences)
        return extract(self, sentences)

    workspace = hilum.Workspace.init(tmp_path, graph=graph)
    workspace.add(["The heart is normal. There is a snowdrift sign.", "No pneumothorax."])
    assert pneumothoraces(workspace) == {"2": 0}

    with (tmp_path / "ontology" / "site.ttl").open("a") as file:
        # The remark keeps the other store's test from leaving this ontology's extractions in memory.
        file.write(f':pneumothorax skos:altLabel "snowdrift sign" .  # {graph}')
    monkeypatch.setattr(BertExtractor, "extract", extract_and_record)
    assert pneumothoraces(workspace) == {"1": 1, "2": 0}
    assert extracted == ["There is a snowdrift sign."]
    assert "snowdrift sign" in workspace.turtle()


@pytest.mark.slow
@pytest.mark.longest
def test_linking_only_what_a_decision_touches_gives_what_linking_everything_does(tmp_path, graph):
    workspace = hilum.Workspace.init(tmp_path, graph=graph)
    workspace.add(EXAMPLES)
    workspace.reviewers.add("ana")
    changes = [
        Change(action="move", cluster="lung_opacity", target="atelectasis", phrases=("opacity",)),
        Change(action="merge", cluster="atelectasis", target="consolidation"),
        Change(action="exclude", cluster="cardiomegaly", phrases=("heart enlarged",)),
    ]
    proposals = []
    for change in changes:
        proposals.append(workspace.curation.propose("ana", change))
        workspace.labels("nih14")  # which links what this decision touches
    workspace.curation.consensus().undo("ana", proposals[0].id)
    linked_step_by_step = workspace.evidence("wu2020")

    shutil.rmtree(workspace.storage.folder.index)
    workspace.move("embedded")
    pd.testing.assert_frame_equal(workspace.evidence("wu2020"), linked_step_by_step)
