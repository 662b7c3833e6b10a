"""`Workspace.explain` shows what the workspace holds."""

import pytest

import hilum
from hilum.labeling import Labeler
from hilum.ontology.changes import Change


def cell_of(explanation, label):
    return next(cell for cell in explanation.cells if cell.label == label)


def test_a_stored_report_is_explained_as_its_text_is(curation_site):
    stored = curation_site.explain("1", labels="wu2020")
    assert stored == hilum.explain(stored.text, labels="wu2020", workspace=curation_site.path)


def test_it_is_found_in_any_batch_and_has_the_ids_of_the_graph(site):
    site.add(site.reports().head(1).assign(report_id="late", text="No effusion. Left nodule."))
    in_graph = site.query("MATCH (:Report {id: 'late'})-[:STATES]->(f:Finding) RETURN f.id, f.text ORDER BY f.id")
    assert [[finding.id, finding.text] for finding in site.explain("late").findings] == in_graph.to_numpy().tolist()


def test_the_report_is_neither_parsed_nor_extracted_again(site, monkeypatch):
    expected = site.explain("r0")
    monkeypatch.setattr("hilum.reports.parsing.networks.Networks.classify", None)
    monkeypatch.setattr(Labeler, "extract", None)
    assert site.explain("r0") == expected


def test_a_reviewed_cell_shows_both_answers(site):
    site.review.create("t", readers=["Ana"], query="MATCH (r:Report {id: 'r0'}) RETURN r.id AS report")
    session = site.review.open("t")
    shown = session.starting_cells(session.case("r0", "Ana"), "Ana")
    session.answer("Ana", "r0", shown | {"pneumothorax": 1, "cardiomegaly": None})

    explanation = site.explain("r0")
    answers = {cell.label: (cell.value, cell.machine_value, cell.is_reviewed) for cell in explanation.cells}
    assert answers["pneumothorax"] == (1, 0, True)
    assert answers["cardiomegaly"] == (None, 1, True)
    assert not any(cell.is_reviewed for cell in site.explain("r15").cells)
    row = site.labels().set_index("report_id").loc["r0"]
    assert {cell.label: cell.value for cell in explanation.cells if cell.value is not None} == row.dropna().to_dict()


@pytest.mark.parametrize(("change", "report_id", "description"), [
    (Change(action="add", target="pneumothorax", phrases=("zorblax",)), "4", "decision on “zorblax”"),
    (Change(action="move", cluster="lung_scarring", target="pneumothorax", phrases=("scarring",), site="apex"), "5",
     "scarring” at the lung apex, which was Lung scarring"),
])  # fmt: skip
def test_a_decision_on_a_term_is_the_link(curation_site, change, report_id, description):
    curation_site.curation.propose("ana", change)
    explanation = curation_site.explain(report_id)
    (finding,) = explanation.findings
    assert finding.link.method == "review"
    assert description in finding.link.description
    assert cell_of(explanation, "pneumothorax").findings == (finding.id,)


def test_an_excluded_phrase_is_shown(curation_site):
    curation_site.curation.propose("ana", Change(action="exclude", cluster="pleural_effusion", phrases=("effusion",)))
    assert [phrase.reason for phrase in curation_site.explain("2").unlabeled] == ["excluded"]


def test_a_label_may_rest_on_another_report(site, tmp_path):
    label = tmp_path / "ever.cypher"
    label.write_text(
        "MATCH (r:Report)<-[:HAS_REPORT]-(s:Subject) MATCH (s)-[:HAS_REPORT]->(:Report)-[:STATES]->(f:Finding)"
        "-[:INSTANCE_OF]->(:Disorder {id: 'cardiomegaly'}) WHERE f.certainty = 'present' "
        "RETURN r.id AS report, 1 AS value, f.id AS finding"
    )
    (cell,) = site.explain("r1", labels=label).cells
    assert (cell.value, cell.findings) == (1, ("r0#1",))


def test_a_report_that_is_replaced_meanwhile_is_explained_whole(site, monkeypatch):
    labeling = site.review.labeling

    def replace_then_label(*arguments):
        site.add(site.reports().query("report_id == 'r1'").assign(text="Left nodule."), replace=True)
        return labeling(*arguments)

    monkeypatch.setattr(site.review, "labeling", replace_then_label)
    explanation = site.explain("r1")
    assert [sentence.text for sentence in explanation.sentences] == [explanation.text] == ["Left nodule."]


def test_an_unknown_id_is_not_quoted(site):
    with pytest.raises(hilum.HilumError, match="no report with that id") as caught:
        site.explain("Mr Doe has an effusion.")
    assert "Doe" not in str(caught.value)
